#include "verify/compiler.h"

#include "base/read_file.h"

#include "llvm/ADT/StringExtras.h"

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
  const std::string chosen = options_.arch.empty() ? unit.arch : options_.arch;
  const std::string arch = chosen.empty() ? "90" : chosen.substr(3);
  std::vector<std::string> command = options_.launcher;
  command.insert(command.end(), {options_.cuda.nvcc, "-w", "-gencode",
                                 "arch=compute_" + arch + ",code=sm_" + arch});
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

Compiled UnitCompiler::run(const Unit &unit, const std::vector<std::string> &action) {
  if (const std::string text = findUnsafeText(unit); !text.empty())
    return {.error = "nvcc would pass " + cite(text) +
                     " to a shell, which takes some of its characters for commands"};
  CompileCache::Request request{commandFor(unit, action), {unit.source.parent_path()}};
  for (const auto &[flag, path] : unit.paths)
    request.folders.push_back(path);
  if (std::optional<CachedResult> kept = cache_ != nullptr ? cache_->find(request) : std::nullopt) {
    inputs_[unit.source] = std::move(kept->inputs);
    std::string error = kept->succeeded ? "" : firstError({.output = kept->output});
    return {std::move(kept->output), std::move(error)};
  }

  const fs::path output = stem_.native() + ".o";
  const fs::path dependencies = stem_.native() + ".d";
  // A device-only unit is not cached: to list its inputs, nvcc would preprocess it for the host.
  if (isDeviceOnly_)
    inputs_.clear();
  const bool listsInputs = cache_ != nullptr && action.front() == "-c";
  std::vector<std::string> command = request.command;
  if (listsInputs)
    command.insert(command.end(), {"-MD", "-MF", dependencies});
  command.insert(command.end(), {"-o", output});
  // A compilation counts from now, since a reference port may have been written just before.
  // Preprocessing borrows an earlier compilation's inputs, and so counts from before that one.
  const auto started = listsInputs ? fs::file_time_type::clock::now() : started_;
  const ProcessResult result = runProcess(command, stem_.native() + ".log", options_.timeLimit);
  if (listsInputs)
    inputs_[unit.source] = parseDependencies(isFile(dependencies) ? readFile(dependencies) : "");
  Compiled compiled = result.succeeded && fs::exists(output)
                          ? Compiled{readFile(output)}
                          : Compiled{result.output, firstError(result), result.timedOut};
  fs::remove(output);
  fs::remove(dependencies);
  // Read as a cubin, an object file would have no code, and so equal any other.
  if (compiled.output.starts_with("\177ELF") && action.front() == "-c")
    return {.error = "the compiler or its launcher ignored -S"};
  if (cache_ != nullptr && (compiled.error.empty() || isErrorInSource(result)))
    cache_->store(request, {compiled.error.empty(), compiled.output, inputs_[unit.source]},
                  started);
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
