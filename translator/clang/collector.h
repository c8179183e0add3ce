#pragma once

// musaport-clang is the LibTooling program behind --semantic. It parses one translation unit, and
// prints what only a compiler knows as SemanticFacts (clang_facts/facts.h), by file and offset.
// It is a program of its own, so that a crash in Clang costs one file, and runs that do not ask for
// it do not load it. Each kind of fact has a collect function, in a file of its own.

#include "clang_facts/facts.h"
#include "clang/complaints.h"

#include "clang/AST/ASTContext.h"
#include "clang/Tooling/Core/Replacement.h"
#include "llvm/ADT/StringMap.h"

#include <set>

namespace clang {
class PPConditionalDirectiveRecord;
class Preprocessor;
} // namespace clang

namespace musaport::semantic {

/// Changes that are made together or not at all. See fixes.h.
using Fix = std::vector<clang::tooling::Replacement>;

/// What musaport, which has started this program, asks about.
struct Request {
  /// With a slash at its end.
  std::string root;
  /// Each name that has a rule, and what it becomes. That is empty if it stays.
  llvm::StringMap<std::string> musaByCuda;
  llvm::StringMap<std::string> cudaByMusa;
  /// Whether the root is a toolkit, of which only the declarations are wanted.
  bool listsDeclarations = false;
};

/// Takes the facts of one pass, and drops those outside the user's tree.
class Collector {
public:
  Collector(const Request &request, clang::ASTContext &context,
            const clang::Preprocessor &preprocessor,
            const clang::PPConditionalDirectiveRecord &conditionals, const Listener &listener,
            std::set<std::string> &lines)
      : request_(request), context_(context), preprocessor_(preprocessor),
        conditionals_(conditionals), listener_(listener), lines_(lines) {}

  [[nodiscard]] const Request &request() const { return request_; }
  [[nodiscard]] clang::ASTContext &context() const { return context_; }
  [[nodiscard]] const clang::Preprocessor &preprocessor() const { return preprocessor_; }
  [[nodiscard]] const clang::PPConditionalDirectiveRecord &conditionals() const {
    return conditionals_;
  }
  [[nodiscard]] llvm::ArrayRef<Complaint> complaints() const { return listener_.complaints(); }

  /// Whether the text that the location expands in is the user's.
  bool isInTree(clang::SourceLocation location);
  /// The same, but false in the support headers of a port.
  bool isOwnCode(clang::SourceLocation location);
  /// Whether the token is written in some macro's definition.
  [[nodiscard]] bool isInMacroBody(clang::SourceLocation token) const;
  bool isUsers(const clang::Decl &decl) { return isInTree(decl.getLocation()); }
  /// The top-level declarations in the tree.
  std::vector<clang::Decl *> usersDeclarations();
  /// The user's files that have been read.
  std::vector<clang::FileID> usersFiles();

  /// At the place where the token is written.
  void add(SemanticFact::Kind kind, clang::SourceLocation token, llvm::StringRef name,
           std::string detail = {}, std::uint64_t number = 0);
  /// Over the text that the range expands in.
  void addOver(SemanticFact::Kind kind, clang::SourceRange range, llvm::StringRef name);
  void addOver(SemanticFact::Kind kind, clang::FileID file, llvm::StringRef name);
  /// At the fix, or without one, on the line that Clang names.
  void addMccError(const MccErrorKind &kind, clang::SourceLocation place, std::string message,
                   const Fix &fix = {});
  /// Before the token, where that is written.
  [[nodiscard]] clang::tooling::Replacement insertion(clang::SourceLocation token,
                                                      llvm::StringRef text) const;

private:
  /// Empty outside the tree.
  const std::string &pathOf(clang::FileID file);
  void add(clang::FileID file, SemanticFact fact);

  const Request &request_;
  clang::ASTContext &context_;
  const clang::Preprocessor &preprocessor_;
  const clang::PPConditionalDirectiveRecord &conditionals_;
  const Listener &listener_;
  std::set<std::string> &lines_;
  std::map<clang::FileID, std::string> paths_;
};

/// The declaration's name, or "" for an operator, a constructor or something unnamed.
inline llvm::StringRef plainName(const clang::NamedDecl *decl) {
  return decl != nullptr && decl->getIdentifier() != nullptr ? decl->getName() : "";
}

void collectCalls(Collector &collector);
void collectNames(Collector &collector);
void collectEnumValues(Collector &collector);
void collectSharedMemory(Collector &collector);
void collectWarpSizeFlow(Collector &collector);
void collectMccErrors(Collector &collector);
void collectDeclarations(Collector &collector);

} // namespace musaport::semantic
