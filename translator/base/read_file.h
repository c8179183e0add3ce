#pragma once

#include "base/source_text.h"
#include "base/tree.h"

#include <filesystem>
#include <string>

namespace musaport {

/// Whether this is a regular file, or a link to one.
bool isFile(const std::filesystem::path &path);

/// Reads a file piece by piece, since it may be larger than memory. Throws UserError.
void forEachChunk(const std::filesystem::path &path,
                  llvm::function_ref<void(llvm::StringRef)> visit);

/// How each file of `musaport header` starts.
constexpr llvm::StringLiteral aliasBanner = "/* Written by 'musaport header', which overwrites it.";
bool isAliasHeader(const std::filesystem::path &path);

/// The file's bytes. Throws UserError.
std::string readFile(const std::filesystem::path &path);

/// A text file in any encoding that SourceText reads, as UTF-8 with LF line ends. Throws UserError.
std::string readTextFile(const std::filesystem::path &path);

/// Throws UserError and LimitError.
SourceText readSource(const Entry &entry);

} // namespace musaport
