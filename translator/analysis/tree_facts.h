#pragma once

// How one file is ported can depend on any other: the tree may define a name that looks like
// CUDA's, paste a name together from two files, or guard a call by a macro from a third. Analysis
// finds all such facts before any file is planned. It starts with a Survey (survey.h), which reads
// each source once, and then reads again only the files that a question needs. The result is a
// TreeFacts, which nothing changes afterwards, so all threads may share it.

#include "analysis/math_use.h"
#include "guards/capability_reads.h"
#include "guards/guards.h"
#include "index/device_uses.h"
#include "index/semantics.h"
#include "index/source_file.h"
#include "index/token_paste.h"
#include "ptx_tree/barrier_kernels.h"

namespace musaport {

struct TreeFacts : Survey {
  /// These three go by entry index, and leave out the files that they have nothing for.
  std::map<std::size_t, PasteFacts> pastes;
  std::map<std::size_t, guards::FileGuards> guards;
  std::map<std::size_t, DeviceUses> deviceUses;
  /// It means nothing on the way back.
  PortedAs portedAs;
  CapabilityFacts capability;
  BarrierFacts barriers;
  /// See findWmmaEmulation().
  llvm::BitVector withEmulatedWmma;
  /// Empty without polyfills.
  MathUse math;
  /// What Clang saw in a draft of the port, at the original's places. It takes the other facts to
  /// make that draft, so this is filled in last (pipeline/clang_pass.h). Empty without that pass.
  std::optional<Semantics> semantics;

  [[nodiscard]] bool emulatesWmma(std::size_t file) const {
    return file < withEmulatedWmma.size() && withEmulatedWmma.test(static_cast<unsigned>(file));
  }
  [[nodiscard]] bool mayNeedPolyfill(std::size_t file) const {
    return file < math.mentionsPolyfilled.size() &&
           math.mentionsPolyfilled.test(static_cast<unsigned>(file));
  }
  /// The most shared memory that emulations take in a block; see carry.h and named_barriers.h in
  /// support/.
  [[nodiscard]] std::size_t sharedBytesTaken() const {
    return (options.lowersPtx && ptx.tree.carryLeavesFunctions ? 1024 : 0) +
           (barriers.kernels.empty() ? 0 : 1024);
  }
  /// Whether the port of one file depends on the CUDA text of another.
  [[nodiscard]] bool tiesFilesTogether() const {
    return !pastes.empty() || !guards.empty() || capability.nearProperties.any() ||
           ptx.tiesFilesTogether() || withEmulatedWmma.any();
  }
};

/// Throws UserError.
TreeFacts analyse(Survey survey, unsigned jobs);

/// All that a rewrite or a check may read: one file, and the facts about it and about its tree.
class FileView : public SourceFile {
public:
  /// Throws UserError and LimitError.
  FileView(const TreeFacts &facts, const Entry &entry);

  [[nodiscard]] const TreeFacts &facts() const { return facts_; }
  [[nodiscard]] const PasteFacts &pastes() const { return pastes_; }
  [[nodiscard]] const guards::FileGuards &guards() const { return guards_; }
  /// Empty without the Clang pass.
  [[nodiscard]] const FileSemantics &semantics() const;
  [[nodiscard]] bool emulatesWmma() const { return facts_.emulatesWmma(index()); }
  /// Whether the text is device code, as it stands or through macros.
  [[nodiscard]] bool isDeviceCode(std::size_t offset) const {
    return syntax().isInDeviceBody(offset) || findSpan(deviceUses_.texts, offset) != nullptr;
  }
  /// Whether a call of this function or macro waits at a barrier of the whole block.
  [[nodiscard]] bool waitsForBlock(llvm::StringRef name) const {
    return !deviceUses_.barrierNames.empty() && deviceUses_.barrierNames.contains(keyOf(name));
  }
  /// Whether guards keep the text from the target's device pass.
  [[nodiscard]] bool isOffDevice(std::size_t offset) const {
    return findSpan(guards_.offDevice, offset) != nullptr;
  }
  /// Whether they keep it from the host pass too.
  [[nodiscard]] bool isUnreached(std::size_t offset) const {
    return findSpan(guards_.unreached, offset) != nullptr;
  }

private:
  const TreeFacts &facts_;
  const PasteFacts &pastes_;
  const guards::FileGuards &guards_;
  const DeviceUses &deviceUses_;
};

} // namespace musaport
