#include "devtools/public_names.h"

#include "base/tree.h"
#include "base/user_error.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

bool isInternal(llvm::StringRef name) {
  return name.starts_with("___") || name.contains("::_") ||
         (name.starts_with("_") &&
          (name.contains_insensitive("_internal") || name.ends_with("_impl")));
}

class NameCollector {
public:
  NameCollector(const fs::path &includeFolder, clang::ASTUnit &unit, std::set<PublicName> &names)
      : includeFolder_(includeFolder), unit_(unit), names_(names) {}

  void collect() {
    collectMembers(*unit_.getASTContext().getTranslationUnitDecl(), "");
    const clang::Preprocessor &preprocessor = unit_.getPreprocessor();
    for (const auto &[identifier, state] : preprocessor.macros())
      if (const clang::MacroInfo *macro = preprocessor.getMacroInfo(identifier))
        add(macro->getDefinitionLoc(), kindOf(*macro), identifier->getName().str());
  }

private:
  static const char *kindOf(const clang::NamedDecl &decl) {
    if (llvm::isa<clang::FunctionDecl, clang::FunctionTemplateDecl>(decl))
      return "function";
    if (llvm::isa<clang::ValueDecl, clang::VarTemplateDecl>(decl))
      return "constant";
    if (llvm::isa<clang::NamespaceDecl, clang::NamespaceAliasDecl>(decl))
      return "namespace";
    return "type";
  }

  /// `#define cublasSgemm cublasSgemm_v2` is a function to its users.
  const char *kindOf(const clang::MacroInfo &macro) const {
    if (macro.isFunctionLike() || macro.tokens().empty())
      return "macro";
    for (const clang::Token &token : macro.tokens()) {
      if (token.isNot(clang::tok::identifier))
        continue;
      const auto found =
          unit_.getASTContext().getTranslationUnitDecl()->lookup(token.getIdentifierInfo());
      if (!found.empty() &&
          (macro.tokens().size() == 1 || found.front()->isFunctionOrFunctionTemplate()))
        return kindOf(*found.front());
    }
    return "macro";
  }

  void collectMembers(const clang::DeclContext &context, const std::string &scope) {
    for (const clang::Decl *decl : context.decls()) {
      const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(decl);
      const auto *enumeration = llvm::dyn_cast<clang::EnumDecl>(decl);
      const auto *named = llvm::dyn_cast<clang::NamedDecl>(decl);
      const bool isTransparent =
          llvm::isa<clang::LinkageSpecDecl>(decl) ||
          (space != nullptr && (space->isInline() || space->isAnonymousNamespace())) ||
          (enumeration != nullptr && !enumeration->isScoped());
      if (isTransparent)
        collectMembers(*llvm::cast<clang::DeclContext>(decl), scope);
      else if (space != nullptr && scope.empty())
        collectMembers(*space, space->getName().str() + "::");
      if (named != nullptr && named->getIdentifier() != nullptr &&
          decl->getDeclContext()->getRedeclContext()->Equals(context.getRedeclContext()) &&
          (space == nullptr || !space->isInline()))
        add(decl->getLocation(), kindOf(*named), scope + named->getName().str());
    }
  }

  void add(clang::SourceLocation location, const char *kind, const std::string &name) {
    const clang::SourceManager &sources = unit_.getSourceManager();
    const fs::path file =
        fs::path(sources.getFilename(sources.getExpansionLoc(location)).str()).lexically_normal();
    if (isWithin(file, includeFolder_) && !isInternal(name))
      names_.insert({file.lexically_relative(includeFolder_), kind, name});
  }

  const fs::path &includeFolder_;
  clang::ASTUnit &unit_;
  std::set<PublicName> &names_;
};

} // namespace

std::set<PublicName> listPublicNames(const fs::path &includeFolder, const std::string &header) {
  const fs::path folder = fs::weakly_canonical(includeFolder);
  if (!fs::exists(folder / header) && !fs::exists(folder / "cccl" / header))
    throw UserError(folder / header, "no such header");

  // Plain C++ with nvcc's macros: Clang's CUDA mode would swap in its own math headers.
  const std::vector<std::string> hostPass{"-xc++",
                                          "-std=c++17",
                                          "-w",
                                          "-ferror-limit=0",
                                          "-resource-dir",
                                          MUSAPORT_CLANG_RESOURCE_DIR,
                                          "-I" + folder.string(),
                                          "-I" + (folder / "cccl").string()};
  std::vector<std::string> devicePass = hostPass;
  devicePass.insert(devicePass.end(),
                    {"-D__CUDACC__", "-D__CUDA_ARCH__=1000", "-D__CUDA_ARCH_LIST__=1000",
                     "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0", "-D__CUDACC_RDC__"});
  const std::string code =
      "#include <cuda_runtime.h>\n#include <cuda.h>\n#include <" + header + ">\n";

  std::set<PublicName> names;
  for (const auto &arguments : {hostPass, devicePass}) {
    clang::IgnoringDiagConsumer quiet;
    const auto unit = clang::tooling::buildASTFromCodeWithArgs(
        code, arguments, "names.cpp", "list-cuda-names",
        std::make_shared<clang::PCHContainerOperations>(),
        clang::tooling::getClangStripDependencyFileAdjuster(), {}, &quiet);
    if (!unit)
      throw UserError(folder / header, "Clang could not read it");
    NameCollector(folder, *unit, names).collect();
  }
  return names;
}

} // namespace musaport
