#pragma once

#include "base/tree.h"
#include "lex/scanner.h"
#include "rules/rule_set.h"
#include "verify/verdict.h"

#include <map>
#include <set>

namespace musaport {

/// What one tree's own files give to a unit's preprocessed text.
class PreprocessedUnit {
public:
  PreprocessedUnit(std::string text, const Tree &tree, const RuleSet &rules);

  /// The tree's files that it has read, as paths from the root.
  [[nodiscard]] std::set<std::string> files() const;
  /// The PTX, unsupported names and headers of a framework's CUDA back end that it has.
  [[nodiscard]] std::vector<verify::Remnant> findLive() const;
  /// The functions that give up or do nothing here, and do work in `original`.
  [[nodiscard]] std::vector<verify::Remnant> findLostWork(const PreprocessedUnit &original) const;

private:
  enum class Conduct : std::uint8_t { Works, DoesNothing, GivesUp };

  struct FunctionConduct {
    Conduct conduct;
    std::size_t offset;
    /// The function of the tree's through which it gives up, if any.
    std::string through;
  };

  void readLineMarkers(const Tree &tree);
  /// Its file is empty outside the tree.
  [[nodiscard]] verify::Remnant placeOf(std::size_t offset) const;
  /// The definitions of each name as MUSA spells it, in order.
  [[nodiscard]] std::map<std::string, std::vector<FunctionConduct>> judgeFunctions() const;

  const RuleSet &rules_;
  SourceText text_;
  ScannedFile file_;
  /// By offset. The line is what to add to that of the preprocessed text.
  std::map<std::size_t, verify::Remnant> markers_;
  std::vector<verify::Remnant> frameworkHeaders_;
};

/// The row that says that the name at the cursor does not port, or null.
const Rule *findUnsupportedRule(const Cursor &at, const RuleSet &rules);

} // namespace musaport
