#pragma once

#include "pipeline/port.h"

#include <map>
#include <mutex>

namespace musaport {

/// musaport's own port of a tree, made in a scratch folder when it is first asked for. Files that
/// are not code are linked, not copied. Safe on any thread. Throws UserError.
class ReferencePort {
public:
  ReferencePort(Tree original, const RuleSet &rules, PortOptions options,
                std::filesystem::path folder)
      : tree_(std::move(original)), rules_(rules), options_(std::move(options)),
        folder_(std::move(folder)) {}

  const std::filesystem::path &root();
  /// `name` is a path from the root of the port.
  RewriteNames rewritesOf(const std::string &name);
  /// Whether each of its sources has the same bytes under `other`.
  bool equals(const std::filesystem::path &other);
  /// The number of lines that only it or only `other` has, over its files that `other` has too.
  std::size_t distanceTo(const std::filesystem::path &other);

private:
  Tree tree_;
  const RuleSet &rules_;
  PortOptions options_;
  std::filesystem::path folder_;
  std::map<std::string, RewriteNames> rewrites_;
  std::once_flag made_;
  std::once_flag compared_;
  bool isEqual_ = true;
};

} // namespace musaport
