#include "passes/support_headers.h"

#include "base/embedded_files.h"
#include "scan/functions.h"
#include "scan/macro_definition.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace musaport {
namespace {

/// Read from the headers themselves, so that no second list can disagree with them.
struct Index {
  Index() {
    for (const EmbeddedFile &embedded : supportFiles())
      add(std::string(embedded.stem) + ".h", embedded.text);
  }

  void add(const std::string &header, llvm::StringRef text) {
    const SourceText source(text.str());
    const ScannedFile file = scan(source);
    std::vector<std::string> &included = includes[header];
    for (const Directive &directive : file.directives) {
      if (directive.isInclude() && directive.tokens[0].text().starts_with("\""))
        included.push_back(directive.tokens[0].text().trim('"').str());
      else if (const auto macro = parseDefine(directive))
        homes[macro->name->text()] = header;
    }
    // fp16.h overloads some of floats.h, and is needed for its types anyway.
    for (const Function &function : findFunctions(file))
      if (std::string &home = homes[function.name->text()]; home.empty() || home == "fp16.h")
        home = header;
  }

  llvm::StringMap<std::string> homes;
  std::map<std::string, std::vector<std::string>> includes;
};

const Index &index() {
  static const Index built;
  return built;
}

llvm::StringRef homeOf(llvm::StringRef name) {
  const auto found = index().homes.find(name);
  return found != index().homes.end() ? llvm::StringRef(found->second) : "";
}

} // namespace

llvm::StringRef supportText(llvm::StringRef header) {
  for (const EmbeddedFile &embedded : supportFiles())
    if (header == std::string(embedded.stem) + ".h")
      return embedded.text;
  return {};
}

std::set<std::string> withTheirIncludes(std::set<std::string> headers) {
  for (std::vector<std::string> pending(headers.begin(), headers.end()); !pending.empty();) {
    const std::string header = std::move(pending.back());
    pending.pop_back();
    for (const std::string &included : index().includes.at(header))
      if (headers.insert(included).second)
        pending.push_back(included);
  }
  return headers;
}

std::string inlinedSupport(const std::set<std::string> &headers, llvm::StringRef lineEnd) {
  // A header includes fewer than any that includes it, so this puts it first.
  auto ordered = llvm::to_vector(withTheirIncludes(headers));
  std::ranges::stable_sort(
      ordered, {}, [](const std::string &header) { return withTheirIncludes({header}).size(); });
  std::string text;
  for (const std::string &header : ordered) {
    // It names CUDA's macros, which a second run must leave.
    const bool isGuards = header == "guards.h";
    text.append(isGuards ? "/* MUSIFY_EXCL_START */" : "").append(isGuards ? lineEnd : "");
    for (const llvm::StringRef line : llvm::split(supportText(header).rtrim(), '\n'))
      if (!line.starts_with("#include \""))
        text.append(line).append(lineEnd);
    text.append(isGuards ? "/* MUSIFY_EXCL_STOP */" : "").append(isGuards ? lineEnd : "");
  }
  return text;
}

llvm::StringRef supportHeaderFor(llvm::StringRef name, bool isInMusaport) {
  if (isInMusaport)
    return homeOf(name);
  if (!name.starts_with("__"))
    return {};
  constexpr std::array<std::pair<llvm::StringRef, llvm::StringRef>, 5> byPart{
      {{"e8m0", "fp8.h"},
       {"fp4", "fp4.h"},
       {"fp6", "fp6.h"},
       {"bfloat16", "bf16.h"},
       {"half", "fp16.h"}}};
  for (const auto &[part, header] : byPart)
    if (name.contains(part))
      return header;
  return {};
}

std::optional<Polyfill> findOverloadPolyfill(llvm::StringRef name) {
  Polyfill polyfill{"musaport_" + name.ltrim('_').str(), "polyfill_fp16.h"};
  return homeOf(polyfill.name) == polyfill.header ? std::optional(polyfill) : std::nullopt;
}

std::optional<Polyfill> findPolyfill(const Rule &rule) {
  if (rule.status != Status::Unlisted || !rule.evidence.starts_with("not-in-math-reference"))
    return std::nullopt;
  llvm::StringRef stem = rule.cuda.ltrim('_');
  stem.consume_front("nv_");
  const std::string prefix = stem.consume_front("CUDART_") ? "MUSAPORT_" : "musaport_";
  Polyfill polyfill{prefix + stem.str()};
  polyfill.header = homeOf(polyfill.name);
  return polyfill.header.starts_with("polyfill") ? std::optional(polyfill) : std::nullopt;
}

} // namespace musaport
