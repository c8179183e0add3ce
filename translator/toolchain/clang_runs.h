#pragma once

#include "clang_facts/facts.h"
#include "rules/rule_set.h"
#include "toolchain/unit.h"

#include "llvm/Support/raw_ostream.h"

namespace musaport {

using Command = std::vector<std::string>;

struct ParsedUnit {
  std::vector<SemanticFact> facts;
  /// Empty if it parsed cleanly.
  std::string trouble;
  bool hasCrashed = false;
};

/// Units to be parsed, and the folder whose files are the user's.
struct ParseRequest {
  struct Item {
    /// A relative path starts from the root.
    Command command;
    /// Parses the headers that the unit starts with, which are then precompiled. May be empty.
    Command headers;
  };

  std::string label;
  std::filesystem::path root;
  std::vector<Item> units;
  /// What musaport-clang is to list: "facts", "declarations" or "includes".
  const char *task = "facts";
};

/// The unit's own flags and its source, between those of a toolkit.
Command clangCommand(Command before, const Unit &unit, const Command &after);

/// Has musaport-clang parse each unit in a process of its own, and gives the results in order. A
/// result is kept for later runs, and holds while every file that Clang has looked for is the same.
/// Throws UserError.
void parseUnits(const ParseRequest &request, const RuleSet &rules, unsigned jobs,
                llvm::raw_ostream &progress,
                llvm::function_ref<void(std::size_t, ParsedUnit)> take);

} // namespace musaport
