#pragma once

#include "rewrite/included_needs.h"
#include "rewrite/rewrites.h"

namespace musaport {

/// How the support headers reach one file's port.
struct SupportDelivery {
  /// Where they would be among the inputs.
  llvm::function_ref<std::filesystem::path()> folder;
  /// False if the output leaves them out.
  bool isWritten = true;
  /// The build file that seems to install this source, or null.
  llvm::function_ref<const Entry *()> installer;
};

/// The last rewrite: it includes the headers that the others need. Returns those that the port
/// includes from the support folder.
std::set<std::string> includeSupport(const FileView &file, Draft &draft,
                                     const IncludedNeeds &included,
                                     const SupportDelivery &delivery);

/// The support header that a directive includes, such as "guards.h". Empty for any other directive.
std::string supportHeaderIn(const Directive &directive);

} // namespace musaport
