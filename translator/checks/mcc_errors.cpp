// The common things that mcc refuses, in the shapes where tokens leave no doubt. The semantic pass
// finds the other shapes, and mends what it can.

#include "checks/checks.h"

#include "llvm/ADT/StringSet.h"

namespace musaport {
namespace {

bool isBuiltinIndex(const Token &token) {
  return token.isOneOf({"threadIdx", "blockIdx", "blockDim", "gridDim"});
}

class MccErrorFinder {
public:
  MccErrorFinder(const FileView &file, FindingSink &findings)
      : file_(file), findings_(findings), code_(file.tokens().code), known_(file.mccErrors()) {}

  void run() {
    const auto isWanted = [](const Token &token) {
      return token.isOneOf({"auto", "template", "__shared__", "dim3", "__int128", "__int128_t",
                            "__uint128_t", "int", "int2", "int3", "int4", "__global__"});
    };
    file_.tokens().forEachName(isWanted, [&](const Cursor &at, const Directive *directive) {
      if (directive != nullptr)
        return;
      if (at->is("auto"))
        checkBindings(at);
      else if (at->is("template"))
        checkTemplate(at);
      else if (at->is("__global__"))
        checkKernel(at);
      else if (at->is("__shared__"))
        checkShared(at);
      else if (at->text().starts_with("__"))
        checkWideDivision(at);
      else
        checkBraces(at);
    });
    for (const std::uint32_t separator : file_.tokens().separators)
      checkVariableArray(Cursor(code_, separator));
  }

private:
  [[nodiscard]] std::size_t closing(std::size_t open) const {
    return file_.syntax().brackets().closing(open);
  }
  /// The index of the brace that closes the block around `index`.
  [[nodiscard]] std::size_t endOfBlock(std::size_t index) const {
    while (index < code_.size() && !code_[index].is("}"))
      index = closing(index) + 1;
    return std::min(index, code_.size());
  }
  /// The index of the `{` or `;` that ends the heading of the declaration around `index`.
  [[nodiscard]] std::size_t endOfHeading(std::size_t index) const {
    while (index < code_.size() && !code_[index].isOneOf({"{", ";", "}"}))
      index = closing(index) + 1;
    return index;
  }
  [[nodiscard]] static bool isPlainUse(const Cursor &at, llvm::StringRef name) {
    return at->text() == name && !at.isMemberAccess() && !at[-1].is("::") && !at[1].is("::");
  }
  /// Whether a name seems to be declared here, and not used.
  [[nodiscard]] static bool followsType(const Cursor &at) {
    return (at[-1].isIdentifier() && !startsExpression(at[-1])) ||
           (at[-1].isOneOf({"&", "&&", "*", ">"}) && at[1].isOneOf({"=", ":", "{"})) ||
           (at[-1].isOneOf({"&", "&&", "*"}) && at[-2].isOneOf({"auto", "const"}));
  }

  void report(const Token &token, const MccErrorKind &kind, const std::string &message) {
    const Span line = file_.source().lineAt(token.span().begin);
    // Where Clang has read the file, a fix may stand on another line than the error.
    const bool isKnown = llvm::any_of(known_, [&](const SemanticFact &error) {
      return error.name == kind.name && (!error.fix.empty() || line.contains(error.span.begin));
    });
    const bool isForMcc = hasCudaExtension(file_.entry().source()) ||
                          file_.syntax().isInDeviceBody(token.span().begin);
    if (isForMcc && !isKnown)
      findings_.reportMccError(token.span().begin, kind, message);
  }

  /// `auto [a, b] = ...`, and a lambda after it in the same block.
  void checkBindings(Cursor at) {
    const bool isInHeading = at[-1].is("(") || (at[-1].is("const") && at[-2].is("("));
    const std::size_t keyword = at.index() - (at[-1].is("(") ? 2 : 3);
    at.advance(at[1].isOneOf({"&", "&&"}) ? 2 : 1);
    if (!at->is("[") || at[1].is("[") || file_.syntax().functionAt(at->span().begin) == nullptr)
      return;
    const std::size_t last = closing(at.index());
    const std::size_t end = isInHeading ? file_.syntax().endOfStatement(keyword) : endOfBlock(last);
    for (at.advance(); at.index() < last; at.advance(2))
      checkCaptures(at->text(), last + 1, end);
  }

  void checkCaptures(llvm::StringRef name, std::size_t first, std::size_t end) {
    std::size_t lambdaEnd = 0;
    for (Cursor at(code_, first); at.index() < end; at.advance()) {
      const bool opensLambda = at->is("[") &&
                               (at[-1].isOneOf({"=", "(", ",", "{", ";", "return"})) &&
                               at[1].isOneOf({"&", "="}) && at[2].isOneOf({"]", ","});
      if (opensLambda) {
        std::size_t body = closing(at.index());
        while (body < end && !code_[body].isOneOf({"{", ";"}))
          body = closing(body) + 1;
        lambdaEnd = std::max(lambdaEnd, closing(body));
      }
      if (!isPlainUse(at, name))
        continue;
      // From here on, the name may be another variable's.
      if (followsType(at) || (at[-1].isOneOf({"[", ",", "&"}) && at[1].isOneOf({"=", "]", ","}) &&
                              isInSquareBrackets(at)))
        return;
      if (at.index() < lambdaEnd && !(at[-1].is("(") && at[-2].isOneOf({"sizeof", "decltype"}))) {
        report(*at, mcc::bindingCapture,
               "a lambda cannot capture the structured binding " + cite(name));
        return;
      }
    }
  }

  /// Of a capture list or a structured binding, and not of a subscript.
  [[nodiscard]] static bool isInSquareBrackets(Cursor at) {
    while (at[-1].isIdentifier() || at[-1].isOneOf({",", "&", "="}))
      at.advance(-1);
    return at[-1].is("[") && (at[-2].isOneOf({"auto", "return"}) ||
                              !(at[-2].isIdentifier() || at[-2].isOneOf({"]", ")"})));
  }

  /// Names after `T::` and after `object.`, where T is a parameter and the object's type.
  void checkTemplate(Cursor at) {
    llvm::SmallVector<llvm::StringRef> types;
    for (at.advance(); at->isOneOf({"<", ","}) && at[1].isIdentifier() && at[2].isIdentifier();
         at.advance(3))
      if (at[1].isOneOf({"typename", "class"}))
        types.push_back(at[2].text());
    std::size_t end = endOfHeading(at.index());
    if (types.empty() || end >= code_.size() || !code_[end].is("{"))
      return;
    llvm::StringSet<> objects;
    for (end = closing(end); at.index() < end; at.advance()) {
      if (!at->isIdentifier() || at.isMemberAccess() || at[-1].is("::"))
        continue;
      const bool isType = llvm::is_contained(types, at->text());
      const int declarator = at[1].isOneOf({"&", "&&"}) ? 2 : 1;
      if (isType && at[declarator].isIdentifier() && at[declarator + 1].isOneOf({",", ")", ";"})) {
        objects.insert(at[declarator].text());
        at.advance(declarator);
      } else if (followsType(at) || at[1].isOneOf({",", ")"})) {
        objects.erase(at->text());
      }
      if (isType && at[1].is("::") &&
          (at[-1].is("typedef") || (at[-1].is("=") && at[-3].is("using"))))
        report(*at, mcc::typenameKeyword, "a dependent type needs 'typename'");
      else if (((isType && at[1].is("::")) || (objects.contains(at->text()) && at[1].is("."))) &&
               !at[-1].is("typename") && at[2].isIdentifier() && at[3].is("<") && at[5].is(">") &&
               at[6].is("("))
        report(at[2], mcc::templateKeyword,
               "without 'template', the '<' after a dependent member is a comparison");
    }
  }

  void checkKernel(const Cursor &at) {
    const std::size_t body = endOfHeading(at.index());
    // Branches that open different braces leave it unclosed.
    if (body >= code_.size() || closing(body) == code_.size())
      return;
    for (const Token &token : code_.slice(body, closing(body) - body))
      if (token.is("<<<"))
        report(token, mcc::deviceLaunch, mcc::deviceLaunchMessage.str());
  }

  /// `__shared__ Type name`, where the file defines the type once, with a member's initialiser.
  void checkShared(const Cursor &at) {
    if (!at[1].isIdentifier() || !at[2].isIdentifier() || !at[3].isOneOf({"[", ";", ","}) ||
        at[-1].is("extern"))
      return;
    if (!initialised_)
      initialised_ = findInitialisedTypes();
    if (initialised_->lookup(at[1].text()))
      report(at[2], mcc::sharedInitialiser,
             "initialization is not supported for __shared__ variables");
  }

  [[nodiscard]] llvm::StringMap<bool> findInitialisedTypes() const {
    llvm::StringMap<bool> types;
    const auto isClassKey = [](const Token &token) { return token.isOneOf({"struct", "class"}); };
    file_.tokens().forEachName(isClassKey, [&](const Cursor &at, const Directive *directive) {
      if (directive != nullptr || !at[2].is("{") || at[-1].is("enum"))
        return;
      const auto [type, isFirst] = types.try_emplace(at[1].text(), false);
      type->second = false;
      const std::size_t end = closing(at.index() + 2);
      const Span body{at->span().begin, end < code_.size() ? code_[end].span().end : 0};
      if (!isFirst || file_.source().containsIn(body, "#"))
        return;
      for (std::size_t i = at.index() + 3; i < end; i = closing(i) + 1)
        if (const Cursor member(code_, i);
            member[-1].isOneOf({"{", "}", ";", ":"}) && member->isIdentifier() &&
            !member->isOneOf({"using", "static", "operator"}) && member[1].isIdentifier() &&
            !member[1].is("operator") && member[2].isOneOf({"=", "{"}) &&
            !member->isOneOf({"struct", "class", "union", "enum"}))
          type->second = true;
    });
    return types;
  }

  /// `__int128 x` or `__int128 *x`, and then `x / y` or `x[i] / y` in the same device function.
  void checkWideDivision(Cursor at) {
    const bool isPointer = at[1].is("*");
    at.advance(isPointer ? 2 : 1);
    if (!at->isIdentifier() || at[1].is("("))
      return;
    const llvm::StringRef name = at->text();
    std::size_t next = at.index();
    while (next < code_.size() && !code_[next].isOneOf({"{", ";"}))
      ++next;
    const bool isParameter = at[1].isOneOf({",", ")"}) && Cursor(code_, next)->is("{");
    if (!isParameter && file_.syntax().functionAt(at->span().begin) == nullptr)
      return;
    const std::size_t end = isParameter ? closing(next) : endOfBlock(at.index());
    for (at.advance(); at.index() < end; at.advance()) {
      if (!isPlainUse(at, name))
        continue;
      if (followsType(at))
        return;
      const Cursor after(code_, isPointer ? closing(at.index() + 1) + 1 : at.index() + 1);
      // A literal or a constant's name may be a power of two, which needs no division.
      if (after->isOneOf({"/", "%", "/=", "%="}) && !at[-1].is(")") && after[1].isIdentifier() &&
          declaredType(after[1]) != nullptr && file_.syntax().isInDeviceBody(at->span().begin))
        report(*after, mcc::int128, "it is reported to crash on a 128-bit division in device code");
    }
  }

  /// The one-word type of a parameter of the function around the use, unless the function declares
  /// the name again. Null otherwise.
  [[nodiscard]] const Token *declaredType(const Token &use) const {
    const Function *function = file_.syntax().functionAt(use.span().begin);
    if (function == nullptr)
      return nullptr;
    const Token *type = nullptr;
    for (Cursor at(code_, *function->name); &*at != &use && !at.atEnd(); at.advance()) {
      if (!isPlainUse(at, use.text()) || !followsType(at))
        continue;
      const bool isOneWord =
          at[-2].isOneOf({"(", ","}) || (at[-2].is("const") && at[-3].isOneOf({"(", ","}));
      if (at->span().begin > function->body.begin || !isOneWord)
        return nullptr;
      type = &at[-1];
    }
    return type;
  }

  /// `float sums[n] = {0}` for a parameter `n`, with the cursor on the brace.
  void checkVariableArray(const Cursor &at) {
    constexpr MccErrorKind kind{mcc::other.name, "Fill it with a loop, or use a std::vector"};
    if (at[-1].is("=") && at->is("{") && at[-2].is("]") && at[-4].is("[") &&
        at[-5].isIdentifier() && at[-6].isIdentifier() && !startsExpression(at[-6]) &&
        at[-3].isIdentifier() && declaredType(at[-3]) != nullptr)
      report(at[-3], kind, "an array of variable size cannot have an initialiser");
  }

  /// `int2 v{threadIdx.x, 0}`, and `dim3 grid{n}` for a parameter `int n`.
  void checkBraces(const Cursor &at) {
    const int open = at[1].is("{") ? 1 : at[2].is("=") ? 3 : 2;
    if (!at[open].is("{") || (open > 1 && !at[1].isIdentifier()) ||
        (at[-1].isIdentifier() && !at[-1].isOneOf({"const", "return"})) ||
        at[-1].isOneOf({"->", "::", ":"}))
      return;
    const std::size_t first = at.index() + static_cast<std::size_t>(open);
    for (std::size_t i = first + 1; i < closing(first); i = closing(i) + 1) {
      const Cursor value(code_, i);
      if (!value[-1].isOneOf({"{", ","}) || !value->isIdentifier())
        continue;
      if (!at->is("dim3")) {
        if (isBuiltinIndex(*value) && value[1].is(".") && value[3].isOneOf({",", "}"}))
          report(*value, mcc::narrowing, "braces cannot narrow 'unsigned int' to 'int'");
      } else if (const Token *type = value[1].isOneOf({",", "}"}) ? declaredType(*value) : nullptr;
                 type != nullptr && type->isOneOf({"int", "long", "size_t", "int64_t"})) {
        report(*value, mcc::narrowing,
               "braces cannot narrow " + cite(type->text()) + " to 'unsigned int'");
      }
    }
  }

  const FileView &file_;
  FindingSink &findings_;
  llvm::ArrayRef<Token> code_;
  std::vector<SemanticFact> known_;
  std::optional<llvm::StringMap<bool>> initialised_;
};

} // namespace

void checkMccErrors(const FileView &file, FindingSink &findings) {
  MccErrorFinder(file, findings).run();
}

} // namespace musaport
