#include "base/read_file.h"
#include "rewrite/rewrites.h"
#include "rules/questions.h"

namespace musaport {
namespace {

class IncludeTranslator {
public:
  IncludeTranslator(const FileView &file, Draft &draft, const Token &token)
      : file_(file), draft_(draft), resolver_(file.facts().includes), token_(token),
        include_(resolver_.read(token, file.source())), path_(include_.path) {}

  void run() {
    if (reachCarriedCutlass())
      return;
    const Rule *row = file_.rules().findHeader(path_);
    const Rule *rule = row != nullptr ? row : file_.rules().matchHeader(path_);
    if (file_.direction().from().hasExtensionOf(path_) && row == nullptr && followRenamedFile())
      return;
    if (rule == nullptr)
      return;
    if (const auto own = resolver_.resolve(include_, file_.entry());
        !own.empty() && !isAliasHeader(own) && !isVendored(own))
      return;
    auto namesakes = resolver_.candidates(include_, file_.entry()).files.vec();
    llvm::erase_if(namesakes, [&](const Entry *entry) {
      return entry == &file_.entry() || entry->isUnportedCutlass() ||
             isAliasHeader(entry->source());
    });
    if (row == nullptr && !namesakes.empty())
      return;
    if (rule->evidence.starts_with("detects-nvcc")) {
      if (!file_.syntax().deviceBodies().empty())
        draft_.findings.reportHazard(token_.span().begin, FindingId::UnportedInclude, path_,
                                     cite(path_) + " is not among the inputs. " +
                                         rule->advice.str());
      return;
    }
    if (rule->renames() && !renameHeader(*rule, namesakes))
      return;
    reportRule(file_, draft_, token_.span().begin, *rule, path_);
  }

private:
  /// The build still has the original copy on its include path, so a path from the file must lead
  /// to the ported one.
  bool reachCarriedCutlass() {
    if (!path_.starts_with("cutlass/") && !path_.starts_with("cute/"))
      return false;
    const Entry *carried =
        file_.tree().find(file_.tree().root() / carriedCutlassFolderName.data() / path_);
    if (carried == nullptr || !carried->isCarried())
      return false;
    const auto way = carried->source().lexically_relative(file_.entry().source().parent_path());
    respell(file_, draft_, token_, '"' + way.native() + '"');
    return true;
  }

  [[nodiscard]] bool isVendored(const std::string &path) const {
    const Entry *entry = file_.tree().find(path);
    return entry != nullptr ? entry->isUnportedCutlass()
                            : path_.starts_with("cutlass/") || path_.starts_with("cute/");
  }

  void warn(FindingId id, const std::string &message) {
    draft_.findings.report(token_.span().begin, id, Severity::Warning, path_,
                           cite(path_) + message);
  }

  bool renameHeader(const Rule &rule, llvm::ArrayRef<const Entry *> namesakes) {
    if (!respell(file_, draft_, token_,
                 token_.text().front() + rule.musa.str() + token_.text().back()))
      return false;
    if (!namesakes.empty() && include_.isQuoted)
      warn(FindingId::AmbiguousInclude, " is taken for the toolkit's header; if it means " +
                                            cite(namesakes[0]->shown()) +
                                            ", give its folder with -I");
    if (!resolver_.resolve({rule.musa.str(), include_.isQuoted}, file_.entry()).empty())
      warn(FindingId::NameCollision,
           " becomes " + cite(rule.musa) + ", which reaches a file of the project's own");
    return true;
  }

  /// Renames an included x.cu or x.cuh. False if the include names nothing of the user's.
  bool followRenamedFile() {
    const Candidates candidates = resolver_.candidates(include_, file_.entry());
    if (file_.options().keepExtensions)
      return !candidates.files.empty();
    if (candidates.files.empty())
      return followMissingFile();
    if (candidates.areAllRenamed())
      changeExtension();
    else if (candidates.renamed > 0)
      warn(FindingId::AmbiguousInclude, " can mean a renamed file or one that keeps its name, so "
                                        "it stays; give its folder with -I");
    return true;
  }

  bool followMissingFile() {
    if (!resolver_.resolve(include_, file_.entry()).empty()) {
      warn(FindingId::UnportedInclude, " is not among the inputs, so it keeps its name and its "
                                       "code; translate the folder that holds both");
      return true;
    }
    // An earlier run in place has renamed it already.
    if (!resolver_.resolve({withOtherExtension(include_.path), include_.isQuoted}, file_.entry())
             .empty()) {
      changeExtension();
      return true;
    }
    if (llvm::StringRef(path_).starts_with("cub/") ||
        isInFrameworkFolder(file_.rules(), "<" + path_) ||
        file_.rules().matchHeader(path_) != nullptr)
      return false;
    draft_.findings.report(token_.span().begin, FindingId::UnportedInclude, Severity::Note, path_,
                           cite(path_) + " was not found, so the include stays");
    return true;
  }

  void changeExtension() {
    if (file_.isKept(token_.span().begin)) {
      draft_.findings.reportAlways(
          token_.span().begin, FindingId::UnportedInclude, Severity::Warning, path_,
          cite(path_) + " is renamed, but this line is not edited; change it by hand");
      return;
    }
    std::string spelling = token_.text().str();
    spelling[spelling.rfind('.') + 1] = file_.direction().to().extension[1];
    respell(file_, draft_, token_, spelling);
  }

  const FileView &file_;
  Draft &draft_;
  const IncludeResolver &resolver_;
  const Token &token_;
  Include include_;
  std::string path_;
};

} // namespace

void translateHeaderName(const FileView &file, Draft &draft, const Token &name) {
  IncludeTranslator(file, draft, name).run();
}

void translateIncludes(const FileView &file, Draft &draft) {
  for (const Directive &directive : file.tokens().directives)
    for (const Token &token : directive.tokens)
      if (token.kind() == TokenKind::HeaderName)
        translateHeaderName(file, draft, token);
}

} // namespace musaport
