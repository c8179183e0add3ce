#include "workspace/exclude_patterns.h"

#include "base/finding.h"
#include "base/user_error.h"

#include "llvm/ADT/STLExtras.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

bool anyMatches(const std::vector<llvm::GlobPattern> &globs, const fs::path &path) {
  return llvm::any_of(globs,
                      [&](const llvm::GlobPattern &glob) { return glob.match(path.native()); });
}

bool anyMatchesPrefix(const std::vector<llvm::GlobPattern> &globs, const fs::path &path) {
  fs::path prefix;
  return !globs.empty() && llvm::any_of(path, [&](const fs::path &part) {
    return anyMatches(globs, prefix /= part);
  });
}

} // namespace

ExcludePatterns::ExcludePatterns(const std::vector<std::string> &globs, std::string setting)
    : setting_(std::move(setting)) {
  for (const std::string &glob : globs)
    add(llvm::StringRef(glob).rtrim('/').str());
}

void ExcludePatterns::add(std::string glob) {
  llvm::StringRef text = texts_.emplace_back(std::move(glob));
  const bool isPath = text.contains('/');
  text.consume_front("./");
  constexpr std::size_t mostAlternatives = 1024;
  auto pattern = llvm::GlobPattern::create(text, mostAlternatives);
  if (!pattern)
    throw UserError(setting_ + " " + cite(text), llvm::toString(pattern.takeError()));
  (isPath ? paths_ : names_).push_back(*pattern);
  // One that starts with a wildcard could match a folder above the input.
  if (isPath && !pattern->prefix().empty())
    typedPaths_.push_back(*pattern);
  // `**/` also stands for no folder at all.
  if (const auto [before, after] = text.split("**/"); !after.empty())
    add((before + after).str());
}

bool ExcludePatterns::match(const fs::path &relative) const {
  return relative != "." &&
         (llvm::any_of(relative, [&](const fs::path &name) { return anyMatches(names_, name); }) ||
          anyMatchesPrefix(paths_, relative));
}

bool ExcludePatterns::matchAsTyped(const fs::path &shown) const {
  return !typedPaths_.empty() && anyMatchesPrefix(typedPaths_, shown.lexically_normal());
}

} // namespace musaport
