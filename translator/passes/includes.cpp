#include "base/read_file.h"
#include "passes/passes.h"

namespace musaport {
namespace {

class IncludeTranslator {
public:
  IncludeTranslator(Planner &planner, const Token &token)
      : planner_(planner), resolver_(planner.context().includes), token_(token),
        include_(resolver_.read(token, planner.source())), path_(include_.path) {}

  void run() {
    const Rule *row = planner_.rules().findHeader(path_);
    const Rule *rule = row != nullptr ? row : planner_.rules().matchHeader(path_);
    if (planner_.direction().from().hasExtensionOf(path_) && row == nullptr && followRenamedFile())
      return;
    if (rule == nullptr)
      return;
    if (const auto own = resolver_.resolve(include_, planner_.entry());
        !own.empty() && !isAliasHeader(own))
      return;
    auto namesakes = resolver_.candidates(include_, planner_.entry());
    llvm::erase_if(namesakes, [&](const Entry *entry) {
      return entry == &planner_.entry() || isAliasHeader(entry->source());
    });
    if (row == nullptr && !namesakes.empty())
      return;
    if (rule->evidence.starts_with("detects-nvcc")) {
      if (!planner_.deviceBodies().empty())
        planner_.reportHazard(token_.span().begin, FindingId::UnportedInclude, path_,
                              cite(path_) + " is not among the inputs. " + rule->advice.str());
      return;
    }
    if (rule->renames() && !renameHeader(*rule, namesakes))
      return;
    planner_.reportRule(token_.span().begin, *rule, path_);
  }

private:
  void warn(FindingId id, const std::string &message) {
    planner_.report(token_.span().begin, id, Severity::Warning, path_, cite(path_) + message);
  }

  bool renameHeader(const Rule &rule, llvm::ArrayRef<const Entry *> namesakes) {
    if (!planner_.respell(token_, token_.text().front() + rule.musa.str() + token_.text().back()))
      return false;
    if (!namesakes.empty() && include_.isQuoted)
      warn(FindingId::AmbiguousInclude, " is taken for the toolkit's header; if it means " +
                                            cite(namesakes[0]->shown()) +
                                            ", give its folder with -I");
    if (!resolver_.resolve({rule.musa.str(), include_.isQuoted}, planner_.entry()).empty())
      warn(FindingId::NameCollision,
           " becomes " + cite(rule.musa) + ", which reaches a file of the project's own");
    return true;
  }

  /// For x.cu and x.cuh. False if the include names nothing of the user's.
  bool followRenamedFile() {
    if (planner_.options().keepExtensions)
      return !resolver_.candidates(include_, planner_.entry()).empty();
    const auto candidates = resolver_.candidates(include_, planner_.entry());
    const auto renamed =
        static_cast<std::size_t>(llvm::count_if(candidates, std::mem_fn(&Entry::renamed)));
    if (candidates.empty())
      return followMissingFile();
    if (renamed == candidates.size())
      changeExtension();
    else if (renamed > 0)
      warn(FindingId::AmbiguousInclude, " can mean a renamed file or one that keeps its name, so "
                                        "it stays; give its folder with -I");
    return true;
  }

  bool followMissingFile() {
    if (!resolver_.resolve(include_, planner_.entry()).empty()) {
      warn(FindingId::UnportedInclude, " is not among the inputs, so it keeps its name and its "
                                       "code; translate the folder that holds both");
      return true;
    }
    // An earlier run in place has renamed it already.
    if (!resolver_.resolve({withOtherExtension(include_.path), include_.isQuoted}, planner_.entry())
             .empty()) {
      changeExtension();
      return true;
    }
    if (llvm::StringRef(path_).starts_with("cub/") ||
        planner_.rules().matchHeader(path_) != nullptr)
      return false;
    planner_.report(token_.span().begin, FindingId::UnportedInclude, Severity::Note, path_,
                    cite(path_) + " was not found, so the include stays");
    return true;
  }

  void changeExtension() {
    if (planner_.isKept(token_.span().begin)) {
      planner_.reportAlways(
          token_.span().begin, FindingId::UnportedInclude, Severity::Warning, path_,
          cite(path_) + " is renamed, but this line is not edited; change it by hand");
      return;
    }
    std::string spelling = token_.text().str();
    spelling[spelling.rfind('.') + 1] = planner_.direction().to().extension[1];
    planner_.respell(token_, spelling);
  }

  Planner &planner_;
  const IncludeResolver &resolver_;
  const Token &token_;
  Include include_;
  std::string path_;
};

} // namespace

std::vector<const Entry *> includedSources(const Planner &planner, const Directive &directive) {
  const Cursor header(directive.tokens, 0);
  if (!directive.isInclude() || header->kind() != TokenKind::HeaderName)
    return {};
  const IncludeResolver &resolver = planner.context().includes;
  auto entries = resolver.nearest(resolver.read(*header, planner.source()), planner.entry());
  llvm::erase_if(entries, [](const Entry *entry) { return !entry->isCode(); });
  return entries;
}

void translateIncludes(Planner &planner) {
  for (const Directive &directive : planner.file().directives) {
    for (const Token &token : directive.tokens)
      if (token.kind() == TokenKind::HeaderName)
        IncludeTranslator(planner, token).run();
    if (const Cursor first(directive.tokens, 0); directive.isInclude() && first->isIdentifier())
      planner.report(
          first->span().begin, FindingId::UnportedInclude, Severity::Note, first->text(),
          "the macro " + cite(first->text()) +
              " names this header; change it by hand if it is the toolkit's or is renamed");
  }
}

} // namespace musaport
