#include "rules/nvcc_options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <array>

namespace musaport {
namespace {
namespace nvcc_table {

using enum NvccOption::Value;
using enum NvccOption::Purpose;
using enum NvccOption::ForMcc;

// In the order of CUDA 13.0's help.
// clang-format off
constexpr auto rows = std::to_array<NvccOption>({
    {"--cuda?", "-cuda?", None, Step, Refuse},
    {"--cubin", "-cubin", None, Step, Refuse},
    {"--fatbin", "-fatbin", None, Step, Refuse},
    {"--ptx", "-ptx", None, Step, Refuse},
    {"--optix-ir", "-optix-ir", None, Step, Refuse},
    {"--ltoir", "-ltoir", None, Step, Refuse},
    {"--preprocess?", "-E?", None, Step, Spelling, "-E"},
    {"--generate-dependencies", "-M?", None, Step, Spelling, "-M"},
    {"--generate-nonsystem-dependencies", "-MM?", None, Step, Spelling, "-MM"},
    {"--generate-dependencies-with-compile", "-MD?", None, Output, Spelling, "-MD"},
    {"--generate-nonsystem-dependencies-with-compile", "-MMD?", None, Output, Spelling, "-MMD"},
    {"--dependency-output", "-MF?", One, Output, Spelling, "-MF "},
    {"--generate-dependency-targets", "-MP?", None, Output, Spelling, "-MP"},
    {"--compile?", "-c?", None, Step, Spelling, "-c"},
    {"--device-c", "-dc?", None, Relocatable, Spelling, "-dc"},
    {"--device-w", "-dw?", None, Step, Spelling, "-c"},
    {"--device-link", "-dlink", None, Step, Refuse},
    {"--link?", "-link?", None, Output, Drop},
    {"--lib?", "-lib?", None, Step, Refuse},
    {"--run?", "-run?", None, Output, Refuse},
    {"--output-file?", "-o?", One, Output, Spelling, "-o "},
    {"--pre-include", "-include?", List, ForcedInclude, Spelling, "-include "},
    {"--objdir-as-tempdir", "-objtemp", None, Output, Drop},
    {"--library?", "-l?", List, Library, Spelling, "-l"},
    {"--define-macro?", "-D?", List, Define, Spelling, "-D"},
    {"--undefine-macro?", "-U?", List, Undefine, Spelling, "-U"},
    {"--include-path?", "-I?", List, IncludeFolder, Spelling, "-I"},
    {"--system-include", "-isystem?", List, SystemFolder, Spelling, "-isystem "},
    {"--library-path?", "-L?", List, Code, Spelling, "-L"},
    {"--output-directory?", "-odir?", One, Output, Refuse},
    {"--compiler-bindir", "-ccbin", One, Code, Drop},
    {"--allow-unsupported-compiler", "-allow-unsupported-compiler", None, Code, Drop},
    {"--archiver-binary", "-arbin", One, Code, Drop},
    {"--cudart", "-cudart", One, Code, Drop},
    {"--cudadevrt", "-cudadevrt", One, Code, Drop},
    {"--libdevice-directory", "-ldir?", One, Code, Drop},
    {"--target-directory?", "-target-dir?", One, Code, DropAndWarn},
    {"--use-local-env", "-use-local-env", None, Code, Drop},
    {"--force-cl-env-setup", "-force-cl-env-setup", None, Code, Drop},
    {"--profile?", "-pg?", None, Code, Spelling, "-pg"},
    {"--debug?", "-g?", None, Output, Spelling, "-g"},
    {"--device-debug", "-G?", None, Output, Spelling, "-g"},
    {"--generate-line-info", "-lineinfo", None, Output, Drop},
    {"--optimization-info", "-opt-info", List, Output, Drop},
    {"--optimize?", "-O?", One, Code, Spelling, "-O"},
    {"--Ofast-compile", "-Ofc", One, Code, Drop},
    {"--dopt", "-dopt", One, Code, Drop},
    {"--dlink-time-opt", "-dlto", None, Code, DropAndWarn},
    {"--lto?", "-lto?", None, Code, DropAndWarn},
    {"--gen-opt-lto", "-gen-opt-lto", None, Code, DropAndWarn},
    {"--ftemplate-backtrace-limit", "-ftemplate-backtrace-limit?", One, Code, Spelling, "-ftemplate-backtrace-limit="},
    {"--ftemplate-depth", "-ftemplate-depth?", One, Code, Spelling, "-ftemplate-depth="},
    {"--no-exceptions?", "-noeh", None, Code, Spelling, "-fno-exceptions"},
    {"--shared?", "-shared?", None, Code, Spelling, "-shared"},
    {"--x?", "-x?", One, Language, Spelling, "-x ", "cu", "-x musa"},
    {"--std?", "-std?", One, Standard, Spelling, "-std="},
    {"--no-host-device-initializer-list", "-nohdinitlist", None, Code, Drop},
    {"--no-host-device-move-forward", "-nohdmoveforward", None, Code, Drop},
    {"--expt-relaxed-constexpr", "-expt-relaxed-constexpr", None, Code, Drop},
    {"--extended-lambda", "-extended-lambda", None, Code, Drop},
    {"--expt-extended-lambda", "-expt-extended-lambda", None, Code, Drop},
    {"--machine?", "-m?", One, Code, Drop},
    {"--m64?", "-m64?", None, Code, Spelling, "-m64"},
    {"--compiler-options", "-Xcompiler", List, HostFlags, Spelling, ""},
    {"--linker-options", "-Xlinker?", List, LinkerFlags, Spelling, "-Wl,"},
    {"--archive-options", "-Xarchive", List, ToolFlags, Refuse},
    {"--ptxas-options", "-Xptxas", List, ToolFlags, DropAndWarn, "", "-v", ""},
    {"--nvlink-options", "-Xnvlink", List, ToolFlags, DropAndWarn},
    {"--static-global-template-stub", "-static-global-template-stub", One, Code, Drop},
    {"--device-entity-has-hidden-visibility", "-device-entity-has-hidden-visibility", One, Code, DropAndWarn, "", "false", ""},
    {"--forward-unknown-to-host-compiler", "-forward-unknown-to-host-compiler", None, Code, Drop},
    {"--forward-unknown-to-host-linker", "-forward-unknown-to-host-linker", None, Code, Drop},
    {"--forward-unknown-opts", "-forward-unknown-opts", None, Code, Drop},
    {"--dont-use-profile", "-noprof", None, Code, Drop},
    {"--dryrun?", "-dryrun?", None, Step, Refuse},
    {"--verbose?", "-v?", None, Output, Spelling, "-v"},
    {"--threads?", "-t?", One, Code, Drop},
    {"--split-compile", "-split-compile", One, Code, Drop},
    {"--split-compile-extended", "-split-compile-extended", One, Code, Drop},
    {"--fdevice-syntax-only", "-fdevice-syntax-only", None, Code, Drop},
    {"--fdevice-time-trace", "-fdevice-time-trace", One, Output, Drop},
    {"--keep?", "-keep?", None, Output, Drop},
    {"--keep-dir", "-keep-dir", One, Output, Drop},
    {"--save-temps?", "-save-temps?", None, Output, Spelling, "-save-temps"},
    {"--clean-targets", "-clean?", None, Step, Refuse},
    {"--time?", "-time?", One, Output, Drop},
    {"--run-args", "-run-args", List, ToolFlags, Refuse},
    {"--input-drive-prefix", "-idp?", One, Output, Drop},
    {"--dependency-drive-prefix", "-ddp?", One, Output, Drop},
    {"--drive-prefix", "-dp?", One, Output, Drop},
    {"--dependency-target-name", "-MT?", One, Output, Spelling, "-MT "},
    {"--no-align-double", "--no-align-double", None, Code, DropAndWarn},
    {"--no-device-link", "-nodlink", None, Code, DropAndWarn},
    {"--gpu-architecture", "-arch?", One, Architecture, Target},
    {"--gpu-code", "-code?", List, Output, Drop},
    {"--generate-code", "-gencode", List, Architecture, Target},
    {"--relocatable-device-code", "-rdc", One, Code, Drop, "", "true", "-fgpu-rdc"},
    {"--entries?", "-e?", List, Code, DropAndWarn},
    {"--maxrregcount", "-maxrregcount", One, Code, DropAndWarn},
    {"--use_fast_math?", "-use_fast_math", None, Code, Spelling, "--use_fast_math"},
    {"--ftz", "-ftz", One, Code, Drop, "", "true", "-fmusa-flush-denormals-to-zero", "-fno-gpu-flush-denormals-to-zero"},
    {"--prec-div", "-prec-div", One, Code, DropAndWarn, "", "true", "-fno-reciprocal-math"},
    {"--prec-sqrt", "-prec-sqrt", One, Code, DropAndWarn, "", "true", "-fno-approx-func"},
    {"--fmad", "-fmad", One, Code, Drop, "", "false", "-ffp-contract=off"},
    {"--extra-device-vectorization", "-extra-device-vectorization", None, Code, DropAndWarn},
    {"--default-stream", "-default-stream", One, Code, Drop, "", "per-thread", "-DMUSA_API_PER_THREAD_DEFAULT_STREAM"},
    {"--disable-warnings?", "-w?", None, Output, Spelling, "-w"},
    {"--keep-device-functions", "-keep-device-functions", None, Code, DropAndWarn},
    {"--source-in-ptx", "-src-in-ptx", None, Output, Drop},
    {"--restrict?", "-restrict?", None, Code, Drop},
    {"--Wreorder", "-Wreorder?", None, Output, Spelling, "-Wreorder"},
    {"--Wdefault-stream-launch", "-Wdefault-stream-launch", None, Output, Drop},
    {"--Wmissing-launch-bounds", "-Wmissing-launch-bounds", None, Output, Drop},
    {"--Wext-lambda-captures-this", "-Wext-lambda-captures-this", None, Output, Drop},
    {"--Wno-deprecated-declarations", "-Wno-deprecated-declarations?", None, Output, Spelling, "-Wno-deprecated-declarations"},
    {"--Wno-deprecated-gpu-targets", "-Wno-deprecated-gpu-targets", None, Output, Drop},
    {"--Werror?", "-Werror?", List, Output, Drop, "", "all-warnings", "-Werror"},
    {"--resource-usage", "-res-usage", None, Output, Drop},
    {"--extensible-whole-program", "-ewp", None, Code, DropAndWarn},
    {"--no-compress?", "-no-compress?", None, Code, Drop},
    {"--qpp-config", "-qpp-config", One, Code, DropAndWarn},
    {"--compile-as-tools-patch", "-astoolspatch", None, Code, Refuse},
    {"--list-gpu-code", "-code-ls", None, Step, Refuse},
    {"--list-gpu-arch", "-arch-ls", None, Step, Refuse},
    {"--display-error-number", "-err-no", None, Output, Drop},
    {"--no-display-error-number", "-no-err-no", None, Output, Drop},
    {"--diag-error?", "-diag-error?", List, Output, Drop},
    {"--diag-suppress", "-diag-suppress", List, Output, Drop},
    {"--diag-warn", "-diag-warn", List, Output, Drop},
    {"--host-linker-script", "-hls?", One, Code, Refuse},
    {"--augment-host-linker-script", "-aug-hls", None, Code, Refuse},
    {"--relocatable-link", "-r?", None, Step, Spelling, "-r"},
    {"--brief-diagnostics", "-brief-diag", One, Output, Drop},
    {"--jump-table-density", "-jtd", One, Code, Drop},
    {"--relocatable-ptx", "-reloc-ptx", None, Code, Drop},
    {"--device-stack-protector", "-device-stack-protector", One, Code, DropAndWarn, "", "false", ""},
    {"--compress-mode", "-compress-mode", One, Code, Drop},
    {"--frandom-seed", "-frandom-seed?", One, Code, Spelling, "-frandom-seed="},
    {"--sanitize?", "-sanitize?", One, Code, DropAndWarn},
    {"--jobserver?", "-jobserver?", None, Output, Drop},
    {"--help?", "-h?", None, Step, Spelling, "--help"},
    {"--version?", "-V?", None, Step, Spelling, "--version"},
    {"--options-file?", "-optf", List, OptionsFile, Refuse},
    // nvcc takes these too, though its help does not list them.
    {"--cudafe-options", "-Xcudafe", List, ToolFlags, Drop},
    {"--fatbin-options", "-Xfatbin", List, ToolFlags, Drop},
    {"--cicc-options", "-Xcicc", List, ToolFlags, DropAndWarn},
});
// clang-format on

} // namespace nvcc_table

std::optional<NvccFlag> findByName(llvm::StringRef name) {
  static const llvm::StringMap<NvccFlag> byName = [] {
    llvm::StringMap<NvccFlag> flags;
    for (const NvccOption &option : nvcc_table::rows)
      for (const llvm::StringRef marked : {option.markedLongName, option.markedShortName})
        flags.try_emplace(marked.rtrim('?'),
                          NvccFlag{&option, std::nullopt, marked.ends_with("?")});
    return flags;
  }();
  const auto found = byName.find(name);
  return found != byName.end() ? std::optional(found->second) : std::nullopt;
}

/// The name before a value that no `=` parts from it. Other tools have many options that only start
/// with the same letter, such as -march and -threads.
llvm::StringRef nameBeforeJoinedValue(llvm::StringRef word) {
  if (word.starts_with("-isystem"))
    return "-isystem";
  const llvm::StringRef name = word.take_front(2);
  const llvm::StringRef value = word.substr(2);
  const bool isNumber = !value.empty() && (llvm::isDigit(value.front()) || value.front() == '$');
  return llvm::is_contained({"-I", "-L", "-l", "-D", "-U"}, name) || word == "-xcu" ||
                 (isNumber && (name == "-O" || name == "-t"))
             ? name
             : "";
}

} // namespace

llvm::ArrayRef<NvccOption> nvccOptions() {
  return nvcc_table::rows;
}

std::optional<NvccFlag> readNvccFlag(llvm::StringRef word) {
  if (auto flag = findByName(word))
    return flag;
  const llvm::StringRef name = word.split('=').first;
  if (auto flag = findByName(name); flag && flag->option->value != NvccOption::Value::None) {
    flag->valueStart = name.size() + 1;
    return flag;
  }
  const llvm::StringRef joined = nameBeforeJoinedValue(word);
  auto flag = findByName(joined);
  if (flag)
    flag->valueStart = joined.size();
  return flag;
}

} // namespace musaport
