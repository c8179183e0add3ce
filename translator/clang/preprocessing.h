#pragma once

#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

#include <map>
#include <set>

namespace musaport::semantic {

/// Notes what the preprocessor does in the tree's files, which the syntax tree does not show.
class Preprocessing : public clang::PPCallbacks {
public:
  struct Expansion {
    const clang::MacroInfo *macro;
    llvm::StringRef name;
    /// That of the name's token, which may stand in another macro.
    clang::SourceLocation place;
  };

  Preprocessing(const clang::Preprocessor &preprocessor,
                std::function<bool(clang::SourceLocation)> isInTree)
      : preprocessor_(preprocessor), isInTree_(std::move(isInTree)) {}

  /// The tree's macros, by the place in a file where the outermost macro is called.
  std::multimap<clang::SourceLocation, Expansion> expansions;
  /// Each runs from a directive to a directive.
  std::vector<clang::SourceRange> skipped;
  /// Whether the host pass may read other text of the tree's than the device pass.
  bool testsForDevice = false;

  /// Whether a skipped range belongs to a conditional that tests a macro which nothing defines.
  [[nodiscard]] bool dependsOnBuild(clang::SourceRange range) const;

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange, const clang::MacroArgs *) override;
  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) override;
  void Defined(const clang::Token &name, const clang::MacroDefinition &,
               clang::SourceRange) override {
    noteTest(name);
  }
  void If(clang::SourceLocation place, clang::SourceRange condition, ConditionValueKind) override {
    noteBranch(place, place, condition);
  }
  void Elif(clang::SourceLocation place, clang::SourceRange condition, ConditionValueKind value,
            clang::SourceLocation opener) override {
    noteBranch(place, opener, value == CVK_NotEvaluated ? clang::SourceRange() : condition);
  }
  void Ifdef(clang::SourceLocation place, const clang::Token &name,
             const clang::MacroDefinition &) override {
    noteTest(name);
    noteBranch(place, place, name.getLocation());
  }
  void Ifndef(clang::SourceLocation place, const clang::Token &name,
              const clang::MacroDefinition &definition) override;
  void Else(clang::SourceLocation place, clang::SourceLocation opener) override {
    noteBranch(place, opener, {});
  }

private:
  void noteTest(const clang::Token &name);
  void noteBranch(clang::SourceLocation place, clang::SourceLocation opener,
                  clang::SourceRange condition);

  const clang::Preprocessor &preprocessor_;
  std::function<bool(clang::SourceLocation)> isInTree_;
  /// The #if of each directive that starts a branch.
  std::map<clang::SourceLocation, clang::SourceLocation> openers_;
  std::set<clang::SourceLocation> dependingOnBuild_;
  /// Macros that the tree defines only because nothing else has, as `#ifndef TILE` does.
  std::set<const clang::IdentifierInfo *> defaults_;
};

} // namespace musaport::semantic
