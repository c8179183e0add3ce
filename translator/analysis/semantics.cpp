#include "analysis/semantics.h"

#include "base/embedded_files.h"
#include "base/read_file.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace musaport {
namespace {

using Kind = SemanticFact::Kind;

auto placeOf(const SemanticFact &fact) {
  return std::pair(fact.kind, fact.span.begin);
}

/// The parameters of class type of each listed overload, as "a, b".
llvm::StringMap<std::set<std::string>> readOverloads() {
  const auto isClass = [](llvm::StringRef type) {
    return (llvm::isDigit(type.back()) || type.starts_with("__half") ||
            type.starts_with("__mt_bfloat16")) &&
           type != "__float128";
  };
  llvm::StringMap<std::set<std::string>> overloads;
  for (const llvm::StringRef line : llvm::split(musaSignatures().front().text, '\n')) {
    const auto fields = llvm::to_vector(llvm::split(line, '\t'));
    if (fields.size() < 4)
      continue;
    std::vector<llvm::StringRef> classes;
    for (llvm::StringRef parameter : llvm::split(fields[3], ',')) {
      parameter = parameter.trim();
      parameter.consume_front("const ");
      if (const llvm::StringRef type = parameter.substr(0, parameter.find_first_of(" *&"));
          !type.empty() && isClass(type))
        classes.push_back(type);
    }
    overloads[fields[1]].insert(llvm::join(classes, ", "));
  }
  return overloads;
}

} // namespace

llvm::ArrayRef<SemanticFact> FileSemantics::all(Kind kind) const {
  const auto found = std::ranges::equal_range(facts, kind, {}, &SemanticFact::kind);
  return {std::to_address(found.begin()), found.size()};
}

llvm::ArrayRef<SemanticFact> FileSemantics::at(Kind kind, std::size_t offset) const {
  const auto found = std::ranges::equal_range(facts, std::pair(kind, offset), {}, placeOf);
  return {std::to_address(found.begin()), found.size()};
}

void Semantics::add(const Tree &tree, const Entry &unit, std::vector<SemanticFact> facts,
                    std::string trouble) {
  for (SemanticFact &fact : facts) {
    const Entry *entry = tree.find(std::exchange(fact.file, {}));
    if (entry == nullptr || !entry->isCode())
      continue;
    FileSemantics &file = files_[entry];
    if (fact.kind == Kind::Parsed)
      file.depth = std::max(file.depth, trouble.empty() ? Depth::Parsed : Depth::ParsedWithErrors);
    else
      file.facts.push_back(std::move(fact));
  }
  files_[&unit].trouble = std::move(trouble);
}

void Semantics::settle() {
  llvm::StringSet<> toolkits;
  for (auto &[entry, file] : files_) {
    const auto key = [](const SemanticFact &fact) {
      return std::tie(fact.kind, fact.span.begin, fact.span.end, fact.name, fact.detail,
                      fact.number, fact.fix);
    };
    std::ranges::sort(file.facts, {}, key);
    file.facts.erase(std::ranges::unique(file.facts, {}, key).begin(), file.facts.end());
    // Clang reads only UTF-8, so a byte-order mark is all that parts its offsets from the view's.
    const std::size_t mark =
        file.facts.empty() ? 0 : encodingOf(readFile(entry->source())).byteOrderMark.size();
    const auto inView = [mark](Span span) {
      return Span{span.begin - std::min(mark, span.begin), span.end - std::min(mark, span.end)};
    };
    for (SemanticFact &fact : file.facts) {
      if (fact.kind == Kind::OwnScope && fact.span.begin == 0)
        onlyOwn_.insert(fact.name);
      fact.span = inView(fact.span);
      for (Edit &edit : fact.fix)
        edit.span = inView(edit.span);
    }
    for (const SemanticFact &fact : file.all(Kind::OwnMember))
      members_.insert(fact.name);
    for (const SemanticFact &fact : file.all(Kind::ToolkitUse)) {
      toolkits.insert(fact.name);
      if (!file.at(Kind::OwnUse, fact.span.begin).empty())
        entangled_.insert(fact.name);
    }
  }
  for (const llvm::StringRef name : toolkits.keys())
    onlyOwn_.erase(name);
}

const FileSemantics &Semantics::of(const Entry &entry) const {
  static const FileSemantics unseen;
  const auto found = files_.find(&entry);
  return found != files_.end() ? found->second : unseen;
}

bool Semantics::isOwn(const Entry &entry, const Cursor &name) const {
  const FileSemantics &file = of(entry);
  const std::size_t offset = name->span().begin;
  if (entangled_.contains(name->text()) || !file.at(Kind::ToolkitUse, offset).empty())
    return false;
  if (!file.at(Kind::OwnUse, offset).empty() ||
      (file.depth == Depth::Tokens && onlyOwn_.contains(name->text())))
    return true;
  if ((name.isMemberAccess() || name.isQualified()) && members_.contains(name->text()))
    return true;
  const bool isGlobal = name[-1].is("::") && !name.isQualified();
  return llvm::any_of(file.all(Kind::OwnScope), [&](const SemanticFact &scope) {
    return scope.name == name->text() && scope.span.contains(offset) &&
           (!isGlobal || scope.span.begin == 0);
  });
}

bool lacksOverload(const RuleSet &rules, llvm::StringRef name, llvm::StringRef classes) {
  static const llvm::StringMap<std::set<std::string>> overloads = readOverloads();
  const auto inMusa = [&](llvm::StringRef cuda) {
    const Rule *rule = rules.findName(cuda);
    return rule != nullptr && rule->renames() ? rule->musa : cuda;
  };
  const auto listed = overloads.find(inMusa(name));
  return listed != overloads.end() &&
         !listed->second.contains(
             llvm::join(llvm::map_range(llvm::split(classes, ", "), inMusa), ", "));
}

} // namespace musaport
