#include "index/semantics.h"

#include "base/embedded_files.h"
#include "index/code_map.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace musaport {
namespace {

using Kind = SemanticFact::Kind;

auto placeOf(const SemanticFact &fact) {
  return std::pair(fact.kind, fact.span.begin);
}

/// The parameters of class type of each listed overload, as "a, b", without repeats in a row.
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
    classes.erase(llvm::unique(classes), classes.end());
    overloads[fields[1]].insert(llvm::join(classes, ", "));
  }
  return overloads;
}

} // namespace

llvm::ArrayRef<SemanticFact> FileSemantics::all(Kind kind) const {
  const auto found = std::ranges::equal_range(facts, kind, {}, &SemanticFact::kind);
  return {std::to_address(found.begin()), found.size()};
}

llvm::ArrayRef<SemanticFact> FileSemantics::within(Kind kind, Span span) const {
  const llvm::ArrayRef<SemanticFact> sorted = facts;
  return {std::ranges::lower_bound(sorted, std::pair(kind, span.begin), {}, placeOf),
          std::ranges::lower_bound(sorted, std::pair(kind, span.end), {}, placeOf)};
}

void Semantics::add(const Tree &tree, std::size_t unit, std::vector<SemanticFact> facts,
                    std::string trouble) {
  if (llvm::any_of(facts, std::mem_fn(&SemanticFact::isOfGraph)))
    graphs_.emplace_back(tree, unit, facts);
  for (SemanticFact &fact : facts) {
    if (fact.isOfGraph() || fact.kind == Kind::Skipped ||
        (fact.kind == Kind::Unseen && knowsFlags_))
      continue;
    FileSemantics &file = files_[tree.indexOf(*tree.find(fact.file))];
    if (fact.kind == Kind::Parsed) {
      file.depth = std::max(file.depth, trouble.empty() ? Depth::Parsed : Depth::ParsedWithErrors);
    } else if (seen_.insert(keyOf(formatFact(fact))).second) {
      fact.file = std::string();
      file.facts.push_back(std::move(fact));
    }
  }
  files_[unit].trouble = std::move(trouble);
}

void Semantics::settle() {
  llvm::StringSet<> toolkits;
  for (FileSemantics &file : llvm::make_second_range(files_)) {
    const auto key = [](const SemanticFact &fact) {
      return std::tie(fact.kind, fact.span.begin, fact.span.end, fact.name, fact.detail,
                      fact.number, fact.fix);
    };
    std::ranges::sort(file.facts, {}, key);
    for (const SemanticFact &fact : file.at(Kind::OwnScope, 0))
      onlyOwn_.insert(fact.name);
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

const FileSemantics &Semantics::of(std::size_t file) const {
  static const FileSemantics unseen;
  const auto found = files_.find(file);
  return found != files_.end() ? found->second : unseen;
}

bool Semantics::isOwn(std::size_t file, const Cursor &name, llvm::StringRef musa) const {
  const FileSemantics &seen = of(file);
  const std::size_t offset = name->span().begin;
  if (entangled_.contains(musa) || !seen.at(Kind::ToolkitUse, offset).empty())
    return false;
  if (!seen.at(Kind::OwnUse, offset).empty() ||
      (seen.depth == Depth::Tokens && onlyOwn_.contains(musa)))
    return true;
  if ((name.isMemberAccess() || name.isQualified()) && members_.contains(musa))
    return true;
  const bool isGlobal = name[-1].is("::") && !name.isQualified();
  return llvm::any_of(seen.all(Kind::OwnScope), [&](const SemanticFact &scope) {
    return scope.name == musa && scope.span.contains(offset) &&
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
