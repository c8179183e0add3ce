// A port in place has two steps, so that a kill never leaves a tree that is half CUDA and half
// MUSA for good. First every new file is written under a temporary name. Then a journal lists the
// renames, which are made by this run or, after a kill, by the next.

#include "base/read_file.h"
#include "base/user_error.h"
#include "workspace/manifest.h"
#include "workspace/output.h"
#include "workspace/released_headers.h"
#include "workspace/safe_write.h"

#include "llvm/ADT/StringExtras.h"

#include <atomic>
#include <unistd.h>

namespace fs = std::filesystem;

namespace musaport {
namespace {

constexpr const char *journalName = ".musaport-journal";
constexpr llvm::StringLiteral journalFormat = "musaport journal 1";

/// Puts the staged file in place, and removes the old name. Both may have happened already.
void commit(const fs::path &source, const fs::path &ported) {
  std::error_code error;
  if (fs::exists(fs::symlink_status(stagingPath(ported))))
    fs::rename(stagingPath(ported), ported, error);
  if (!error && source != ported && fs::exists(fs::symlink_status(ported)))
    fs::remove(source, error);
  if (error)
    throw UserError(source, "cannot replace: " + error.message());
}

class InPlaceOutput : public Output {
public:
  InPlaceOutput(const Tree &tree, bool force)
      : tree_(tree), force_(force), digests_(tree.entries().size()) {
    for (const Entry &entry : tree.entries()) {
      if (entry.hasText() && entry.isInput() && fs::is_symlink(entry.source()))
        throw UserError(entry.shown(), "is a link; name the file that it points to, or its folder");
      if (entry.renamed && !force && fs::exists(fs::symlink_status(entry.ported())))
        throw UserError(entry.ported(), "exists already; use --force to overwrite it");
    }
  }

  std::string write(const PortedEntry &item) override {
    const Entry &entry = item.entry;
    if (entry.dropped || !item.differs())
      return {};
    ++unfinished_;
    if (entry.kind == EntryKind::Link)
      stageLink(entry.ported(), entry.link->ported);
    else
      stageFile(entry.ported(), item.ported, entry.permissions, entry.source());
    --unfinished_;
    digests_[tree_.indexOf(entry)] = entry.kind == EntryKind::Link
                                         ? digestOfLink(entry.link->original)
                                         : digestOfBytes(item.original);
    return {};
  }

  std::string writeSupport(const fs::path &path, llvm::StringRef bytes) override {
    ++unfinished_;
    addSupportHeader(path, bytes, force_);
    --unfinished_;
    return {};
  }

  void expectInterlockedFiles() override { isInterlocked_ = true; }

  void end(Failures &failures) override {
    // A later run could not port the rest from files that are ported already.
    if (isInterlocked_ && unfinished_ > 0) {
      for (const Entry &entry : tree_.entries())
        ::unlink(stagingPath(entry.ported()).c_str());
      failures.push_back(
          "no source is changed, because guards, lowered PTX or pasting macros tie them together");
      return;
    }
    std::string journal = journalFormat.str() + '\0';
    for (const auto [entry, digest] : llvm::zip(tree_.entries(), digests_))
      if (!digest.empty())
        journal += llvm::join_items('\0', entry.source().lexically_relative(tree_.root()).native(),
                                    fs::path(entry.ported()).filename().native(), digest, "");
    // Where the root is read-only, the folders below it are ported all the same.
    if (journal.size() > journalFormat.size() + 1 && ::access(tree_.root().c_str(), W_OK) == 0)
      writeFile(tree_.root() / journalName, journal, ordinaryFilePermissions);
    for (const auto [entry, digest] : llvm::zip(tree_.entries(), digests_))
      if (!digest.empty())
        commit(entry.source(), entry.ported());
    std::error_code stays;
    for (const Entry &entry : llvm::reverse(tree_.entries()))
      if (entry.dropped)
        fs::remove(entry.source(), stays);
    fs::remove(tree_.root() / journalName, stays);
  }

private:
  const Tree &tree_;
  bool force_;
  bool isInterlocked_ = false;
  std::atomic<int> unfinished_ = 0;
  /// The digests of the originals whose ports are staged.
  std::vector<std::string> digests_;
};

} // namespace

void finishInterruptedPort(const fs::path &root) {
  const fs::path path = root / journalName;
  if (!isFile(path))
    return;
  const std::string journal = readFile(path);
  const auto fields = llvm::to_vector(llvm::split(journal, '\0'));
  if (fields.front() != journalFormat)
    throw UserError(path, "is not a journal that this musaport reads");
  for (std::size_t i = 1; i + 3 < fields.size(); i += 3) {
    const fs::path source = root / fields[i].str();
    const fs::path ported = source.parent_path() / fields[i + 1].str();
    if (!liesWithin(source, root) || (ported != source && ported != withOtherExtension(source)))
      throw UserError(path, "names a file outside its folder");
    // One that was edited since is ported afresh.
    if (digestAt(source) == fields[i + 2])
      commit(source, ported);
    std::error_code missing;
    fs::remove(stagingPath(ported), missing);
  }
  fs::remove(path);
}

std::unique_ptr<Output> makeInPlaceOutput(const Tree &tree, bool force) {
  return std::make_unique<InPlaceOutput>(tree, force);
}

} // namespace musaport
