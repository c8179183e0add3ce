#pragma once

#include "form.h"

namespace ptxcheck {

/// `musaport selftest` cannot count on MPFR, so this writes forms.cu, a whole program, and
/// values.txt, some inputs of each form with the model's results. selftest/recorded_forms.h reads
/// them.
void recordForms(const std::vector<Form> &forms, const std::string &folder);

} // namespace ptxcheck
