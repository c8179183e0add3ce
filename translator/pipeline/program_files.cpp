#include "pipeline/program_files.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/read_file.h"
#include "index/include_resolver.h"
#include "lex/scanner.h"
#include "toolchain/clang_runs.h"

#include <set>

namespace fs = std::filesystem;

namespace musaport {
namespace {

std::vector<std::string> filesIncludedBy(const std::string &path,
                                         const std::vector<fs::path> &includeFolders) try {
  const SourceText source = readSource(Entry{path, llvm::makeIntrusiveRefCnt<Input>(path, path)});
  std::vector<std::string> found;
  for (const ScannedFile file = scan(source); const Directive &directive : file.directives) {
    if (directive.includedHeader() == nullptr)
      continue;
    const llvm::StringRef header = directive.tokens[0].text();
    std::vector<fs::path> folders = includeFolders;
    if (header.starts_with('"'))
      folders.insert(folders.begin(), fs::path(path).parent_path());
    const std::string name = header.drop_front().drop_back().str();
    if (const auto folder =
            llvm::find_if(folders, [&](const fs::path &each) { return isFile(each / name); });
        folder != folders.end())
      found.push_back(fs::canonical(*folder / name));
  }
  return found;
} catch (const LimitError &) {
  // The port itself names such a file.
  return {};
}

/// All that the files reach, but through no file that `isEnd` holds for.
std::set<std::string> followIncludes(std::vector<std::string> files,
                                     const std::vector<fs::path> &includeFolders, unsigned jobs,
                                     llvm::function_ref<bool(const std::string &)> isEnd) {
  std::set<std::string> included;
  while (!files.empty()) {
    const std::vector<std::string> round = std::exchange(files, {});
    mapInOrder(
        round.size(), jobs,
        [&](std::size_t i) { return filesIncludedBy(round[i], includeFolders); },
        [&](std::size_t i, const std::vector<std::string> &headers) {
          for (const std::string &header : headers)
            if (header != round[i] && !isEnd(header) && included.insert(header).second)
              files.push_back(header);
        });
  }
  return included;
}

/// The files that both passes of the preprocessor read, but for the system's and the sources.
std::set<std::string> preprocess(const std::vector<std::string> &sources,
                                 const std::vector<fs::path> &includeFolders,
                                 const std::vector<std::string> &macros) {
  ParseRequest request{.label = "Preprocessing", .root = "/", .task = "includes"};
  for (const std::string &source : sources) {
    Unit unit{.source = source, .macros = macros};
    for (const fs::path &folder : includeFolders)
      unit.paths.push_back({"-I", fs::absolute(folder)});
    for (const char *pass : {"-D__CUDA_ARCH__=800", "-U__CUDA_ARCH__"})
      request.units.push_back({clangCommand(
          {"-xc++", "-nostdinc", hasCudaExtension(source) ? "-D__CUDACC__" : "-U__CUDACC__", pass},
          unit, {})});
  }
  std::set<std::string> read;
  parseUnits(request, RuleSet({}, false), 1, llvm::nulls(),
             [&](std::size_t i, const ParsedUnit &parsed) {
               for (const SemanticFact &fact : parsed.facts)
                 if (std::string file = fs::canonical(fact.file); file != sources[i / 2])
                   read.insert(std::move(file));
             });
  return read;
}

} // namespace

ProgramFiles findProgramFiles(const Tree &inputs, const std::vector<fs::path> &includeFolders,
                              const std::vector<std::string> &macros) {
  ProgramFiles files;
  for (const Entry &entry : inputs.entries())
    if (entry.isCode() && !entry.excluded && !entry.isContext && isCompiledAlone(entry.path))
      files.sources.push_back(entry.path);
  std::set<std::string> included = preprocess(files.sources, includeFolders, macros);
  // The port may take other branches than the preprocessor has, so tokens follow them all.
  std::vector<std::string> known = files.sources;
  llvm::append_range(known, included);
  included.merge(
      followIncludes(known, includeFolders, 1, [](const std::string &) { return false; }));
  files.headers.assign(included.begin(), included.end());
  std::erase_if(files.sources,
                [&](const std::string &source) { return included.contains(source); });
  return files;
}

std::vector<std::string> findOutsideHeaders(const Tree &inputs,
                                            std::vector<fs::path> includeFolders, unsigned jobs) {
  // PyTorch and CUTLASS have rules of their own, as the toolkit has.
  std::erase_if(includeFolders, [&](const fs::path &folder) {
    return isInstalledToolkit(folder, inputs) || isFile(folder / "ATen/ATen.h") ||
           isFile(folder / "torch/all.h") || isFile(folder / "cutlass/cutlass.h");
  });
  std::vector<std::string> code;
  for (const Entry &entry : inputs.entries())
    if (entry.isCode())
      code.push_back(entry.path);
  std::vector<std::string> headers;
  for (const std::string &header :
       followIncludes(std::move(code), includeFolders, jobs,
                      [&](const std::string &path) { return inputs.find(path) != nullptr; }))
    headers.push_back(fs::proximate(header));
  return headers;
}

} // namespace musaport
