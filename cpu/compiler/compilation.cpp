#include "compilation.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "missing_names.h"
#include "toolchain/cpu_toolkit_flags.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"

#include <fstream>
#include <iostream>

namespace fs = std::filesystem;

namespace musaport::cpu {
namespace {

Words operator+(Words words, const Words &more) {
  llvm::append_range(words, more);
  return words;
}

Words outputFlags(const std::string &output) {
  return output.empty() ? Words{} : Words{"-o", output};
}

/// Stops before LLVM's passes, which must not run until the module has its final target.
Words moduleFlags(const fs::path &output) {
  return {"-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", output};
}

std::unique_ptr<llvm::Module> readModule(const fs::path &file, llvm::LLVMContext &context) {
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> module = llvm::parseIRFile(file.native(), problem, context);
  if (module == nullptr)
    throw UserError("cannot read Clang's output; is it Clang " +
                    std::to_string(LLVM_VERSION_MAJOR) + "? " + problem.getMessage().str());
  return module;
}

void writeModule(const llvm::Module &module, const fs::path &file) {
  if (llvm::verifyModule(module, &llvm::errs()))
    throw UserError(module.getSourceFileName(),
                    "the CPU toolkit has made invalid code of this file; please report it");
  std::error_code error;
  llvm::raw_fd_ostream stream(file.native(), error);
  if (!error) {
    llvm::WriteBitcodeToFile(module, stream);
    stream.close();
    error = stream.error();
    stream.clear_error();
  }
  if (error)
    throw UserError(file, error.message());
}

} // namespace

Compilation::Compilation(const CommandLine &command, fs::path toolkit, const fs::path &scratch)
    : command_(command), toolkit_(std::move(toolkit)), scratch_(scratch),
      clang_(scratch, command.isDryRun) {
  shadowCudaHeaders(scratch_ / "shadows");
}

/// Without an -O option, device code is optimised, as with nvcc, unless -g asks to debug it.
std::string Compilation::deviceOptimization() const {
  if (command_.optimization.empty())
    return command_.hasDebugInfo ? "-O0" : "-O2";
  return command_.optimization == "-Ofast" ? "-O3" : command_.optimization;
}

Words Compilation::commonFlags(bool isForDevice) const {
  Words flags = command_.flags + Words{"-isystem", toolkit_ / "include", "-isystem",
                                       scratch_ / "shadows", "-Qunused-arguments"};
  if (isForDevice)
    return flags + Words{deviceOptimization()};
  return flags + command_.hostFlags + command_.hostMathFlags +
         (command_.optimization.empty() ? Words{} : Words{command_.optimization});
}

Words Compilation::musaFlags(const std::string &source, const TargetFacts &target,
                             bool isForDevice) const {
  // Both passes must give a file's static variables the same names, and other files other ones.
  const std::string identity =
      fs::absolute(source).native() + command_.output + llvm::join(command_.flags, " ");
  Words flags = cpuToolkitFlags(toolkit_, static_cast<int>(target.warpSize)) +
                Words{"--cuda-path=" + scratch_.native(), "--no-offload-new-driver",
                      std::string("--offload-arch=") + nominalArchitecture,
                      "-cuid=" + llvm::utohexstr(llvm::xxh3_64bits(identity))};
  // The toolkit's headers need C++17.
  if (command_.standard.empty() || llvm::Regex("\\+\\+(98|0.|1[^7z])$").match(command_.standard))
    flags = flags + Words{"-std=gnu++17", "-Wno-register"};
  else
    flags.push_back("-std=" + command_.standard);
  if (command_.isRelocatable)
    flags = flags + Words{"-fgpu-rdc", "-D__MUSACC_RDC__"};
  flags = flags + (isForDevice ? Words{"--cuda-device-only",
                                       "-D__MUSA_ARCH__=" + std::to_string(target.arch)}
                               : Words{"--cuda-host-only"});
  return flags + commonFlags(isForDevice) + Words{source};
}

/// Clang writes a temporary file, and must be told the names that it would derive from the output.
Words Compilation::dependencyFlags(const std::string &output) const {
  Words flags = command_.dependencyFlags;
  const auto has = [&](const char *prefix) {
    return llvm::any_of(flags, [&](const std::string &flag) { return flag.starts_with(prefix); });
  };
  if ((has("-MD") || has("-MMD")) && !output.empty()) {
    if (!has("-MF"))
      flags.push_back("-MF" + fs::path(output).replace_extension(".d").native());
    if (!has("-MT") && !has("-MQ"))
      flags.push_back("-MQ" + output);
  }
  return flags;
}

/// Empty for standard output.
std::string Compilation::dependencyFile(const std::string &output) const {
  std::string file = output;
  for (const std::string &flag : dependencyFlags(output))
    if (flag.starts_with("-MF"))
      file = flag.substr(3);
  return file == "-" ? "" : file;
}

/// Clang's own options ignore the headers that only a device pass reads. Make and Ninja both take
/// a second rule for the same target.
void Compilation::addDeviceDependencies(const std::string &source,
                                        const std::string &output) const {
  const auto has = [&](const char *flag) {
    return llvm::is_contained(command_.dependencyFlags, flag);
  };
  const bool listsOnly = command_.mode == "-M" || command_.mode == "-MM";
  if ((!listsOnly && !has("-MD") && !has("-MMD")) || command_.isDryRun)
    return;
  Words flags = dependencyFlags(output);
  llvm::erase_if(flags, [](const std::string &flag) {
    return flag == "-MD" || flag == "-MMD" || flag.starts_with("-MF");
  });
  const fs::path rule = scratch_ / "device.d";
  const std::string file = dependencyFile(output);
  for (const TargetFacts &target : command_.targets) {
    clang_.run(musaFlags(source, target, /*isForDevice=*/true) + flags +
               Words{has("-MMD") || command_.mode == "-MM" ? "-MM" : "-M", "-w", "-MF", rule});
    std::ofstream appended(file, std::ios::app);
    if (!((file.empty() ? std::cout : appended) << readFile(rule) << std::flush))
      throw UserError(file, "cannot write it");
  }
}

DeviceModule Compilation::compileForDevice(const std::string &source, const TargetFacts &target,
                                           llvm::LLVMContext &context) const {
  const fs::path file = scratch_ / "device.bc";
  clang_.run(musaFlags(source, target, /*isForDevice=*/true) + moduleFlags(file) +
                 Words{// The host's printf takes the arguments as they are.
                       "-fno-builtin-printf",
                       // A lane may give a shuffle a variable that only another lane has set.
                       "-Xclang", "-no-enable-noundef-analysis",
                       // A cast that overflows has a value on a card; see retarget.cpp.
                       "-fno-strict-float-cast-overflow",
                       // Kernels read a float as an int, and the like. That works on a card, where
                       // their arrays are unrolled into registers.
                       "-fno-strict-aliasing",
                       // The host's routines for complex numbers return them in other registers.
                       "-fcomplex-arithmetic=improved",
                       // The driver's -g would give NVPTX too little. Lines serve mcc's own errors.
                       "-Xclang",
                       command_.debugsVariables ? "-debug-info-kind=constructor"
                                                : "-debug-info-kind=line-tables-only"},
             target.name);
  if (command_.isDryRun)
    return {};
  DeviceModule device{readModule(file, context), target};
  pruneUnreachable(device, command_.isRelocatable);
  refuseForeignCode(device, command_.isRelocatable);
  // mp_22 cannot flush.
  if (command_.flushesSubnormals.value_or(command_.usesFastMath) && target.arch != 220)
    flushSubnormals(*device.module);
  measureSharedMemory(device);
  return device;
}

void Compilation::turnIntoHostCode(DeviceModule &device, llvm::Module &host) const {
  llvm::Module &module = *device.module;
  Sites sites(toolkit_);
  device.isChecked = command_.checksBehaviour;
  leaveLoopsToOptimiser(module);
  if (device.isChecked)
    checkArithmetic(module, sites);
  retargetFunctions(module, host, command_);
  // A debugger and AddressSanitizer show a thread's frames, which only a fiber has.
  const bool usesLoops =
      !command_.wantsFibers && !command_.debugsVariables && !command_.sanitizesAddresses;
  const bool simplifies = usesLoops || device.isChecked;
  inlineWhatAsksForIt(device, simplifies, sites);
  if (simplifies)
    tidyFunctions(module);
  if (device.isChecked) {
    checkAccesses(module);
    checkHostAccesses(host, sites);
    sites.fill(host);
    if (!command_.hasDebugInfo)
      llvm::StripDebugInfo(host);
  }
  sites.fill(module);
  if (!command_.hasDebugInfo)
    llvm::StripDebugInfo(module);
  if (usesLoops)
    compileWaitsAway(device, command_.isRelocatable);
  keepFibersInStep(module);
  lowerForFibers(module);
  lowerThreadState(device);
  separateFromHost(device, command_);
}

void Compilation::compileMusa(const std::string &source, const std::string &mode,
                              const std::string &output) const {
  const Words hostPass = musaFlags(source, command_.targets.back(), /*isForDevice=*/false);
  if (mode == "-E" || mode == "-M" || mode == "-MM") {
    clang_.run(hostPass + command_.dependencyFlags + Words{mode} + outputFlags(output));
    if (mode != "-E")
      addDeviceDependencies(source, output);
    return;
  }
  if (source == "-")
    throw UserError("a MUSA source is read twice, so it cannot be standard input");
  llvm::LLVMContext context;
  DeviceModule device;
  for (const TargetFacts &target : command_.targets)
    device = compileForDevice(source, target, context);
  // Clang lists the kernels and variables only if it is given a device binary, be it empty.
  const fs::path hostFile = scratch_ / "host.bc";
  const bool needsLines = command_.checksBehaviour && !command_.hasDebugInfo;
  clang_.run(hostPass + moduleFlags(hostFile) + dependencyFlags(output) +
             (needsLines ? Words{"-gline-tables-only"} : Words{}) +
             Words{"-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null"});
  if (mode == "-fsyntax-only")
    return;
  addDeviceDependencies(source, output);

  const fs::path joinedFile = scratch_ / "joined.bc";
  if (!command_.isDryRun) {
    std::unique_ptr<llvm::Module> host = readModule(hostFile, context);
    turnIntoHostCode(device, *host);
    joinHost(device, std::move(host));
    writeModule(*device.module, joinedFile);
  }
  // Host functions that were compiled without optimisation are marked so, and stay so. The
  // sanitizer's separate stacks for locals would be made anew for every fiber.
  // Their fast math is marked in the same way, and as an option it would hold for kernels too.
  // So is what may be fused, which `fast` would override.
  clang_.run(commonFlags(/*isForDevice=*/true) + command_.hostFlags +
             // A branch that all threads take alike should stand outside the loop over them.
             Words{"-mllvm", "-enable-nontrivial-unswitch"} +
             // In a loop that is marked as parallel, LLVM would regroup accesses to neighbours even
             // where one thread's load must follow its own store.
             Words{"-mllvm", "-enable-interleaved-mem-accesses=false"} +
             Words{"-w", "-ffp-contract=on", "-fsanitize-address-use-after-return=never", mode,
                   "-x", "ir", joinedFile} +
             outputFlags(output));
}

void Compilation::compile(const Input &source, const std::string &mode,
                          const std::string &output) const {
  if (source.language == "musa") {
    compileMusa(source.word, mode, output);
    return;
  }
  Words flags = commonFlags(/*isForDevice=*/false) + command_.dependencyFlags;
  if (!command_.standard.empty() &&
      llvm::StringRef(command_.standard).contains("++") == source.language.starts_with("c++"))
    flags.push_back("-std=" + command_.standard);
  clang_.run(flags + Words{mode, "-x", source.language, source.word} + outputFlags(output));
}

void Compilation::link(const Words &inputs) const {
  const std::string libraries = toolkit_ / "lib";
  clang_.run(commonFlags(/*isForDevice=*/false) + inputs +
             Words{"-L" + libraries, "-Xlinker", "-rpath", "-Xlinker", libraries,
                   "-Wl,--push-state,--as-needed", "-lmusart", "-Wl,--pop-state"} +
             outputFlags(command_.output));
}

} // namespace musaport::cpu
