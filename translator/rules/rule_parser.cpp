#include "rules/rule_parser.h"

#include "base/characters.h"
#include "base/finding.h"
#include "base/target.h"
#include "base/user_error.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

#include <array>

namespace musaport {
namespace {

/// In the order of RuleKind.
constexpr auto kindNames = std::to_array<llvm::StringLiteral>(
    {"function", "type", "constant", "macro", "option", "arch", "version", "namespace", "framework",
     "header", "pattern", "header-pattern", "member", "string"});

template <typename Enum>
Enum parseKeyword(llvm::StringRef word, llvm::ArrayRef<llvm::StringLiteral> keywords,
                  const char *what) {
  if (const auto *found = llvm::find(keywords, word); found != keywords.end())
    return static_cast<Enum>(found - keywords.begin());
  throw UserError(std::string("unknown ") + what + " " + cite(word) + "; use one of " +
                  llvm::join(keywords, ", "));
}

llvm::StringRef takeField(llvm::StringRef &line) {
  const auto isBlank = [](char c) { return c <= ' ' && llvm::isSpace(c); };
  const char *end = std::find_if(line.begin(), line.end(), isBlank);
  const llvm::StringRef field(line.begin(), static_cast<std::size_t>(end - line.begin()));
  line = line.drop_front(
      static_cast<std::size_t>(std::find_if_not(end, line.end(), isBlank) - line.begin()));
  return field;
}

void checkName(llvm::StringRef name, RuleKind kind) {
  if (kind == RuleKind::Header) {
    if (!llvm::isASCII(name) || name.find_first_of("<>\"\\") != llvm::StringRef::npos)
      throw UserError(cite(name) + " is not a header name; write it in ASCII, without <> or \"\"");
  } else if (!isIdentifier(name) && !llvm::all_of(llvm::split(name, "::"), isIdentifier)) {
    throw UserError(cite(name) + " is not an identifier or a qualified name");
  }
}

void checkPattern(const Rule &rule) {
  if (auto glob = llvm::GlobPattern::create(rule.cuda); !glob)
    throw UserError("bad pattern " + cite(rule.cuda) + ": " + llvm::toString(glob.takeError()));
  if (rule.cuda.size() < 2 || rule.cuda.find_first_of("*?[\\") < 2)
    throw UserError("a pattern must start with two plain characters");
  if (!rule.musa.empty() || rule.status < Status::Unlisted)
    throw UserError("a pattern renames nothing: its MUSA name is '-', and its status unlisted or "
                    "unsupported");
}

void checkNames(const Rule &rule) {
  checkName(rule.cuda, rule.kind);
  if (rule.musa.empty()) {
    if (rule.status != Status::Unsupported && !rule.isGuard() && rule.kind != RuleKind::Framework)
      throw UserError("only an unsupported name may have '-' as its MUSA name");
    return;
  }
  checkName(rule.musa, rule.kind);
  if (rule.status == Status::Unsupported)
    throw UserError("an unsupported name is not renamed: write '-' as its MUSA name");
  if (rule.cuda.count("::") != rule.musa.count("::"))
    throw UserError("both names must have the same number of '::'");
}

bool isCondition(llvm::StringRef word) {
  return word == "number" || word == "compared" ||
         llvm::any_of(targets, [&](const Target &target) { return target.name == word; });
}

Rule parseRow(llvm::StringRef line, llvm::StringRef family) {
  std::array<llvm::StringRef, 5> fields;
  for (llvm::StringRef &field : fields)
    field = takeField(line);
  if (fields.back().empty())
    throw UserError("expected five fields: kind, CUDA name, MUSA name, status, evidence");
  Rule rule{.family = family};
  rule.kind = parseKeyword<RuleKind>(fields[0], kindNames, "kind");
  rule.cuda = fields[1];
  rule.musa = fields[2] == "-" ? "" : fields[2];
  rule.status = parseKeyword<Status>(fields[3], statusNames, "status");
  rule.evidence = fields[4];
  rule.advice = line.starts_with("#") ? "" : line;
  if (rule.advice.starts_with("[")) {
    const auto [conditions, rest] = rule.advice.drop_front().split("] ");
    if (llvm::all_of(llvm::split(conditions, ','), isCondition)) {
      rule.conditions = conditions;
      rule.advice = rest;
    }
  }
  return rule;
}

void checkRow(const Rule &rule) {
  if (rule.isPattern())
    checkPattern(rule);
  else
    checkNames(rule);
  if (rule.status == Status::Unsupported && rule.advice.empty())
    throw UserError("an unsupported name needs advice after its evidence");
}

bool isFormatLine(llvm::StringRef line) {
  if (takeField(line) != "format")
    return false;
  if (line != "1")
    throw UserError("this musaport reads rule format 1, not " + cite(line));
  return true;
}

} // namespace

bool Rule::hasCondition(llvm::StringRef condition) const {
  return llvm::is_contained(llvm::split(conditions, ','), condition);
}

llvm::StringRef spelling(RuleKind kind) {
  return kindNames.at(static_cast<std::size_t>(kind));
}

std::vector<Rule> parseRules(llvm::StringRef text, llvm::StringRef file, llvm::StringRef family) {
  std::vector<Rule> rules;
  llvm::DenseMap<std::pair<llvm::StringRef, unsigned>, unsigned> firstLine;
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    line = line.trim();
    try {
      if (line.empty() || line.starts_with("#") || isFormatLine(line))
        continue;
      Rule &rule = rules.emplace_back(parseRow(line, family));
      checkRow(rule);
      const auto [first, isNew] = firstLine.try_emplace(
          {rule.cuda, rule.kind >= RuleKind::Member ? 2U : unsigned{rule.isAboutHeaders()}},
          number);
      if (!isNew)
        throw UserError(cite(rule.cuda) + " already has a row on line " +
                        std::to_string(first->second));
    } catch (const UserError &error) {
      throw UserError(file.str() + ":" + std::to_string(number), error.what());
    }
  }
  return rules;
}

void forEachTrustedRule(llvm::StringRef text, llvm::StringRef family,
                        llvm::function_ref<void(const Rule &)> visit) {
  while (!text.empty()) {
    const llvm::StringRef line = text.take_front(text.find('\n'));
    text = text.substr(line.size() + 1);
    if (!line.empty() && line.front() != '#' && !line.starts_with("format"))
      visit(parseRow(line, family));
  }
}

} // namespace musaport
