#pragma once

#include <compare>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace musaport {

struct PublicName {
  /// The header that declares it, relative to the include folder.
  std::string header;
  /// As the rule tables spell kinds.
  std::string kind;
  /// Qualified, if it is a member of a namespace.
  std::string name;

  auto operator<=>(const PublicName &) const = default;
};

/// The names that including `header` declares in files below `includeFolder`, in the host pass
/// and the device pass together. Parse errors and missing third-party headers are put up with.
/// Throws UserError if the header does not exist.
std::set<PublicName> listPublicNames(const std::filesystem::path &includeFolder,
                                     const std::string &header);

} // namespace musaport
