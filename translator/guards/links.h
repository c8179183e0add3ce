#pragma once

#include "guards/outline.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <memory>

namespace musaport::guards {

/// What a name can mean in one file.
struct Symbol {
  /// The file's own come last, in order.
  Parts<const Definition> definitions;
  /// None is in the file or its includes, so they are those of the whole tree.
  bool isGuess = false;
  Parts<const Stretch> users;
  std::size_t failing = 0;
};

/// What a change of one site can reach.
struct Reach {
  llvm::SetVector<const Chain *> chains;
  llvm::SetVector<const Stretch *> stretches;
};

/// Ties the outlines of a tree together by name, as far as includes tell.
class Links {
public:
  /// In the order of their indexes.
  explicit Links(std::vector<std::unique_ptr<Outline>> outlines);

  [[nodiscard]] llvm::ArrayRef<std::unique_ptr<Outline>> outlines() const { return outlines_; }
  /// Null if the tree defines no such name.
  const Symbol *find(std::uint64_t key, const Outline &file) { return link(key, file); }

  /// The chains whose choice depends on the site, directly or through macros.
  [[nodiscard]] llvm::ArrayRef<const Chain *> chainsOf(const Site &site) const {
    return chainsBySite_.at(&site);
  }
  [[nodiscard]] llvm::ArrayRef<const Site *> sitesOf(const Chain &chain) const;
  /// The innermost branch around or equal to `branch` that some site decides, or null.
  [[nodiscard]] const Branch *guardedBranch(const Branch &branch) const;
  void addReach(const Site &site, Reach &reach) const;

private:
  /// A condition or a macro's body that mentions a macro.
  struct Mention {
    const Chain *chain;
    const Definition *macro;
    const Outline *file;
  };

  /// Sorted, and without the file itself.
  const std::vector<std::size_t> &includedBy(const Outline &file);
  Symbol *link(std::uint64_t key, const Outline &file);
  llvm::ArrayRef<Mention> mentionsOf(const Definition &macro);
  void followSite(const Site &site, const Mention &start);
  void forgiveLibraries(Outline &outline) const;
  void linkUses();

  std::vector<std::unique_ptr<Outline>> outlines_;
  llvm::DenseMap<std::size_t, const Outline *> byIndex_;
  llvm::DenseMap<std::uint64_t, std::vector<const Definition *>> definitions_;
  /// By key, until mentionsOf() sorts them by the definitions that they can mean.
  llvm::DenseMap<std::uint64_t, std::vector<Mention>> mentions_;
  llvm::DenseMap<const Definition *, std::vector<Mention>> mentionsByMacro_;
  llvm::DenseMap<const Outline *, std::vector<std::size_t>> included_;
  llvm::DenseMap<std::pair<std::uint64_t, const Outline *>, std::unique_ptr<Symbol>> symbols_;
  llvm::DenseMap<const Definition *, Parts<Symbol>> symbolsOf_;
  llvm::DenseMap<const Site *, std::vector<const Chain *>> chainsBySite_;
  llvm::DenseMap<const Chain *, std::vector<const Site *>> sitesByChain_;
};

} // namespace musaport::guards
