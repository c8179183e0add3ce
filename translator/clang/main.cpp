// musaport-clang TASK ROOT NAMES FACTS PRECOMPILED CLANG-ARGUMENT...
//
// TASK is "facts", "declarations", "includes" or "precompile". The program works in the folder
// ROOT, and writes the facts about the files below it to the file FACTS, and its first error to
// standard output. NAMES has a line "cuda musa" for each rule. PRECOMPILED, unless it is empty, is
// the path of the precompiled headers, to which each pass adds its name.

#include "base/read_file.h"
#include "clang/actions.h"
#include "clang/watched_files.h"

#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"

#include <fstream>
#include <sys/resource.h>

namespace fs = std::filesystem;

namespace musaport::semantic {
namespace {

Request readRequest(llvm::StringRef task, const fs::path &root, const fs::path &namesFile) {
  Request request{.root = (fs::canonical(root) / "").native(),
                  .listsDeclarations = task == "declarations"};
  const std::string names = readFile(namesFile);
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(names).rtrim('\n'), '\n')) {
    const auto [cuda, musa] = line.split(' ');
    request.musaByCuda[cuda] = musa;
    if (!musa.empty())
      request.cudaByMusa.try_emplace(musa, cuda);
  }
  // `nv_half` becomes `__half`, which is no new name.
  for (const auto &[cuda, musa] : request.musaByCuda)
    request.cudaByMusa.erase(cuda);
  return request;
}

/// A few lines of macros can expand without end, and must not take the machine's memory with them.
void limitMemory() {
  constexpr rlim_t mostBytes = rlim_t{4} << 30U;
  if (rlimit limit{}; !LLVM_ADDRESS_SANITIZER_BUILD && ::getrlimit(RLIMIT_DATA, &limit) == 0) {
    limit.rlim_cur = std::min(limit.rlim_cur, mostBytes);
    ::setrlimit(RLIMIT_DATA, &limit);
  }
}

class Program {
public:
  explicit Program(llvm::ArrayRef<std::string> arguments)
      : task_(arguments[0]), factsFile_(arguments[3]), precompiled_(arguments[4]),
        flags_(arguments.drop_front(5)), run_{readRequest(task_, arguments[1], arguments[2])} {
    fs::current_path(run_.request.root);
  }

  void run() {
    // An error can hide others, as in a template that Clang then does not instantiate. So the unit
    // is parsed again after such errors have been mended.
    constexpr int mostRounds = 4;
    const bool isCuda = llvm::is_contained(flags_, "-nocudalib");
    for (int round = 1;; ++round) {
      const auto needsAnother = [&] { return round < mostRounds && run_.facts.hasNewMends(); };
      parse(isCuda ? "--cuda-device-only" : "-w");
      if (isCuda && !needsAnother() && (task_ != "facts" || run_.testsForDevice))
        parse("--cuda-host-only");
      if (!needsAnother())
        break;
      run_.facts.startOver();
      run_.listener.startOver();
      run_.device = {};
    }
    llvm::outs() << run_.listener.firstError();
  }

private:
  std::unique_ptr<clang::FrontendAction> makeAction(const std::string &precompiled) {
    if (task_ == "precompile")
      return makePrecompileAction(run_, precompiled);
    return task_ == "includes" ? makeIncludesAction(run_) : makeParseAction(run_, precompiled);
  }

  void parse(const std::string &pass) {
    std::vector<std::string> command{
        "clang", "-fsyntax-only", "-resource-dir",
        fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/musaport-clang", pass};
    llvm::append_range(command, flags_);
    const std::string precompiled = precompiled_.empty() ? "" : precompiled_ + pass;
    const auto files =
        llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), files_);
    clang::tooling::ToolInvocation invocation(command, makeAction(precompiled), files.get());
    invocation.setDiagnosticConsumer(&run_.listener);
    invocation.run();
    // After each pass, so that a crash in the second keeps what the first has found.
    std::ofstream out(factsFile_);
    out << run_.facts.text();
    for (const std::string &path : files_->sought())
      if (precompiled_.empty() || !path.starts_with(precompiled_))
        out << formatFact({SemanticFact::Kind::Sought, path});
  }

  std::string task_;
  std::string factsFile_;
  std::string precompiled_;
  llvm::ArrayRef<std::string> flags_;
  Run run_;
  llvm::IntrusiveRefCntPtr<WatchedFiles> files_ = llvm::makeIntrusiveRefCnt<WatchedFiles>(
      /*hidesCuda=*/task_ == "facts" || task_ == "precompile");
};

} // namespace
} // namespace musaport::semantic

int main(int argc, char **argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 6)
    throw std::runtime_error("this program is for musaport to run");
  musaport::semantic::limitMemory();
  musaport::semantic::Program(arguments).run();
  return 0;
} catch (const std::exception &error) {
  llvm::errs() << "musaport-clang: " << error.what() << '\n';
  return 2;
}
