#pragma once

#include "clang_facts/facts.h"
#include "clang_facts/offset_map.h"

#include <map>
#include <set>

namespace musaport::semantic {

/// The facts about one unit. A later round parses the files with the fixes of the earlier ones made
/// in memory, and its facts are moved back to their places in the files on disk.
class FactList {
public:
  /// `hidesOthers` is for a fix without which Clang misreads or drops code.
  void add(SemanticFact fact, bool hidesOthers = false);

  [[nodiscard]] bool hasNewMends() const { return !newMends_.empty(); }
  /// Makes the new mends, and forgets all other facts, which the next round will find again.
  void startOver();
  /// By the paths of the files that have mends.
  [[nodiscard]] std::map<std::string, std::string> mendedTexts() const;
  [[nodiscard]] std::string text() const;

private:
  std::set<std::string> lines_;
  std::vector<SemanticFact> newMends_;
  std::set<std::string> mendLines_;
  std::map<std::string, std::set<Edit>> edits_;
  std::map<std::string, OffsetMap> maps_;
};

} // namespace musaport::semantic
