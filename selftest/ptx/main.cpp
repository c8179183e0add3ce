// ptx-check FORMS GROUP                        prints the group's CUDA source
// ptx-check FORMS GROUP LOWERED.so [ASM.so]    checks the lowering against the model, and the asm
// ptx-check FORMS GROUP --constants            prints PTX that gives the forms constant operands
// ptx-check FORMS GROUP --folded SASS LOWERED.so EXCEPTIONS    checks what ptxas made of that
// ptx-check FORMS GROUP --widths ASM_SASS LOWERED_SASS         compares memory accesses
// ptx-check FORMS GROUP --record FOLDER        writes the group's part of `musaport selftest`
// Exit status: 0 passed, 1 failed, 77 no GPU. MUSAPORT_PTX_ROUNDS multiplies the random inputs.

#include "model.h"
#include "oracles.h"
#include "record.h"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <iostream>

namespace ptxcheck {
namespace {

Run load(const std::string &library) {
  void *handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr)
    throw std::runtime_error(dlerror());
  return reinterpret_cast<Run>(dlsym(handle, "runForm"));
}

int check(const std::vector<Form> &forms, Run lowered, Run original) {
  const char *setting = std::getenv("MUSAPORT_PTX_ROUNDS");
  const auto rounds = static_cast<unsigned>(setting != nullptr ? std::stoul(setting) : 1);
  std::size_t failed = 0;
  std::size_t checked = 0;
  for (std::size_t index = 0; index < forms.size(); ++index) {
    const Form &form = forms[index];
    const Model model = makeModel(form);
    std::vector<Words> inputs;
    std::vector<Words> want;
    for (Words words : makeInputs(form, rounds)) {
      // Inputs with no defined result are left out; no form that spans a warp has any.
      if (const Words input = words; model(words, inputs.size() % 32)) {
        inputs.push_back(input);
        want.push_back(words);
      }
    }
    inputs.resize(inputs.size() / 32 * 32);
    std::vector<Words> got = inputs;
    std::vector<Words> theirs = inputs;
    const auto run = [&](Run function, std::vector<Words> &words) {
      return function(static_cast<int>(index), words.data(), static_cast<int>(words.size()));
    };
    if (const int status =
            std::max(run(lowered, got), original != nullptr ? run(original, theirs) : 0);
        status != 0) {
      std::cout << (status == 77 ? "SKIPPED: no GPU\n" : "FAILED to run " + form.text + "\n");
      return status;
    }
    const bool isWrong =
        inputs.empty() ||
        countWrong(form, "the model", inputs, want, got, original != nullptr) +
                (original != nullptr ? countWrong(form, "the asm", inputs, theirs, got, true) : 0) >
            0;
    failed += isWrong ? 1 : 0;
    checked += inputs.size();
  }
  std::cout << forms.size() - failed << " of " << forms.size() << " forms passed, on " << checked
            << " inputs\n";
  return failed == 0 ? 0 : 1;
}

} // namespace
} // namespace ptxcheck

int main(int argc, char **argv) try {
  using namespace ptxcheck;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::vector<Form> forms = readForms(arguments.at(0), arguments.at(1));
  const std::string mode = arguments.size() > 2 ? arguments[2] : "";
  if (mode == "--folded")
    return checkFolding(forms, arguments.at(3), load(arguments.at(4)), arguments.at(5));
  if (mode == "--record") {
    recordForms(forms, arguments.at(3));
    return 0;
  }
  if (mode == "--widths")
    return checkAccessWidths(forms, arguments.at(3), arguments.at(4));
  if (!mode.empty() && mode != "--constants")
    return check(forms, load(arguments[2]), arguments.size() > 3 ? load(arguments[3]) : nullptr);
  std::cout << (mode.empty() ? generateSource(forms) : generateConstantKernels(forms));
  return 0;
} catch (const std::exception &error) {
  std::cerr << "ptx-check: " << error.what() << '\n';
  return 2;
}
