#pragma once

#include "llvm/ADT/StringRef.h"

#include <filesystem>

namespace musaport::test {

/// Gives `input` to the parser that `target` names, a folder of corpus/. Bad input may be refused
/// with UserError; anything else that is thrown, and any crash, is a fault. Uses files in
/// `scratch`.
void fuzz(llvm::StringRef target, llvm::StringRef input, const std::filesystem::path &scratch);

} // namespace musaport::test
