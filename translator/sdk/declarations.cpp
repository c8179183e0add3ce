#include "sdk/declarations.h"

#include "base/characters.h"
#include "base/read_file.h"
#include "base/user_error.h"
#include "lex/scanner.h"
#include "rules/families.h"
#include "toolchain/clang_runs.h"
#include "toolchain/cpu_toolkit_flags.h"
#include "toolchain/own_toolkits.h"
#include "toolchain/process.h"
#include "workspace/safe_write.h"

namespace fs = std::filesystem;

namespace musaport::sdk {
namespace {

/// The CPU toolkit has a header that only raises an error for each that it lacks.
bool isUsableHeader(const fs::path &path) {
  if (!isFile(path))
    return false;
  const ScannedSource source{SourceText(readFile(path))};
  const auto &directives = source.tokens.directives;
  return !source.tokens.code.empty() ||
         llvm::none_of(directives, [](const Directive &each) { return each.name == "error"; }) ||
         llvm::any_of(directives, [](const Directive &each) { return each.isInclude(); });
}

/// Parses one unit that includes all the headers. `command` gives Clang's flags for it.
void parseHeaders(const fs::path &root, const std::vector<fs::path> &headers,
                  llvm::function_ref<std::vector<std::string>(const Unit &)> command,
                  const RuleSet &rules, llvm::raw_ostream &progress, Declarations &found) {
  const TemporaryFolder scratch;
  Unit unit{.source = scratch.path() / "headers.cu", .isCuda = true, .standard = "gnu++17"};
  writeFile(unit.source, "", ordinaryFilePermissions);
  for (const fs::path &header : headers)
    unit.paths.push_back({"-include", header});
  const ParseRequest request{"Reading headers", root, {{command(unit)}}, "declarations"};
  parseUnits(request, rules, 1, progress, [&](std::size_t, const ParsedUnit &parsed) {
    if (parsed.hasCrashed)
      throw UserError(root, "Clang could not read its headers: " + parsed.trouble);
    for (const SemanticFact &fact : parsed.facts) {
      if (fact.kind == SemanticFact::Kind::MaybeDeclared) {
        found.doubtful.insert(fact.name);
        continue;
      }
      Declaration &declaration = found.names[fact.name];
      if (declaration.header.empty())
        declaration.header = fact.file;
      const auto [written, shape] = llvm::StringRef(fact.detail).split('\t');
      if (fact.kind == SemanticFact::Kind::DeclaredFunction)
        declaration.signatures.insert({written.str(), shape.str(), fact.number != 0});
      else if (fact.kind == SemanticFact::Kind::DeclaredValue)
        declaration.value = fact.detail;
    }
  });
}

std::vector<std::string> commandForSdk(const fs::path &root, const fs::path &include,
                                       const Unit &unit) {
  std::vector<std::string> flags = musaLanguageFlags();
  if (isFile(root / "include/musaport_cpu/prelude.h"))
    flags = cpuToolkitFlags(root, defaultTarget.warpSize);
  else
    // mcc's own prelude may be what defines these.
    for (const std::string space : {"host", "device", "global", "shared", "constant"})
      flags.push_back(llvm::join_items("", "-D__", space, "__=__attribute__((", space, "))"));
  flags.insert(flags.end(), {"--no-cuda-version-check", "--cuda-gpu-arch=sm_90", "-Xarch_device",
                             "-D__MUSA_ARCH__=" + std::to_string(defaultTarget.arch)});
  return clangCommand(flags, unit, {"-isystem", include});
}

/// Clang is told where everything is, since it knows only one layout of a toolkit, and older
/// releases.
std::vector<std::string> commandWithCuda(const Unit &unit, const CudaToolkit &cuda) {
  const fs::path headers = findOwnToolkit() / "libexec/clang";
  const Command flags = {"-x",
                         "cuda",
                         "-nocudainc",
                         "-nocudalib",
                         "--no-cuda-version-check",
                         "-fgpu-rdc",
                         "--cuda-feature=+ptx87",
                         "-Xclang",
                         "-target-sdk-version=12.8",
                         "--cuda-gpu-arch=" + unit.newestArch(),
                         "-include",
                         "__clang_cuda_runtime_wrapper.h",
                         "-include",
                         headers / "prelude.h"};
  return clangCommand(
      flags, unit,
      {"-isystem", cuda.include, "-isystem", cuda.include / "cccl", "-idirafter", headers});
}

/// Headers that the rules do not know, as those of mcc itself, may declare the rest.
std::vector<fs::path> findHeadersThatMention(const fs::path &root, const llvm::StringSet<> &names) {
  std::vector<fs::path> headers;
  for (const fs::directory_entry &file :
       fs::recursive_directory_iterator(root, fs::directory_options::skip_permission_denied)) {
    if (!llvm::is_contained({".h", ".hpp", ".muh"}, file.path().extension()) || !isFile(file))
      continue;
    const std::string text = readFile(file);
    for (llvm::StringRef rest = text; !(rest = rest.drop_until(isNamePart)).empty();) {
      const llvm::StringRef word = rest.take_while(isNamePart);
      rest = rest.drop_front(word.size());
      if (names.contains(word)) {
        headers.push_back(file);
        break;
      }
    }
  }
  // Outer headers first, since inner ones often rely on them.
  std::ranges::sort(headers, {}, [](const fs::path &path) {
    return std::pair(std::distance(path.begin(), path.end()), path);
  });
  return headers;
}

} // namespace

bool isForSdkName(const Rule &rule, const RuleSet &rules) {
  return rule.kind <= RuleKind::Macro && !rule.musa.empty() && isIdentifier(rule.musa) &&
         rule.scopes.empty() && !isOfOtherPackage(rule) && rules.findName(rule.cuda) == &rule;
}

Declarations readMusaSdk(const fs::path &given, const RuleSet &rules, llvm::raw_ostream &progress) {
  if (!fs::is_directory(given))
    throw UserError(given, "is not a folder; give the root of a MUSA SDK, such as /usr/local/musa");
  fs::path root = fs::canonical(given);
  if (root.filename() == "include")
    root = root.parent_path();
  const fs::path include = root / "include";
  if (!fs::is_directory(include))
    throw UserError(given, "is no MUSA SDK: it has no include folder");

  Declarations found;
  std::vector<fs::path> headers;
  if (isFile(include / "musa_runtime.h"))
    headers.push_back(include / "musa_runtime.h");
  for (const Rule &rule : rules.rows())
    if (rule.kind == RuleKind::Header && !rule.musa.empty() && !isOfOtherPackage(rule) &&
        isUsableHeader(include / rule.musa.str()) && found.headers.insert(rule.musa).second &&
        // The others hold templates in namespaces, and take long to parse.
        rule.musa.ends_with(".h") && !rule.musa.starts_with("thrust/"))
      headers.push_back(include / rule.musa.str());
  const auto command = [&](const Unit &unit) { return commandForSdk(root, include, unit); };
  parseHeaders(root, headers, command, rules, progress, found);

  llvm::StringSet<> missing;
  for (const Rule &rule : rules.rows())
    if (isForSdkName(rule, rules) && !found.names.contains(rule.musa))
      missing.insert(rule.musa);
  if (const std::vector<fs::path> more = findHeadersThatMention(root, missing); !more.empty()) {
    llvm::append_range(headers, more);
    parseHeaders(root, headers, command, rules, progress, found);
  }

  if (llvm::none_of(rules.rows(), [&](const Rule &rule) {
        return isForSdkName(rule, rules) && rule.renames() &&
               rule.musa.contains_insensitive("mu") && found.names.contains(rule.musa);
      }))
    throw UserError(given, "is no MUSA SDK: no header in it declares a name of MUSA's");
  return found;
}

Declarations readCudaToolkit(const CudaToolkit &cuda, const std::vector<std::string> &headers,
                             const RuleSet &rules, llvm::raw_ostream &progress) {
  std::vector<fs::path> present;
  for (const std::string &header : headers)
    if (isFile(cuda.include / header))
      present.push_back(cuda.include / header);
  Declarations found;
  parseHeaders(
      cuda.include, present, [&](const Unit &unit) { return commandWithCuda(unit, cuda); }, rules,
      progress, found);
  return found;
}

} // namespace musaport::sdk
