#include "verify/text_comparison.h"

#include "base/read_file.h"
#include "index/source_file.h"

#include "llvm/ADT/SetVector.h"

namespace fs = std::filesystem;

namespace musaport::verify {
namespace {

/// A file's tokens in the order of its text, with those of its directives.
struct Words {
  Words(const fs::path &path, bool skipsDeviceCode)
      : source(readSource(Entry{path, llvm::makeIntrusiveRefCnt<Input>(path, path)})) {
    const ScannedFile file = scan(source);
    const Syntax syntax(file);
    for (const Token &token : file.code)
      if (!skipsDeviceCode || !syntax.isInDeviceBody(token.span().begin))
        all.emplace_back(token.span().begin, token.text());
    for (const Directive &directive : file.directives) {
      all.emplace_back(directive.span.begin, "#" + directive.name.str());
      for (const Token &token : directive.tokens)
        all.emplace_back(token.span().begin, token.text());
    }
    std::ranges::sort(all);
  }

  /// The line of its first token that `other` does not have there. 0 if they agree.
  [[nodiscard]] unsigned firstDifference(const Words &other) const {
    const auto text = &std::pair<std::size_t, std::string>::second;
    const auto [own, theirs] = std::ranges::mismatch(all, other.all, {}, text, text);
    if (own == all.end() && theirs == other.all.end())
      return 0;
    return source.positionOf(own != all.end() ? own->first : source.size()).line;
  }

  SourceText source;
  std::vector<std::pair<std::size_t, std::string>> all;
};

} // namespace

std::vector<const Entry *> TextComparison::filesOf(const Unit &unit) const {
  std::vector<fs::path> folders;
  llvm::SetVector<const Entry *> files;
  files.insert(original_.find(unit.source));
  for (const auto &[flag, path] : unit.paths) {
    if (flag != "-include")
      folders.push_back(path);
    else if (const Entry *forced = original_.find(path))
      files.insert(forced);
  }
  const IncludeResolver resolver(original_, folders);
  for (std::size_t i = 0; i < files.size(); ++i) {
    const SourceText source = readSource(*files[i]);
    for (const ScannedFile file = scan(source); const Directive &directive : file.directives) {
      const Token *header = directive.includedHeader();
      const std::string path =
          header != nullptr ? resolver.resolve(resolver.read(*header, source), *files[i]) : "";
      if (const Entry *included = path.empty() ? nullptr : original_.find(path))
        files.insert(included);
    }
  }
  return {files.begin(), files.end()};
}

std::string TextComparison::findDifference(const Unit &unit, const fs::path &portedSource,
                                           bool skipsDeviceCode) {
  for (const Entry *entry : filesOf(unit)) {
    const fs::path name = fs::path(entry->ported()).lexically_relative(original_.root());
    const fs::path path = entry->source() == unit.source ? portedSource : portedRoot_ / name;
    if (!isFile(path))
      return name;
    const Words words(path, skipsDeviceCode);
    const unsigned line =
        words.firstDifference(Words(references_.rewritten().root() / name, skipsDeviceCode));
    if (line != 0 &&
        words.firstDifference(Words(references_.renamed().root() / name, skipsDeviceCode)) != 0)
      return path.lexically_relative(portedRoot_).native() + ':' + std::to_string(line);
  }
  return {};
}

} // namespace musaport::verify
