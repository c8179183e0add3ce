#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace musaport {

inline bool isNamePart(char c) {
  return llvm::isAlnum(c) || c == '_';
}

inline bool isIdentifier(llvm::StringRef text) {
  return !text.empty() && !llvm::isDigit(text.front()) && llvm::all_of(text, isNamePart);
}

} // namespace musaport
