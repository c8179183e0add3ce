#pragma once

#include "base/plan.h"
#include "base/tree.h"
#include "workspace/merge.h"
#include "workspace/privacy.h"
#include "workspace/recorded_options.h"

#include <memory>
#include <optional>
#include <string>

namespace musaport {

/// One entry after translation.
struct PortedEntry {
  const Entry &entry;
  /// The bytes of a source or a build file, before and after.
  llvm::StringRef original;
  llvm::StringRef ported;
  const RewriteNames &rewrites;

  [[nodiscard]] bool differs() const {
    return entry.renamed || original != ported ||
           (entry.link != nullptr && entry.link->original != entry.link->ported);
  }
};

/// Messages about files that were left as they are.
using Failures = std::vector<std::string>;

/// Where a port goes. Everything throws UserError.
class Output {
public:
  Output() = default;
  Output(const Output &) = delete;
  Output &operator=(const Output &) = delete;
  virtual ~Output() = default;

  /// Called once all sources have been read, before the first write.
  virtual void begin(Failures &) {}
  /// Called before end() where one file's port depends on the CUDA text of another.
  virtual void expectInterlockedFiles() {}
  /// Called for each entry, on any thread and in any order. Returns what belongs on standard
  /// output.
  virtual std::string write(const PortedEntry &item) = 0;
  /// The folder of the input whose counterpart holds the entry's support headers.
  [[nodiscard]] virtual std::filesystem::path supportRoot(const Tree &tree,
                                                          const Entry & /*entry*/) const {
    return tree.root();
  }
  /// Called after all entries, with the support headers that their ports need. Gives those that
  /// other files of the output include, in the same form.
  virtual std::set<std::filesystem::path>
  otherSupportHeaders(const std::set<std::filesystem::path> & /*needed*/) {
    return {};
  }
  /// Where a path among the inputs is in the output, as far as that has been written.
  [[nodiscard]] virtual std::filesystem::path placeOf(const std::filesystem::path &path) const {
    return path;
  }
  /// Called on one thread, after all entries. `path` is where the header would be among the inputs.
  virtual std::string writeSupport(const std::filesystem::path &path, llvm::StringRef bytes) = 0;
  /// False if writeSupport() leaves the headers out.
  [[nodiscard]] virtual bool deliversSupport() const { return true; }
  virtual void end(Failures &) {}
  /// After end(), in the order of their paths.
  [[nodiscard]] virtual std::vector<MergeOutcome> merges() const { return {}; }
  /// After end(): what the user should know of the output, beyond its failures.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
};

// The factories check their arguments and write nothing. `force` allows overwriting files that
// an earlier run did not write.

struct CopyOptions {
  bool force = false;
  /// What the manifest records.
  RecordedOptions recorded;
  /// With one, files that were edited get their ports' changes.
  MergeTool mergeTool;
  IgnoreTest findIgnored;
};

/// A ported copy: in `folder` if given, or else beside each input (x.mu, dir_musa).
std::unique_ptr<Output> makeCopyOutput(const Tree &tree,
                                       const std::optional<std::filesystem::path> &folder,
                                       CopyOptions options);
/// The folder of that copy for an input folder, where none is given.
std::filesystem::path defaultOutputFolder(const std::filesystem::path &input, Direction direction);
std::unique_ptr<Output> makeInPlaceOutput(const Tree &tree, bool force);
/// Makes the renames that a killed run in place had begun. Call it before discovering the tree.
void finishInterruptedPort(const std::filesystem::path &root);
/// FILE.mt beside each source.
std::unique_ptr<Output> makeSuffixOutput(bool force);
std::unique_ptr<Output> makeTerminalOutput();
/// Writes to a scratch folder that a compiler will read. What is only copied is linked instead.
std::unique_ptr<Output> makeMirrorOutput(const Tree &tree, const std::filesystem::path &folder);
/// Writes nothing.
std::unique_ptr<Output> makeNullOutput();

} // namespace musaport
