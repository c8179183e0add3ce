#pragma once

#include "form.h"

namespace ptxcheck {

/// Runs the form of that number on some threads' words. Gives 0, or 77 without a GPU, or 1.
using Run = int (*)(int, Words *, int);

/// How many results differ. It prints the first, and names `what` gave the wanted ones. `isRough`
/// allows for the error bounds of approximate instructions.
std::size_t countWrong(const Form &form, const char *what, const std::vector<Words> &inputs,
                       const std::vector<Words> &want, const std::vector<Words> &got, bool isRough);

} // namespace ptxcheck
