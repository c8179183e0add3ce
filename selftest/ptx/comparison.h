#pragma once

#include "form.h"

namespace ptxcheck {

/// The ISA bounds the error of some approximate instructions only in a range.
bool isBeyondBounds(const Form &form, const Words &words);
/// The type of the result, if that is compared as numbers. Empty if it is compared as bits.
std::string comparedFloatType(const Form &form);

/// Runs the form of that number on some threads' words. Gives 0, or 77 without a GPU, or 1.
using Run = int (*)(int, Words *, int);

/// How many results differ. It prints the first, and names `what` gave the wanted ones. `isRough`
/// allows for the error bounds of approximate instructions.
std::size_t countWrong(const Form &form, const char *what, const std::vector<Words> &inputs,
                       const std::vector<Words> &want, const std::vector<Words> &got, bool isRough);

} // namespace ptxcheck
