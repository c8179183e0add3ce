// Host code that asks for the compute capability must get that of the port's card, since it picks
// kernels and launch shapes to fit their guards. Tokens do not show an object's type, so
// `x.major` becomes `MUSAPORT_CARD(x).major`, and the compiler settles whether x is a device's.

#include "rewrite/rewrites.h"
#include "rules/card_queries.h"
#include "rules/guard_macros.h"
#include "rules/questions.h"
#include "syntax/expressions.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

/// The branches that only a build for MUSA or for another vendor takes, so that their authors meant
/// those numbers. Sorted and apart.
std::vector<Span> findOthersBranches(const FileView &file) {
  const auto isOthers = [&](const Token &token) {
    return isMusaMacro(token.text()) || isOtherVendorsMacro(file.rules(), token.text());
  };
  std::vector<Span> spans;
  for (const Conditionals::Conditional &conditional : file.syntax().conditionals().all()) {
    bool isRestOthers = false;
    for (const auto &[opener, body] : conditional.branches) {
      const auto has = [&, tokens = opener->tokens](llvm::StringRef word) {
        return llvm::any_of(tokens, [&](const Token &token) { return token.is(word); });
      };
      const auto isOthersOrNoName = [&](const Token &token) {
        return !token.isIdentifier() || token.is("defined") || isOthers(token);
      };
      const bool namesOthers = llvm::any_of(opener->tokens, isOthers);
      const bool namesOnlyOthers = namesOthers && llvm::all_of(opener->tokens, isOthersOrNoName);
      const bool isNegated = opener->name.ends_with("ndef") || has("!");
      if (isRestOthers || (!isNegated && (namesOnlyOthers || (namesOthers && !has("||")))))
        spans.push_back(body);
      isRestOthers |= isNegated && namesOnlyOthers;
    }
  }
  return sortedApart(std::move(spans));
}

/// With the cursor on `&`: whether it takes an address. After `(m)`, which may be a cast or an
/// operand, it counts as an operator, since a wrong guess then stops the build and a value stays
/// right.
bool takesAddress(const Cursor &at) {
  if (at[-1].is(")"))
    return at[-2].isOneOf({"*", "long", "int"}) || at[-2].text().ends_with("_t");
  const llvm::StringRef before = at[-1].text();
  const bool followsOperand =
      at[-1].isIdentifier() || at[-1].isOneOf({"]", "}", ">", "++", "--"}) ||
      before.ends_with("'") || (!before.empty() && llvm::isDigit(before.front()));
  return at[-1].is("return") || !followsOperand;
}

/// Whether the member is assigned to, called, or has its address taken.
bool isNoRead(const Cursor &member, std::ptrdiff_t start) {
  Cursor before = member;
  before.advance(start - 1);
  return member[1].isOneOf({"=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<=", ">>=", "++",
                            "--", "(", "##", ".", "->", "["}) ||
         member[start - 1].isOneOf({"++", "--", "#"}) ||
         (member[start - 1].is("&") && takesAddress(before));
}

class CapabilityRewriter {
public:
  CapabilityRewriter(const FileView &file, Draft &draft)
      : file_(file), draft_(draft), facts_(file.facts().capability),
        index_(static_cast<unsigned>(file.index())), others_(findOthersBranches(file)) {}

  void run() {
    file_.tokens().forEachName(
        [&](const Token &token) {
          return token.isOneOf({"major", "minor", "ptxVersion", "binaryVersion"}) ||
                 (token.startsWithOneOf({"cud", "cuD", "cuF", "cuK"}) &&
                  facts_.queries.contains(token.text()));
        },
        [&](const Cursor &at, const Directive *directive) {
          const std::size_t offset = at->span().begin;
          if (findSpan(others_, offset) != nullptr || file_.isKept(offset))
            return;
          if (at->text().starts_with("cu"))
            wrapQuery(at, directive);
          else if (at.isMemberAccess() && !facts_.forMusa.test(index_))
            wrapMember(at);
        });
  }

private:
  /// Whether the file shows that the name is a variable of a class that it defines itself.
  [[nodiscard]] bool isOfOwnClass(const Token &object) const {
    const auto &declarations = file_.syntax().declarations();
    const llvm::ArrayRef<Token> code = file_.tokens().code;
    const auto isOwn = [&](const Declaration &declaration) {
      const Cursor at(code, *declaration.name);
      const llvm::StringRef type = at[at[-1].isOneOf({"*", "&"}) ? -2 : -1].text();
      return llvm::any_of(declarations, [&](const Declaration &each) {
        return isInCode(each) && each.name->is(type) && Cursor(code, *each.name)[1].is("{");
      });
    };
    const auto meant = llvm::make_filter_range(
        declarations, [&](const Declaration &each) { return each.name->is(object.text()); });
    return !meant.empty() && llvm::all_of(meant, [&](const Declaration &each) {
      return isInCode(each) && isOwn(each);
    });
  }

  [[nodiscard]] bool isInCode(const Declaration &declaration) const {
    const llvm::ArrayRef<Token> code = file_.tokens().code;
    return !std::less()(declaration.name, code.begin()) &&
           std::less()(declaration.name, code.end());
  }

  void wrapMember(const Cursor &at) {
    const std::optional<std::ptrdiff_t> start = startOfObject(at);
    if (!start || isNoRead(at, *start) || at[-2].is("this") ||
        at[*start].isOneOf({deviceCardMacro, kernelCardMacro}))
      return;
    const bool isOfDevice = at->isOneOf({"major", "minor"});
    // Properties can also come from a header outside the tree.
    const bool seemsProperties =
        isOfDevice &&
        llvm::any_of(at.run().slice(at.index() + *start, -*start),
                     [](const Token &token) { return token.text().contains_insensitive("prop"); });
    if (!facts_.nearProperties.test(index_) && !seemsProperties)
      return;
    if (at[-2].isIdentifier()) {
      const auto [known, isNew] = ownObjects_.try_emplace(at[-2].text());
      if (isNew)
        known->second = isOfOwnClass(at[-2]);
      if (known->second)
        return;
    }
    const std::size_t objectStart = at[*start].span().begin;
    if (file_.options().aliases)
      return reportUnwrapped(at, "an alias header cannot change this read");
    // A reference keeps the card alive only if it is bound to a member of it with `.`.
    const bool dereferences =
        at[-1].is("->") && at[*start - 1].is("=") && at[*start - 3].isOneOf({"&", "&&"});
    if (!draft_.edits.replace(at[-1].span(), dereferences ? "))." : ")" + at[-1].text().str()))
      return reportUnwrapped(at, "this text is not edited");
    draft_.edits.insert(objectStart, (isOfDevice ? deviceCardMacro : kernelCardMacro).str() +
                                         (dereferences ? "((*" : "("));
    noteWrapped(at, objectStart);
  }

  void wrapQuery(const Cursor &at, const Directive *directive) {
    const WrappedCall &query = *llvm::find_if(
        capabilityQueries(), [&](const WrappedCall &each) { return at->is(each.cuda); });
    const bool isCall = at[1].is("(");
    if (isCall && !query.attributes[0].empty()) {
      const std::size_t first = expressionFrom(Cursor(at.run(), at.index() + 2)).size();
      const auto attribute = expressionFrom(Cursor(at.run(), at.index() + first + 3));
      if (!attribute.empty() && file_.rules().findName(attribute.back().text()) != nullptr &&
          llvm::none_of(attribute, [&](const Token &token) {
            return token.is("?") || llvm::is_contained(query.attributes, token.text());
          }))
        return;
    }
    const bool isAlias = directive != nullptr && directive->name == "define" && at.index() == 1 &&
                         directive->tokens.size() == 2;
    if (!isCall && !isAlias && (facts_.nearOwnQuery.test(index_) || directive != nullptr))
      return;
    if (file_.options().aliases)
      return reportUnwrapped(at, "an alias header cannot change this call");
    if (facts_.nearOwnQuery.test(index_) || at.isMemberAccess() || at.isQualified() ||
        (!isCall && !isAlias) || at[-1].is("##"))
      return reportUnwrapped(at, "this is no plain call of the toolkit's function");
    if (!respell(file_, draft_, *at, query.wrapper))
      return;
    --draft_.changes.names;
    if (at[-1].is("::"))
      draft_.edits.replace(at[-1].span(), "");
    if (const Rule *rule = file_.rules().findName(query.cuda))
      reportRule(file_, draft_, at->span().begin, *rule, query.cuda);
    noteWrapped(at, at->span().begin);
  }

  void noteWrapped(const Cursor &at, std::size_t start) {
    draft_.needs.push_back({"card.h", start});
    draft_.changes.rewrites.emplace(rewrites::guards);
    ++draft_.changes.guards;
    report(at, Severity::Note,
           "under MUSA, the compute capability reads " + card_.capability() + " here, as on " +
               card_.name());
  }

  void reportUnwrapped(const Cursor &at, const std::string &why) {
    report(at, Severity::Warning,
           "this can give MUSA's own compute capability, since " + why + ". Device code runs as " +
               card_.name() + ", so make it give " + card_.capability());
  }

  /// Once for each line, since `major` mostly comes with `minor`.
  void report(const Cursor &at, Severity severity, std::string message) {
    const std::pair line(file_.source().lineAt(at->span().begin).begin, severity);
    if (std::exchange(lastReported_, line) != line)
      draft_.findings.reportHazard(at->span().begin, FindingId::CapabilityTest, at->text(),
                                   std::move(message), severity);
  }

  const FileView &file_;
  Draft &draft_;
  const CapabilityFacts &facts_;
  unsigned index_;
  std::vector<Span> others_;
  llvm::StringMap<bool> ownObjects_;
  Card card_ = file_.facts().portedAs.card;
  std::pair<std::size_t, Severity> lastReported_{SIZE_MAX, Severity::Note};
};

} // namespace

bool mayReadCapability(const FileSummary &file) {
  static const SoughtNames names = [] {
    SoughtNames sought;
    for (const char *member : {"major", "minor", "ptxVersion", "binaryVersion"})
      sought.insert(member);
    for (const WrappedCall &query : capabilityQueries())
      sought.insert(query.cuda);
    return sought;
  }();
  return names.mayBeIn(file.names());
}

void showCardToHost(const FileView &file, Draft &draft) {
  if (mayReadCapability(file.summary()) && file.rules().findName("cudaDeviceProp") != nullptr)
    CapabilityRewriter(file, draft).run();
}

} // namespace musaport
