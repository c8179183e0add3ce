#include "support_headers/support_headers.h"

#include "base/embedded_files.h"
#include "lex/macro_definition.h"
#include "syntax/functions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace musaport {
namespace {

/// The names that a use of an export macro defines; see support/exports.h.
std::vector<std::string> namesExportedBy(llvm::StringRef macro, llvm::StringRef argument) {
  const std::string name = "musaport_" + argument.str();
  if (!macro.consume_front("MUSAPORT_"))
    return {};
  if (macro == "ROUNDED")
    return {name + "_rn", name + "_rz", name + "_rd", name + "_ru"};
  if (macro == "VECTOR")
    return {name + "_t", "musaport_make_" + argument.str()};
  if (macro == "TYPE")
    return {name + "_t"};
  return {macro == "FORWARD" ? argument.str() : name};
}

/// Whether a program may define this name as a macro, and the toolkit is not likely to.
bool isHidable(llvm::StringRef name) {
  return !name.starts_with("_") && !name.starts_with_insensitive("musa") &&
         !llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim", "mtmusa"}, name);
}

/// Everyday words that the fp16, bf16, fp8, fp6 and fp4 headers of NVIDIA's toolkit use as names.
/// Support headers include them after the program's macros, where the program itself did not.
constexpr llvm::StringLiteral toolkitWords =
    "a b c d e f g h i j k l m n o p q r s t u v w x y z A B C D E F G H J K L M N O P Q R S T U V "
    "W X Y Z a0 a1 a2 abs add address aligned ans b0 b1 bits ch cl delta den dst dx err exp "
    "exponent "
    "fa fb fl half half2 hi high idx lo low mantissa mask max maxval min minval msb mul name old "
    "one "
    "ptr raw res result ret retval round sat shift sign src storage sub temp1 temp2 tmp v1 v2 val "
    "value var width x2";

bool includesToolkit(const ScannedFile &file) {
  return llvm::any_of(file.directives, [](const Directive &directive) {
    return directive.isInclude() && Cursor(directive.tokens, 0)->text().starts_with("<musa_");
  });
}

/// Adds the names in a header that a program's macros could change.
void addHidable(llvm::StringRef header, llvm::StringRef text, std::set<std::string> &names) {
  // The others, such as guards.h, do not read enter.h, and so have no names of that kind.
  if (!text.contains("#include \"enter.h\"") && header != "exports.h" && header != "enter.h")
    return;
  const SourceText source(text.str());
  const ScannedFile file = scan(source);
  const auto add = [&](llvm::ArrayRef<Token> tokens) {
    for (Cursor at(tokens, 0); !at.atEnd(); at.advance()) {
      if (at->isIdentifier() && isHidable(at->text()))
        names.insert(at->text().str());
      if (at->is("MUSAPORT_VECTOR"))
        names.insert("make_" + at[2].text().str());
    }
  };
  add(file.code);
  // The macros of other headers are expanded in the program's own text.
  for (const Directive &directive : file.directives)
    if (const auto macro = parseDefine(directive); macro && header == "exports.h")
      add(macro->body);
  if (includesToolkit(file))
    for (const llvm::StringRef word : llvm::split(toolkitWords, ' '))
      names.insert(word.str());
}

/// Read from the headers themselves, so that no second list can disagree with them.
struct Index {
  struct Header {
    std::vector<std::string> includes;
    bool includesToolkit = false;
  };

  Index() {
    for (const EmbeddedFile &embedded : supportFiles())
      add(std::string(embedded.stem) + ".h", embedded.text);
  }

  void add(const std::string &name, llvm::StringRef text) {
    const SourceText source(text.str());
    const ScannedFile file = scan(source);
    Header &header = headers[name];
    header.includesToolkit = includesToolkit(file);
    for (const Directive &directive : file.directives) {
      if (directive.isInclude() && directive.tokens[0].text().starts_with("\""))
        header.includes.push_back(directive.tokens[0].text().trim('"').str());
      else if (const auto macro = parseDefine(directive))
        homes[macro->name->text()] = name;
    }
    for (const Function &function : findFunctions(file))
      if (name != hostPolyfillHeader)
        homes[function.name->text()] = name;
    for (Cursor at(file.code, 0); !at.atEnd(); at.advance()) {
      if (at->is("using") && at[1].text().starts_with("musaport_"))
        homes[at[1].text()] = exporters[at[1].text()] = name;
      if (name == tensorMapHeader && at->text().contains_insensitive("cu") &&
          at->text().contains_insensitive("tensor"))
        tensorMapNames.insert(at->text());
      if (at[1].is("("))
        for (const std::string &exported : namesExportedBy(at->text(), at[2].text()))
          exporters[exported] = name;
    }
  }

  /// Where each function and macro is defined.
  llvm::StringMap<std::string> homes;
  llvm::StringMap<std::string> exporters;
  std::map<std::string, Header> headers;
  llvm::StringSet<> tensorMapNames;
};

const Index &index() {
  static const Index built;
  return built;
}

std::string withList(llvm::StringRef header, const std::string &list) {
  constexpr llvm::StringLiteral marker = "// The hidden names:\n";
  const auto [before, after] = supportText(header).split(marker);
  return (before + marker + list + after).str();
}

} // namespace

Shield::Shield(const std::map<std::string, std::string> &headers) {
  std::set<std::string> names;
  for (const auto &[header, text] : headers)
    addHidable(header, text, names);
  std::string hiding;
  std::string restoring;
  for (const std::string &name : names) {
    hiding += llvm::formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
    restoring += llvm::formatv("#pragma pop_macro(\"{0}\")\n", name);
  }
  enter = withList("enter.h", hiding);
  leave = withList("leave.h", restoring);
}

llvm::StringRef supportText(llvm::StringRef header) {
  for (const EmbeddedFile &embedded : supportFiles())
    if (header == std::string(embedded.stem) + ".h")
      return embedded.text;
  return {};
}

bool isSupportHeader(llvm::StringRef header) {
  return isInstructionHeader(header) || !supportText(header).empty();
}

std::set<std::string> withTheirIncludes(std::set<std::string> headers) {
  for (std::vector<std::string> pending(headers.begin(), headers.end()); !pending.empty();) {
    const std::string header = std::move(pending.back());
    pending.pop_back();
    if (isInstructionHeader(header))
      continue;
    for (const std::string &included : index().headers.at(header).includes)
      if (headers.insert(included).second)
        pending.push_back(included);
  }
  return headers;
}

std::string inlinedSupport(const std::set<std::string> &headers,
                           const InstructionFunctions &functions, const CardChoice &cards,
                           llvm::StringRef lineEnd) {
  std::set<std::string> all = withTheirIncludes(headers);
  std::string text;
  const auto append = [&](llvm::StringRef lines) {
    for (const llvm::StringRef line : llvm::split(lines.rtrim(), '\n'))
      if (!line.starts_with("#include \""))
        text.append(line).append(lineEnd);
  };
  if (all.erase("guards.h") != 0) {
    // It names CUDA's macros, which a second run must leave.
    append("/* MUSIFY_EXCL_START */");
    append(cards.writtenInto(supportText("guards.h")));
    append("/* MUSIFY_EXCL_STOP */");
  }
  // These need no shield, and serve C too.
  for (const char *header :
       {"card.h", "dependent_launch.h", "polyfill_constants.h", "unread_index.h"})
    if (all.erase(header) != 0)
      append(supportText(header));
  if (all.empty())
    return text;
  // One shield serves them all. A header includes fewer than any that includes it, so the order
  // puts it first.
  std::map<std::string, std::string> texts;
  for (const std::string &header : all)
    texts[header] = supportText(header);
  if (!functions.empty())
    texts["ptx.h"] = instructionHeaderText(functions);
  const Shield shield(texts);
  all.erase("enter.h");
  all.erase("leave.h");
  auto ordered = llvm::to_vector(all);
  std::ranges::stable_sort(
      ordered, {}, [](const std::string &header) { return withTheirIncludes({header}).size(); });
  append("#ifdef __cplusplus");
  append(shield.enter);
  for (const std::string &header : ordered)
    append(supportText(header));
  if (!functions.empty())
    append(guardedFunctions(functions));
  append(shield.leave);
  append("#endif");
  return text;
}

llvm::StringRef headerExporting(llvm::StringRef name) {
  const auto found = index().exporters.find(name);
  return found != index().exporters.end() ? llvm::StringRef(found->second) : "";
}

bool isTensorMapName(llvm::StringRef name) {
  return name.contains_insensitive("tensor") && index().tensorMapNames.contains(name);
}

bool includesToolkitFormat(const std::string &header) {
  return isInstructionHeader(header) ? header != "ptx.h"
                                     : index().headers.at(header).includesToolkit;
}

bool bringsToolkitHalf(llvm::StringRef header) {
  return llvm::any_of(withTheirIncludes({header.str()}), includesToolkitFormat);
}

llvm::StringRef headerDefining(llvm::StringRef name) {
  const auto found = index().homes.find(name);
  return found != index().homes.end() ? llvm::StringRef(found->second) : "";
}

} // namespace musaport
