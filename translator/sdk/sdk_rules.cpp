#include "sdk/sdk_rules.h"

#include "base/finding.h"
#include "rules/families.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::sdk {
namespace {

/// A part of an SDK that is installed whole or not at all.
struct Library {
  llvm::StringLiteral family;
  /// The prefix of its CUDA names, in either case.
  llvm::StringLiteral prefix;
  llvm::StringLiteral cudaHeader;
};

/// The first that fits a name counts.
constexpr auto libraries = std::to_array<Library>({
    {"runtime", "", "cuda_runtime_api.h"},
    {"math", "", "cuda_runtime.h"},
    {"device", "", "cuda_runtime.h"},
    {"driver", "", "cuda.h"},
    {"complex", "", "cuComplex.h"},
    {"blas", "cublasLt", "cublasLt.h"},
    {"blas", "cublasXt", "cublasXt.h"},
    {"blas", "", "cublas_v2.h"},
    {"fft", "", "cufft.h"},
    {"rand", "", "curand.h"},
    {"solver", "", "cusolverDn.h"},
    {"sparse", "", "cusparse.h"},
    {"nccl", "", "nccl.h"},
    {"tools", "nvrtc", "nvrtc.h"},
});

const Library *libraryOf(const Rule &rule) {
  const auto *found = llvm::find_if(libraries, [&](const Library &library) {
    return library.family == rule.family && rule.cuda.starts_with_insensitive(library.prefix);
  });
  return found != libraries.end() ? found : nullptr;
}

/// The signature that a function is compared by: the one with C linkage, or else its only one.
/// Null for an overloaded C++ function, since nothing says which overloads belong together.
const Signature *mainSignature(const Declaration &declaration) {
  const auto inC = llvm::find_if(declaration.signatures, std::mem_fn(&Signature::isC));
  if (inC != declaration.signatures.end())
    return &*inC;
  return declaration.signatures.size() == 1 ? &*declaration.signatures.begin() : nullptr;
}

/// Empty if there is none.
std::string describeDifference(const Rule &rule, const Declaration &musa, const Declaration &cuda) {
  if (!musa.value.empty() && !cuda.value.empty() && musa.value != cuda.value)
    return "Its value is " + musa.value + " in this SDK, and " + cuda.value + " in CUDA.";
  const Signature *theirs = mainSignature(cuda);
  // The C library, and not the toolkit, has the other overloads of a name such as sincos.
  const bool isOfCLibrary = !rule.renames() && !rule.cuda.starts_with("__");
  if (theirs == nullptr || isOfCLibrary || musa.signatures.empty() ||
      llvm::is_contained(llvm::map_range(musa.signatures, std::mem_fn(&Signature::shape)),
                         theirs->shape))
    return "";
  const Signature *ours = mainSignature(musa);
  return "This SDK declares it as " +
         cite((ours != nullptr ? *ours : *musa.signatures.begin()).written) + ", and CUDA as " +
         cite(theirs->written) + ".";
}

class RuleWriter {
public:
  RuleWriter(const RuleSet &rules, const Declarations &musa, const Declarations &cuda)
      : rules_(rules), musa_(musa), cuda_(cuda) {
    for (const Rule &rule : rules.rows())
      if (!rule.platforms.areAll())
        dependsOnPlatform_.insert(rule.cuda);
  }

  SdkRules write() && {
    out_ << rulesBanner
         << "renews its rows and keeps yours.\n# Use it with --rules. Each comment gives the "
            "declaration below it.\n"
         << "format 2\n";
    writeVersion();
    for (const Rule &rule : rules_.rows()) {
      if (isForSdkName(rule, rules_))
        writeName(rule);
      else if (rule.kind == RuleKind::Header && !rule.musa.empty() && !isOfOtherPackage(rule))
        writeHeader(rule);
    }
    for (const Library &library : libraries)
      if (!isInstalled(library) && !llvm::is_contained(result_.absentLibraries, headerOf(library)))
        result_.absentLibraries.push_back(headerOf(library).str());
    return std::move(result_);
  }

private:
  [[nodiscard]] llvm::StringRef headerOf(const Library &library) const {
    return rules_.findHeader(library.cudaHeader)->musa;
  }
  [[nodiscard]] bool isInstalled(const Library &library) const {
    return musa_.headers.contains(headerOf(library));
  }

  void writeVersion() {
    for (const char *macro : {"MUSART_VERSION", "MUSA_VERSION"})
      if (unsigned number = 0; !result_.version &&
                               llvm::to_integer(musa_.names.lookup(macro).value, number) &&
                               number >= 10000)
        result_.version = {number / 10000, number / 100 % 100, number % 100};
    if (result_.version)
      out_ << "sdk " << result_.version->text() << '\n';
  }

  void writeRow(const Rule &rule, llvm::StringRef header, const std::string &difference) {
    // A new row would hide those for some cards or releases, which say more.
    if (dependsOnPlatform_.contains(rule.cuda) && difference.empty())
      return;
    std::string evidence = "sdk:" + header.str();
    std::ranges::replace_if(evidence, [](char c) { return !llvm::isPrint(c) || c == ' '; }, '_');
    std::string advice = rule.status == Status::Unlisted ? "" : rule.advice.str();
    if (!difference.empty())
      advice = difference + (advice.empty() || !rule.conditions.empty() ? "" : " " + advice);
    else if (!advice.empty() && !rule.conditions.empty())
      advice = "[" + rule.conditions.str() + "] " + advice;
    out_ << llvm::join_items('\t', spelling(rule.kind), rule.cuda, rule.musa, "documented",
                             evidence)
         << (advice.empty() ? "" : "\t") << advice << '\n';
  }

  void writeLack(const Rule &rule) {
    ++result_.lacking;
    out_ << llvm::join_items('\t', spelling(rule.kind), rule.cuda, "-", "unsupported", "sdk")
         << "\tThis SDK has no " << cite(rule.musa) << ".\n";
  }

  void writeName(const Rule &rule) {
    const auto found = musa_.names.find(rule.musa);
    if (found == musa_.names.end()) {
      // The device's built-in functions may be known to mcc alone, and stand in no header.
      const bool mayBeBuiltIn = (rule.family == "math" || rule.family == "device") &&
                                !rule.renames() && !musa_.names.contains("__syncthreads");
      if (const Library *library = libraryOf(rule); library != nullptr && isInstalled(*library) &&
                                                    !mayBeBuiltIn &&
                                                    !musa_.doubtful.contains(rule.musa))
        writeLack(rule);
      return;
    }
    const Declaration &declaration = found->second;
    for (const Signature &signature : declaration.signatures)
      out_ << "# " << rule.musa << ": " << signature.written << '\n';
    if (!declaration.value.empty())
      out_ << "# " << rule.musa << " = " << declaration.value << '\n';
    const std::string difference =
        describeDifference(rule, declaration, cuda_.names.lookup(rule.cuda));
    ++result_.declared;
    result_.differing += difference.empty() ? 0 : 1;
    writeRow(rule, declaration.header, difference);
  }

  /// Thrust and CCCL come apart from the SDK, and a library's headers come with its main one.
  void writeHeader(const Rule &rule) {
    if (musa_.headers.contains(rule.musa)) {
      writeRow(rule, "include/" + rule.musa.str(), "");
      return;
    }
    const auto isOf = [&](const Library &library) {
      return isInstalled(library) && rule.cuda.starts_with(library.cudaHeader.take_until(
                                         [](char c) { return c == '_' || c == '.'; }));
    };
    const bool isMainHeader = llvm::is_contained(
        llvm::map_range(libraries, [&](const Library &each) { return headerOf(each); }), rule.musa);
    if (!rule.musa.contains('/') && !isMainHeader && musa_.headers.contains("musa_runtime.h") &&
        (!rule.cuda.starts_with("cu") || llvm::any_of(libraries, isOf)) && rule.family == "headers")
      writeLack(rule);
  }

  const RuleSet &rules_;
  const Declarations &musa_;
  const Declarations &cuda_;
  llvm::StringSet<> dependsOnPlatform_;
  SdkRules result_;
  llvm::raw_string_ostream out_{result_.text};
};

} // namespace

SdkRules makeSdkRules(const std::filesystem::path &root, const std::optional<CudaToolkit> &cuda,
                      llvm::raw_ostream &progress) {
  const RuleSet rules;
  const Declarations musa = readMusaSdk(root, rules, progress);
  std::vector<std::string> headers{"cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h",
                                   "cuda_fp6.h",  "cuda_fp4.h",  "cuda_profiler_api.h"};
  for (const Library &library : libraries)
    headers.push_back(library.cudaHeader.str());
  const Declarations theirs =
      cuda ? readCudaToolkit(*cuda, headers, rules, progress) : Declarations();
  return RuleWriter(rules, musa, theirs).write();
}

} // namespace musaport::sdk
