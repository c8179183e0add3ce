#include "verify/compiler.h"

#include "base/read_file.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace fs = std::filesystem;

namespace musaport::verify {
namespace {

bool mentions(llvm::StringRef text, std::initializer_list<llvm::StringRef> parts) {
  return llvm::any_of(parts, [&](llvm::StringRef part) { return text.contains(part); });
}

/// A compiler that ran out of time, memory or disk may well succeed the next time.
bool isErrorInSource(const ProcessResult &result) {
  return result.failure.empty() &&
         mentions(result.output, {"): error", ": error: ", "ptxas fatal"}) &&
         !mentions(result.output, {"memory allocation", "Memory allocation", "out of memory",
                                   "No space", "signal", "Killed", "No such file"});
}

/// nvcc hands its arguments to a shell, in double quotes, and splits lists at commas.
std::string findUnsafeText(const Unit &unit) {
  std::vector<std::string> texts{unit.source};
  for (const auto &[flag, path] : unit.paths)
    texts.push_back(path);
  for (const std::string &text : texts)
    if (text.find_first_of("$`\"'\\\n,") != std::string::npos)
      return text;
  for (const std::string &macro : unit.macros)
    if (macro.find_first_of("$`") != std::string::npos)
      return macro;
  return {};
}

} // namespace

std::string firstError(const ProcessResult &result) {
  if (!result.failure.empty())
    return result.failure;
  for (const llvm::StringRef line : llvm::split(result.output, '\n'))
    if (mentions(line, {"error", "fatal", "ERROR: ", "Error: "}))
      return line.trim().str();
  return result.output.empty() ? "the compiler failed"
                               : llvm::StringRef(result.output).split('\n').first.str();
}

std::vector<std::string> UnitCompiler::commandFor(const Unit &unit,
                                                  const std::vector<std::string> &action) const {
  const std::string arch = (options_.arch.empty() ? unit.newestArch() : options_.arch).substr(3);
  std::vector<std::string> command{options_.cuda.nvcc, "-w", "-gencode",
                                   "arch=compute_" + arch + ",code=sm_" + arch};
  if (unit.isCuda)
    command.insert(command.end(), {"-x", "cu", "--no-compress"});
  if (llvm::StringRef standard = unit.standard; standard.contains("++"))
    command.push_back("-std=c++" + standard.split("++").second.str());
  if (isRelocatable_)
    command.emplace_back("-rdc=true");
  if (lacksHalfOperators_)
    command.insert(command.end(),
                   {"-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__",
                    "-D__CUDA_NO_BFLOAT16_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__"});
  for (const auto &[flag, path] : unit.paths) {
    if (flag == "-idirafter")
      command.insert(command.end(), {"-Xcompiler", "\\\"-idirafter" + path.native() + "\\\""});
    else
      command.insert(command.end(), {flag, path});
  }
  for (const auto *words : {&unit.macros, &unit.nvccFlags, &action})
    llvm::append_range(command, *words);
  command.push_back(unit.source);
  return command;
}

std::string UnitCompiler::cacheKey(const Unit &unit, const std::vector<std::string> &action) const {
  if (cache_ == nullptr || action.front() == "-E")
    return {};
  // To list dependencies, nvcc preprocesses for the device and for the host, and can keep both
  // texts. Where there is one pass, it prints that.
  const fs::path folder = stem_.native() + "-passes";
  const bool hasTwoPasses = unit.isCuda && !isDeviceOnly_;
  std::vector<std::string> step = action;
  step.front() = hasTwoPasses ? "-M" : "-E";
  if (hasTwoPasses)
    step.insert(step.end(), {"--keep", "--keep-dir", folder});
  step.insert(step.end(), {"-o", folder / (hasTwoPasses ? "inputs" : "text.ii")});
  fs::create_directory(folder);
  const llvm::scope_exit cleanUp([&] {
    std::error_code stays;
    fs::remove_all(folder, stays);
  });
  if (!runProcess(commandFor(unit, step), stem_.native() + ".log", options_.timeLimit).succeeded)
    return {};
  std::vector<std::string> parts = commandFor(unit, action);
  llvm::append_range(parts, options_.launcher);
  std::size_t passes = 0;
  for (const fs::path &file : std::set<fs::path>(fs::directory_iterator(folder), {}))
    if (file.extension() == ".ii") {
      parts.push_back(readFile(file));
      ++passes;
    }
  return passes >= (hasTwoPasses ? 2 : 1) ? cache_->keyFor(parts) : "";
}

Compiled UnitCompiler::run(const Unit &unit, const std::vector<std::string> &action) {
  if (const std::string text = findUnsafeText(unit); !text.empty())
    return {.error = "nvcc would pass " + cite(text) +
                     " to a shell, which takes some of its characters for commands"};
  const std::string key = cacheKey(unit, action);
  if (std::optional<CachedResult> kept = key.empty() ? std::nullopt : cache_->find(key)) {
    std::string error = kept->succeeded ? "" : firstError({.output = kept->output});
    return {std::move(kept->output), std::move(error)};
  }

  const fs::path output = stem_.native() + ".o";
  std::vector<std::string> command;
  if (action.front() != "-E")
    command = options_.launcher;
  llvm::append_range(command, commandFor(unit, action));
  command.insert(command.end(), {"-o", output});
  const ProcessResult result = runProcess(command, stem_.native() + ".log", options_.timeLimit);
  Compiled compiled = result.succeeded && fs::exists(output)
                          ? Compiled{readFile(output)}
                          : Compiled{result.output, firstError(result), result.timedOut};
  fs::remove(output);
  // Read as a cubin, an object file would have no code, and so equal any other.
  if (compiled.output.starts_with("\177ELF") && action.front() == "-c")
    return {.error = "the compiler or its launcher ignored -S"};
  // A file may have been edited while the compiler ran.
  if (!key.empty() && (compiled.error.empty() || isErrorInSource(result)) &&
      cacheKey(unit, action) == key)
    cache_->store(key, {compiled.error.empty(), compiled.output});
  return compiled;
}

Compiled UnitCompiler::compile(const Unit &unit) {
  // The host's assembly is easier to compare than its object file, and holds the device code too.
  std::vector<std::string> action{isDeviceOnly_ ? "-cubin" : "-c",
                                  "-Xcompiler",
                                  "-S,-g0,-fno-lto",
                                  "-D__FILE__=\"file\"",
                                  "-D__DATE__=\"Jan 01 1970\"",
                                  "-D__TIME__=\"00:00:00\""};
  if (!line_.empty())
    action.push_back("-D__LINE__=" + line_);
  return run(unit, action);
}

Compiled UnitCompiler::compileOriginal(const Unit &unit) {
  for (;;) {
    Compiled compiled = compile(unit);
    if (compiled.error.empty() || compiled.timedOut || isDeviceOnly_)
      return compiled;
    if (!isRelocatable_ && mentions(compiled.output, {"separate compilation", "Unresolved extern"}))
      isRelocatable_ = true;
    // PyTorch's builds turn off the operators of __half, which at::Half converts to.
    else if (!lacksHalfOperators_ &&
             mentions(compiled.output, {"c10::Half", "at::Half", "c10::BFloat16"}))
      lacksHalfOperators_ = true;
    // Names or case labels made from line numbers must differ.
    else if (!line_.empty() &&
             mentions(compiled.output, {"already", "redefin", "redeclar", "duplicate", "conflict",
                                        "undefined", "not declared"}))
      line_ = line_ == "1" ? "__COUNTER__" : "";
    else if (unit.isCuda && !mentions(compiled.error, {"No such file"}))
      isDeviceOnly_ = true;
    else
      return compiled;
  }
}

Compiled UnitCompiler::preprocess(const Unit &unit) {
  return run(unit, {"-E"});
}

} // namespace musaport::verify
