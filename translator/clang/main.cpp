// musaport-clang [--declarations] ROOT NAMES FACTS CLANG-ARGUMENT...
// NAMES has a line "cuda musa" for each rule. The facts about files below ROOT go to the file
// FACTS, and the first error to standard output.

#include "base/read_file.h"
#include "clang/collector.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PPConditionalDirectiveRecord.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"

#include <fstream>

namespace musaport::semantic {
namespace {

/// One run, over one or two passes.
struct Run {
  Request request;
  std::set<std::string> lines;
  Listener listener;
};

class Consumer : public clang::ASTConsumer {
public:
  Consumer(Run &run, clang::CompilerInstance &compiler) : run_(run), compiler_(compiler) {}

  void Initialize(clang::ASTContext &context) override {
    auto conditionals =
        std::make_unique<clang::PPConditionalDirectiveRecord>(context.getSourceManager());
    collector_ = std::make_unique<Collector>(run_.request, context, compiler_.getPreprocessor(),
                                             *conditionals, run_.listener, run_.lines);
    compiler_.getPreprocessor().addPPCallbacks(std::move(conditionals));
  }
  bool shouldSkipFunctionBody(clang::Decl *decl) override {
    return run_.request.listsDeclarations || !collector_->isUsers(*decl);
  }

  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (run_.request.listsDeclarations) {
      collectDeclarations(*collector_);
      return;
    }
    for (const auto collect : {collectCalls, collectNames, collectEnumValues, collectSharedMemory,
                               collectWarpSizeFlow, collectMccErrors})
      collect(*collector_);
    addMacroClashes(context);
    for (const clang::FileID file : collector_->usersFiles())
      collector_->addOver(SemanticFact::Kind::Parsed, file, "");
  }

private:
  /// `#define musaFree cudaFree` is an alias, which the port keeps working.
  void addMacroClashes(clang::ASTContext &context) {
    const clang::Preprocessor &preprocessor = compiler_.getPreprocessor();
    for (const auto &[name, state] : preprocessor.macros()) {
      const clang::MacroInfo *macro = preprocessor.getMacroInfo(name);
      const std::string twin = run_.request.cudaByMusa.lookup(name->getName());
      if (macro == nullptr || twin.empty() ||
          llvm::any_of(macro->tokens(), [&](const clang::Token &token) {
            return preprocessor.getSpelling(token) == twin;
          }))
        continue;
      if (preprocessor.getMacroInfo(&context.Idents.get(twin)) != nullptr ||
          !context.getTranslationUnitDecl()->lookup(&context.Idents.get(twin)).empty())
        collector_->add(SemanticFact::Kind::Clash, macro->getDefinitionLoc(), name->getName(),
                        twin);
    }
  }

  Run &run_;
  clang::CompilerInstance &compiler_;
  std::unique_ptr<Collector> collector_;
};

class Action : public clang::ASTFrontendAction {
public:
  explicit Action(Run &run) : run_(run) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    // A missing header is then an error like any other, after which templates are still
    // instantiated.
    compiler.getDiagnostics().setFatalsAsError(true);
    // The record has the branches that the preprocessor skips, which another build may take.
    compiler.getPreprocessor().createPreprocessingRecord();
    run_.listener.startPass(compiler.getDiagnostics());
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<Consumer>(run_, compiler);
  }

private:
  Run &run_;
};

int analyse(std::vector<std::string> arguments) {
  Run run;
  run.request.listsDeclarations = arguments.at(0) == "--declarations";
  if (run.request.listsDeclarations)
    arguments.erase(arguments.begin());
  run.request.root = (std::filesystem::path(arguments.at(0)) / "").native();
  const std::string names = readFile(arguments.at(1));
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(names).rtrim('\n'), '\n')) {
    const auto [cuda, musa] = line.split(' ');
    run.request.musaByCuda[cuda] = musa;
    if (!musa.empty())
      run.request.cudaByMusa.try_emplace(musa, cuda);
  }
  // `nv_half` becomes `__half`, which is no new name.
  for (const auto &[cuda, musa] : run.request.musaByCuda)
    run.request.cudaByMusa.erase(cuda);

  const bool isCuda = llvm::is_contained(arguments, "-nocudalib");
  for (const char *pass :
       isCuda ? std::vector{"--cuda-device-only", "--cuda-host-only"} : std::vector{"-w"}) {
    std::vector<std::string> command{
        "clang", "-fsyntax-only", "-resource-dir",
        std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() /
            "lib/musaport-clang",
        pass};
    command.insert(command.end(), arguments.begin() + 3, arguments.end());
    const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions());
    clang::tooling::ToolInvocation invocation(command, std::make_unique<Action>(run), files.get());
    invocation.setDiagnosticConsumer(&run.listener);
    invocation.run();
    // After each pass, so that a crash in the second keeps what the first has found.
    std::ofstream(arguments.at(2)) << llvm::join(run.lines, "");
  }
  llvm::outs() << run.listener.firstError();
  return 0;
}

} // namespace
} // namespace musaport::semantic

int main(int argc, char **argv) try {
  return musaport::semantic::analyse({argv + 1, argv + argc});
} catch (const std::exception &error) {
  llvm::errs() << "musaport-clang: " << error.what() << '\n';
  return 2;
}
