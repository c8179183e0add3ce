#include "rules/rule_set.h"

#include "base/characters.h"
#include "base/embedded_files.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

bool isPath(llvm::StringRef text) {
  return !text.empty() && llvm::all_of(text, [](char c) {
    return isNamePart(c) || llvm::StringRef("./-+").contains(c);
  });
}

/// On the way back, a namespace that is renamed too has its MUSA name.
std::string withMusaScopes(llvm::StringRef scopes) {
  return scopes.str() + "," +
         llvm::join(llvm::split(llvm::join(llvm::split(scopes, "::cuda"), "::musa"), "cutlass"),
                    "mutlass");
}

} // namespace

RuleSet::RuleSet(Direction direction, bool hasBuiltins, Target target, bool renamesCutlass)
    : direction_(direction), platform_{target} {
  for (const EmbeddedFile &table : propertyTables())
    addProperties(parseRules(table.text, table.stem, table.stem));
  constexpr unsigned roomForBuiltins = 12000;
  names_.reserve(roomForBuiltins);
  std::vector<Rule> rows;
  for (const EmbeddedFile &table : builtinTables())
    if (hasBuiltins ? renamesCutlass || table.stem != "cutlass" : table.stem == "compiler")
      forEachTrustedRule(
          table.text, table.stem,
          [&](const Rule &row) {
            if (hasBuiltins && !direction.isBack)
              add(row);
            else
              rows.push_back(row);
          },
          [&](const Property &line) {
            if (!direction.isBack)
              addMembers(line);
          });
  if (!hasBuiltins) {
    // Kept aside, for addMapping() to tell which keys are guards.
    guards_ = std::move(rows);
  } else if (direction.isBack) {
    addInDirection(rows);
    add(parseRules(musaOnlyTable().front().text, "rules/musa/only.rules", "unported").rows);
  }
}

void RuleSet::overlay(std::string text, llvm::StringRef file) {
  // Rows that were pasted from a web page have no-break spaces.
  text = llvm::join(llvm::split(text, "\xC2\xA0"), " ");
  const RuleTable table = parseRules(texts_.emplace_back(std::move(text)), file, "user");
  addProperties(table);
  hasUsersMembers_ |= llvm::is_contained(
      llvm::map_range(table.properties, std::mem_fn(&Property::kind)), PropertyKind::Members);
  addInDirection(table.rows);
}

void RuleSet::addProperties(const RuleTable &table) {
  platform_.sdk = table.sdk.value_or(platform_.sdk);
  platform_.torchMusa = table.torchMusa.value_or(platform_.torchMusa);
  for (const Property &property : table.properties) {
    if (property.kind == PropertyKind::List)
      lists_.at(static_cast<std::size_t>(llvm::find(listNames, property.name) - listNames.begin()))
          .add(property.value);
    else if (property.kind == PropertyKind::Members)
      addMembers(property);
    else
      properties_.at(static_cast<std::size_t>(property.kind))[property.name].push_back(property);
    if (property.kind == PropertyKind::Declares)
      frameworkNames_.insert_range(property.words());
    else if (property.kind == PropertyKind::NeedsMacro)
      frameworkNames_.insert(property.name);
  }
}

void RuleSet::addMembers(const Property &line) {
  membersOf_[line.name].push_back(line.value);
  addScopeParts(line.name);
}

void RuleSet::addScopeParts(llvm::StringRef scopes) {
  for (const llvm::StringRef scope : llvm::split(scopes, ','))
    for (const llvm::StringRef part : llvm::split(scope, "::"))
      if (scopeParts_.insert(part).second && llvm::isUpper(part.front()))
        names_.letThrough(part);
}

bool RuleSet::hasMember(llvm::StringRef scope, llvm::StringRef name) const {
  const auto lines = membersOf_.find(scope);
  return lines != membersOf_.end() && llvm::any_of(lines->second, [&](llvm::StringRef line) {
           if (!line.contains(name))
             return false;
           llvm::SmallVector<llvm::StringRef, 16> words;
           llvm::SplitString(line, words, " \t,");
           return llvm::is_contained(words, name);
         });
}

const Property *RuleSet::findProperty(PropertyKind kind, llvm::StringRef name) const {
  const auto &byName = properties_.at(static_cast<std::size_t>(kind));
  if (const auto found = byName.find(name); found != byName.end())
    for (const Property &property : llvm::reverse(found->second))
      if (property.platforms.contains(platform_))
        return &property;
  return nullptr;
}

std::vector<const Property *> RuleSet::properties(PropertyKind kind) const {
  std::vector<const Property *> all;
  for (const llvm::StringRef name : properties_.at(static_cast<std::size_t>(kind)).keys())
    if (const Property *property = findProperty(kind, name))
      all.push_back(property);
  std::ranges::sort(all, {}, &Property::name);
  return all;
}

Version RuleSet::cudaVersion() const {
  return Version::parse(findProperty(PropertyKind::StandsFor, "CUDA")->value);
}

llvm::SmallVector<const Rule *, 2> RuleSet::findScopedName(llvm::StringRef name) const {
  llvm::SmallVector<const Rule *, 2> rows;
  if (const auto found = scoped_.empty() ? scoped_.end() : scoped_.find(name);
      found != scoped_.end())
    llvm::copy_if(llvm::reverse(found->second), std::back_inserter(rows),
                  [&](const Rule *row) { return row->platforms.contains(platform_); });
  return rows;
}

std::vector<const Rule *> RuleSet::members() const {
  std::vector<const Rule *> rows;
  llvm::copy_if(members_, std::back_inserter(rows),
                [&](const Rule *row) { return row->platforms.contains(platform_); });
  return rows;
}

void RuleSet::addMapping(const Mapping &mapping) {
  for (const auto &[key, value] : mapping) {
    const llvm::StringRef from = texts_.emplace_back(direction_.isBack ? value : key);
    const llvm::StringRef to = texts_.emplace_back(direction_.isBack ? key : value);
    if (const auto guard = llvm::find_if(
            guards_, [&](const Rule &row) { return row.cuda == key && row.isGuard(); });
        guard != guards_.end())
      addInDirection({*guard});
    const bool isName = isIdentifier(from) && isIdentifier(to);
    const bool isHeader = isPath(from) && isPath(to) &&
                          (from.ends_with(".h") || from.ends_with(".hpp") || from.ends_with("uh") ||
                           from.contains('/'));
    const Rule *row = isName ? findName(from) : findHeader(from);
    if (from.empty() || (row != nullptr && (row->isGuard() || row->musa == to)))
      continue;
    const RuleKind kind =
        row != nullptr && row->kind == RuleKind::Namespace ? row->kind : RuleKind::Function;
    if (isName || isHeader)
      add(Rule{isName ? kind : RuleKind::Header, Status::Attested, from, to, "mapping-file", "",
               "user"});
    if (!isName && (!isHeader || from.ends_with("/")))
      phrases_[from.str()] = to;
  }
}

void RuleSet::addInDirection(const std::vector<Rule> &table) {
  if (!direction_.isBack) {
    add(table);
    return;
  }
  // Where rows share a MUSA name, the one that changes it least wins.
  const auto rank = [](const Rule &row) { return row.cuda.edit_distance(row.musa); };
  llvm::MapVector<std::pair<llvm::StringRef, unsigned>, const Rule *> best;
  for (const Rule &row : table)
    if (!row.musa.empty() && row.platforms.contains(platform_))
      if (const Rule *&chosen =
              best[{row.musa, row.scopes.empty() ? int{row.isAboutHeaders()} : 2}];
          chosen == nullptr || rank(row) < rank(*chosen))
        chosen = &row;
  for (const auto &[key, row] : best)
    if (row->renames())
      add(Rule{row->kind,
               Status::Documented,
               row->musa,
               row->cuda,
               row->evidence,
               "",
               row->family,
               "",
               {},
               row->scopes.empty()
                   ? ""
                   : llvm::StringRef(texts_.emplace_back(withMusaScopes(row->scopes)))});
}

void RuleSet::add(llvm::ArrayRef<Rule> table) {
  for (const Rule &row : table) {
    const Rule &rule = rows_.emplace_back(row);
    if (!rule.scopes.empty()) {
      scoped_[rule.cuda].push_back(&rule);
      names_.letThrough(rule.cuda);
      addScopeParts(rule.scopes);
    } else if (rule.kind == RuleKind::Member) {
      members_.push_back(&rule);
    } else if (rule.kind == RuleKind::String) {
      strings_.add(rule);
    } else {
      (rule.isAboutHeaders() ? headers_ : names_).add(rule);
    }
    if (const std::size_t colon = rule.cuda.find(':');
        colon != llvm::StringRef::npos && !rule.isAboutHeaders() && !rule.isPattern()) {
      qualifiers_.insert(rule.cuda.take_front(colon));
      names_.letThrough(rule.cuda.take_front(colon));
    }
  }
}

bool RuleSet::isMusaName(llvm::StringRef name) const {
  std::call_once(hasMusaNames_, [&] {
    for (const Rule &rule : rows_)
      if (rule.renames())
        musaNames_.insert(rule.musa);
  });
  return musaNames_.contains(name);
}

} // namespace musaport
