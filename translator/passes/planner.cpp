#include "passes/planner.h"

#include "base/suppression.h"
#include "passes/support_headers.h"
#include "rules/families.h"

namespace musaport {
namespace {

std::string describeUnlisted(const Rule &rule) {
  const std::string subject = rule.renames()
                                  ? cite(rule.cuda) + " becomes " + cite(rule.musa) + ", which"
                                  : cite(rule.cuda);
  if (!rule.evidence.starts_with("not-in-math-reference"))
    return subject + " is not known to exist in MUSA";
  return subject + " is not in the MUSA Math API Reference";
}

/// The edit that turns a token into `spelling`. Line splices keep their places.
Edit editFor(const Token &token, llvm::StringRef spelling, llvm::StringRef view) {
  const llvm::StringRef written = view.slice(token.span().begin, token.span().end);
  if (written.size() == token.text().size()) {
    // Only the part that differs, because a path may hold masked characters.
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(written, spelling).in1 - written.begin());
    return {{token.span().begin + same, token.span().end}, spelling.drop_front(same).str()};
  }
  std::string text;
  std::size_t used = 0;
  for (const char c : written) {
    const bool isSpelling = used < token.text().size() && c == token.text()[used];
    if (!isSpelling)
      text += c;
    else if (++used == token.text().size())
      text += spelling.substr(used - 1);
    else
      text += spelling.substr(used - 1, 1);
  }
  return {token.span(), text};
}

/// The text from `offset` to the end of its statement or directive, without what a formatter
/// changes: white space, comments, and the places where a string is split.
std::string restOfStatement(const ScannedFile &file, std::size_t offset) {
  constexpr std::size_t longest = 200;
  const auto directive = std::ranges::upper_bound(
      file.directives, offset, {}, [](const Directive &each) { return each.span.end; });
  const bool isInDirective = directive != file.directives.end() && directive->span.contains(offset);
  const llvm::ArrayRef<Token> run = isInDirective ? directive->tokens : file.code;
  std::string text;
  for (const auto *at = std::ranges::upper_bound(
           run, offset, {}, [](const Token &token) { return token.span().end; });
       at != run.end() && !at->isOneOf({";", "{", "}"}) && text.size() < longest; ++at)
    llvm::copy_if(at->text().take_front(4 * longest), std::back_inserter(text),
                  [](char c) { return c > ' ' && c != '"'; });
  return text.substr(0, longest);
}

const guards::FileGuards &guardsOf(const TreeContext &context, const Entry &entry) {
  static const guards::FileGuards none;
  const auto found = context.facts.guards.find(context.tree.indexOf(entry));
  return found != context.facts.guards.end() ? found->second : none;
}

} // namespace

Planner::Planner(const TreeContext &context, const Entry &entry, const SourceText &source)
    : context_(context), entry_(entry), source_(source), file_(scan(source)),
      excluded_(findExcludedLines(source, file_.comments)),
      aliases_(findAliasDefinitions(file_, context.rules)),
      deviceBodies_(mayMention({"__device__", "__global__"}) ? findDeviceBodies(file_)
                                                             : std::vector<Span>()),
      guards_(guardsOf(context, entry)) {
  if (excluded_.unclosed)
    plan_.findings.push_back(unclosedMarkerAt(source.positionOf(*excluded_.unclosed)));
}

const FileSemantics &Planner::semantics() const {
  static const FileSemantics none;
  return context_.facts.semantics ? context_.facts.semantics->of(entry_) : none;
}

const std::vector<Function> &Planner::functions() const {
  if (!functions_)
    functions_ = findFunctions(file_);
  return *functions_;
}

bool Planner::mayMention(std::initializer_list<llvm::StringRef> names) const {
  const NameSet known = context_.summaryOf(entry_).names();
  return llvm::any_of(names, [&](llvm::StringRef name) { return known.mayHave(name); });
}

bool Planner::isKept(std::size_t offset) const {
  return entry_.kind == EntryKind::Native || findSpan(excluded_.spans, offset) != nullptr ||
         findSpan(aliases_, offset) != nullptr;
}

void Planner::settle(Edit edit) {
  if (isSettled(edit.span))
    return;
  settled_.emplace(edit.span.begin, edit.span.end);
  if (source_.view().slice(edit.span.begin, edit.span.end) != edit.text)
    respellings_.emplace(edit.span.begin, std::move(edit));
}

bool Planner::isSettled(Span span) const {
  const auto after = settled_.lower_bound(span.end);
  return after != settled_.begin() && std::prev(after)->second > span.begin;
}

bool Planner::respell(const Token &token, llvm::StringRef spelling) {
  if (isSettled(token.span()))
    return false;
  if (isKept(token.span().begin)) {
    const llvm::StringRef name = token.text().trim("<>\"");
    report(token.span().begin, FindingId::KeptName, Severity::Warning, name,
           cite(name) + " stays, because existing " + direction().to().name.str() +
               " files are not edited");
    return false;
  }
  respellings_.emplace_hint(respellings_.end(), token.span().begin,
                            editFor(token, spelling, source_.view()));
  ++(token.kind() == TokenKind::HeaderName ? plan_.includesChanged : plan_.namesChanged);
  return true;
}

std::vector<Edit> Planner::takeRespellings(Span span) {
  std::vector<Edit> taken;
  for (auto at = respellings_.lower_bound(span.begin);
       at != respellings_.end() && at->first < span.end; at = respellings_.erase(at))
    taken.push_back(std::move(at->second));
  return taken;
}

void Planner::reportHazard(std::size_t offset, FindingId id, llvm::StringRef name,
                           std::string message, Severity severity) {
  if (!vendorBranches_)
    vendorBranches_ = findVendorBranches(file_);
  if (findSpan(aliases_, offset) == nullptr && findSpan(*vendorBranches_, offset) == nullptr &&
      findSpan(guards_.unreached, offset) == nullptr &&
      (!isInDeviceBody(offset) || findSpan(guards_.offDevice, offset) == nullptr))
    report(offset, id, severity, name, std::move(message));
}

void Planner::report(std::size_t offset, FindingId id, Severity severity, llvm::StringRef name,
                     std::string message) {
  if (findSpan(excluded_.spans, offset) != nullptr || isSettled({offset, offset + 1}))
    return;
  // The host pass reads a device function's names, but does not assemble its PTX.
  const bool isAboutPtx = id == FindingId::InlinePtx || id == FindingId::Precision;
  if (severity != Severity::Note &&
      (isAboutPtx || id == FindingId::UnsupportedApi || id == FindingId::UnlistedApi ||
       id == FindingId::UnlistedOverload || id == FindingId::FrameworkApi) &&
      findSpan(isAboutPtx ? guards_.offDevice : guards_.unreached, offset) != nullptr) {
    severity = Severity::Note;
    message = "in a branch that " + options().target.name.str() + " does not get: " + message;
  }
  if (findSpan(aliases_, offset) != nullptr)
    reportAlways(offset, FindingId::KeptName, Severity::Note, name,
                 cite(name) + " stays, as part of the project's own alias definition");
  else
    reportAlways(offset, id, severity, name, std::move(message));
}

void Planner::reportAlways(std::size_t offset, FindingId id, Severity severity,
                           llvm::StringRef name, std::string message) {
  plan_.findings.push_back({id, severity, source_.positionOf(offset), name.str(),
                            std::move(message),
                            options().assesses ? restOfStatement(file_, offset) : ""});
}

Severity Planner::severityOfFramework(std::size_t offset) {
  if (!backEndChoices_)
    backEndChoices_ = findBackEndChoices(file_);
  return findSpan(*backEndChoices_, offset) != nullptr ? Severity::Warning : Severity::Error;
}

void Planner::reportRule(std::size_t offset, const Rule &rule, llvm::StringRef name) {
  const bool advises =
      !rule.advice.empty() && (rule.conditions.empty() || rule.hasCondition(options().target.name));
  const auto add = [&](FindingId id, Severity severity, const std::string &message) {
    report(offset, id, severity, name, advises ? message + ". " + rule.advice.str() : message);
  };
  if (options().aliases && rule.renames())
    (rule.isAboutHeaders() ? plan_.aliases.headers : plan_.aliases.names).insert(rule.cuda.str());
  if (options().assesses && (!rule.isPattern() || rule.status == Status::Unsupported) &&
      !isKept(offset))
    plan_.uses.add(familyOf(rule), numberFormatOf(rule), rule.status);
  if (rule.kind == RuleKind::Framework)
    add(FindingId::FrameworkApi, severityOfFramework(offset), cite(name) + " is not translated");
  else if (rule.status == Status::Unsupported)
    add(FindingId::UnsupportedApi, Severity::Error, cite(name) + " does not port");
  else if (rule.isPattern())
    add(FindingId::UnknownName, Severity::Warning,
        cite(name) + " looks like " + direction().from().name.str() +
            "'s, but has no rule and is not declared in this tree; it stays");
  else if (rule.status == Status::Unlisted)
    add(FindingId::UnlistedApi, Severity::Warning,
        describeUnlisted(rule) +
            (!options().polyfills && findPolyfill(rule) ? "; --polyfill replaces it" : ""));
  else if (advises)
    add(FindingId::ApiDifference, Severity::Warning, cite(name) + " becomes " + cite(rule.musa));
  else if (rule.status == Status::Mapped)
    add(FindingId::MappedApi, Severity::Note,
        cite(name) + " becomes " + cite(rule.musa) + ", which is known only from a rename table");
}

FilePlan Planner::finish() && {
  const auto sortStably = [](auto &items, auto keyOf) {
    if (!std::ranges::is_sorted(items, {}, keyOf))
      std::ranges::stable_sort(items, {}, keyOf);
  };
  plan_.edits = std::move(insertions_);
  plan_.edits.reserve(plan_.edits.size() + respellings_.size());
  for (auto &[offset, edit] : respellings_)
    plan_.edits.push_back(std::move(edit));
  sortStably(plan_.edits,
             [](const Edit &edit) { return std::pair(edit.span.begin, edit.span.end); });
  const auto key = [](const Finding &finding) {
    return std::tie(finding.position, finding.id, finding.name);
  };
  sortStably(plan_.findings, key);
  plan_.findings.erase(std::ranges::unique(plan_.findings, {}, key).begin(), plan_.findings.end());
  applySuppressionComments(source_, file_.comments, plan_);
  return std::move(plan_);
}

} // namespace musaport
