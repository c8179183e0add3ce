#include "base/read_file.h"
#include "base/user_error.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "report/plain_text.h"
#include "sdk/own_rows.h"
#include "sdk/sdk_rules.h"
#include "workspace/safe_write.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {

ExitStatus runSdk(const std::vector<std::string> &arguments, Console console) {
  cxxopts::Options described("musaport sdk",
                             "Reads the headers of a MUSA SDK, and writes what it has and lacks as "
                             "a file for --rules.\n");
  described.custom_help("DIR -o FILE [OPTION...]").set_width(100);
  // clang-format off
  described.add_options("General")
    ("o,output", "The rule file", textValue(), "FILE")
    ("force", "Overwrite a file that this command did not write")
    ("cuda-path", "The CUDA toolkit to compare signatures and values with", textValue(), "DIR")
    ("h,help", "Print this help");
  // clang-format on
  const Options given(described, arguments);
  if (given.printHelp(console.results, {"General"}, {"/usr/local/musa -o sdk.rules"}))
    return ExitDone;
  const std::filesystem::path file = given.value("output");
  if (given.paths().size() != 1 || !file.has_filename())
    throw UserError("name the SDK's folder, and the rule file with -o; see 'musaport sdk --help'");
  const std::string present = isFile(file) ? readTextFile(file) : "";
  const bool isOurs = llvm::StringRef(present).starts_with(sdk::rulesBanner);
  if (!given.isSet("force") && std::filesystem::exists(file) && !isOurs)
    throw UserError(file, "exists, and 'musaport sdk' did not write it (--force overwrites it)");

  const std::optional<CudaToolkit> cuda = findCudaIfAny(given.value("cuda-path"));
  const sdk::SdkRules rules = sdk::makeSdkRules(given.paths().front(), cuda, console.diagnostics);
  writeFile(file, sdk::keepingOwnRows(rules.text, isOurs ? present : ""), ordinaryFilePermissions);
  console.diagnostics << "Version:  " << (rules.version ? rules.version->text() : "not found")
                      << "\nDeclared: " << counted(rules.declared, "name") << "; "
                      << (cuda ? std::to_string(rules.differing) +
                                     " with another signature or value than CUDA's"
                               : "not compared with CUDA's, for there is no CUDA toolkit")
                      << "\nLacking:  " << rules.lacking << " names and headers\n";
  if (!rules.absentLibraries.empty())
    console.diagnostics << "Unknown:  the libraries of " << llvm::join(rules.absentLibraries, ", ")
                        << '\n';
  return ExitDone;
}

} // namespace musaport
