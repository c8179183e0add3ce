// This check finds strings that still mean CUDA after the port, such as the name of a function or a
// library to look up, or source to compile at run time.

#include "base/characters.h"
#include "checks/checks.h"
#include "ptx/recognise.h"
#include "rules/questions.h"
#include "syntax/expressions.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

bool containsAny(llvm::StringRef text, std::initializer_list<llvm::StringRef> parts) {
  return llvm::any_of(parts, [&](llvm::StringRef part) { return text.contains_insensitive(part); });
}

bool isNvidiaLibrary(llvm::StringRef path, const RuleSet &rules) {
  if (!path.contains('.'))
    return false;
  llvm::StringRef name = path.substr(path.find_last_of("/\\") + 1);
  if (name.contains(' ') || !(name.contains(".so") || name.ends_with(".dll")))
    return false;
  name.consume_front("lib");
  name = name.take_while(llvm::isAlpha);
  return findLibrary(rules, name) || rules.list(ListId::DriverLibrary).contains(name);
}

bool holdsAsmStatement(llvm::StringRef text) {
  const llvm::StringRef statement = text.split("asm").second;
  return statement.contains('"') && ptx::readsAsPtx(statement.split('"').second);
}

/// Whether the string is compared with another, or searched for.
bool isCompared(Cursor at, std::ptrdiff_t size) {
  const Token *next = &at[size];
  // It may first be made into an object, as in `std::string("a") == b`.
  if (at[-1].isOneOf({"(", "{"}) && next->isOneOf({")", "}"}) &&
      at[-2].text().contains_insensitive("string")) {
    next = &at[size + 1];
    at.advance(-2);
    at = startOfQualifiedName(at);
  }
  return at[-1].isOneOf({"==", "!="}) || next->isOneOf({"==", "!="}) ||
         containsAny(calleeAround(at),
                     {"cmp", "compare", "strstr", "casestr", "find", "contains", "starts_with",
                      "startswith", "ends_with", "_eq", "streq", "regex"});
}

/// Whether it is only shown to someone. sprintf and string streams often build commands.
bool isMessage(const Cursor &at) {
  const auto shows = [](const Token &token) {
    return token.isIdentifier() &&
           !containsAny(token.text(), {"sprintf", "snprintf", "getenv", "setenv"}) &&
           containsAny(token.text(), {"print", "log", "puts", "throw", "cout", "cerr", "warn",
                                      "message", "usage"});
  };
  return llvm::any_of(statementBefore(at), shows) &&
         !containsAny(calleeAround(at), {"env", "system", "popen"});
}

bool looksUpSymbols(const FileView &file) {
  return file.mayMention(file.rules().list(ListId::SymbolLookup).names());
}

/// Whether the statement so far has asked the toolkit for an error's description.
bool followsErrorText(const Cursor &at, const RuleSet &rules) {
  constexpr std::size_t farthest = 15;
  bool isAsked = false;
  for (const Token &token : statementBefore(at).take_back(farthest))
    isAsked = !token.isOneOf({"&&", "||"}) &&
              (isAsked || rules.list(ListId::ErrorDescription).contains(token.text()));
  return isAsked;
}

/// Whether a string starts a name, as in `dlsym(h, "cuda" #name)` and `std::string("cublas") +
/// name`.
bool startsLookedUpName(const FileView &file, const Cursor &at, std::ptrdiff_t size,
                        llvm::StringRef text) {
  const bool goesOn = at[size].isOneOf({"#", "+"}) || at[size].isIdentifier() ||
                      (at[size].is(")") && at[size + 1].is("+")) || text.contains("%s") ||
                      text.contains("{}");
  const llvm::StringRef prefix = text.take_while(llvm::isLower);
  return goesOn && llvm::none_of(text, llvm::isSpace) &&
         (prefix == "cu" || !findLibrary(file.rules(), prefix).value_or("").empty()) &&
         !text.contains(':') && looksUpSymbols(file);
}

/// What is wrong with a string whose meaning depends on NVIDIA's software, or "".
std::string judgeMeaning(const FileView &file, const Cursor &at, llvm::StringRef text) {
  std::ptrdiff_t size = 1;
  while (at[size].kind() == TokenKind::String)
    ++size;
  if (text.starts_with("cu") || text.starts_with("nccl") || text.starts_with("CU")) {
    if (startsLookedUpName(file, at, size, text))
      return cite(text) + " starts a name that is looked up, and strings stay as they are. MUSA's "
                          "libraries have other names";
    const Rule *rule = file.rules().findName(text);
    const bool namesConstant = rule != nullptr
                                   ? rule->kind == RuleKind::Constant && rule->renames()
                                   : text == "cudaError" || text.starts_with("CUDA_ERROR");
    // Where the file asks for an error's name, the comparison may be anywhere in it.
    const bool mayMeetName = namesConstant && !isMessage(at) && !at[-1].is("return") &&
                             file.mayMention(file.rules().list(ListId::ErrorName).names());
    if (mayMeetName || (namesConstant && isCompared(at, size)))
      return cite(text) + " is compared as text, and strings stay as they are. MUSA's functions "
                          "give its own names, such as 'musaErrorInvalidValue'";
  }
  if (followsErrorText(at, file.rules()) && isCompared(at, size))
    return cite(text) + " is compared with the description of an error, which MUSA may word "
                        "otherwise. Compare the error's code";
  if ((text.ends_with(".ptx") || text.ends_with(".cubin")) && !isMessage(at))
    return cite(text) + " names a file of NVIDIA's code, which MUSA cannot load. Compile the "
                        "kernel from source with mcc";
  for (llvm::StringRef rest = text; !rest.empty();) {
    const auto isPart = [](char c) { return isNamePart(c) || c == '-' || c == '/'; };
    rest = rest.drop_until(isPart);
    const llvm::StringRef word = rest.take_while(isPart);
    rest = rest.drop_front(word.size());
    const Rule *rule = file.rules().matchString(word);
    if (rule != nullptr && (rule->hasCondition("compared") ? isCompared(at, size) : !isMessage(at)))
      return cite(word) + " is NVIDIA's, and strings stay as they are. " + rule->advice.str();
  }
  return {};
}

/// What is wrong with a string, or "".
std::string judge(const FileView &file, const Cursor &at, llvm::StringRef text) {
  // The search for one character is the faster, and rules out most strings.
  if (text.contains('(') &&
      ((text.contains("__global__") && text.contains("void")) || holdsAsmStatement(text)))
    return "this string holds CUDA source, which is not translated. Move it to a file and port "
           "that, or rename its names by hand";
  if (text.contains('.') &&
      (text.contains(".target sm_") || (text.contains(".entry ") && text.contains(".param"))))
    return "this string holds PTX, which MUSA cannot load. Compile the kernel from source with mcc";
  if (isNvidiaLibrary(text, file.rules()))
    return cite(text) +
           " names an NVIDIA library, and strings stay as they are. Load MUSA's instead";
  if (std::string message = judgeMeaning(file, at, text); !message.empty())
    return message;
  const Rule *rule = file.rules().findName(text);
  if (rule == nullptr && !cudaDialect.hasExtensionOf(text))
    return {};
  const llvm::StringRef callee = calleeAround(at);
  if (at[-1].is("<<") ||
      containsAny(callee, {"print", "log", "puts", "error", "assert", "check", "warn"}))
    return {};
  if (rule != nullptr && rule->kind == RuleKind::Function && rule->musa != rule->cuda &&
      (containsAny(callee,
                   {"sym", "proc", "entry", "load", "resolve", "lookup", "import", "getfunc"}) ||
       (at[-1].isOneOf({"{", ",", "="}) && callee.empty() && looksUpSymbols(file))))
    return cite(text) + " is looked up by name, and strings stay as they are. " +
           (rule->musa.empty() ? "MUSA has no counterpart" : "MUSA's is " + cite(rule->musa));
  const std::filesystem::path path = text.str();
  if (hasCudaExtension(path) &&
      llvm::any_of(file.tree().withFileName(path.filename().native()),
                   [&](std::size_t index) { return file.tree().entries()[index].renamed; }))
    return cite(text) + " names a file that becomes " + cite(withOtherExtension(path)) +
           ", and strings stay as they are. Change it by hand";
  return {};
}

} // namespace

void checkStrings(const FileView &file, FindingSink &findings) {
  const auto isString = [](const Token &token) { return token.kind() == TokenKind::String; };
  file.tokens().forEachToken(isString, [&](const Cursor &at, const Directive *directive) {
    if (at[-1].kind() == TokenKind::String || (directive != nullptr && directive->name != "define"))
      return;
    std::string decoded;
    const bool isAsWritten = at->text().starts_with("\"") && at->text().ends_with("\"") &&
                             !at->text().contains('\\') && at[1].kind() != TokenKind::String;
    for (std::ptrdiff_t i = 0; !isAsWritten && at[i].kind() == TokenKind::String; ++i)
      decoded += literalText(at[i]);
    const llvm::StringRef text = isAsWritten ? at->text().drop_front().drop_back() : decoded;
    if (std::string message = judge(file, at, text); !message.empty())
      findings.reportHazard(at->span().begin, FindingId::ApiInString,
                            text.contains(' ') ? "source" : text, std::move(message));
  });
}

} // namespace musaport
