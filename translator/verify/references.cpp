#include "verify/references.h"

#include "workspace/discover.h"

namespace musaport::verify {
namespace {

bool hasCudaFileNames(const Tree &ported) {
  const auto hasCudaName = [](const Entry &entry) {
    return entry.kind == EntryKind::Source && hasCudaExtension(entry.source());
  };
  const auto hasMusaName = [](const Entry &entry) { return entry.kind == EntryKind::Native; };
  return llvm::none_of(ported.entries(), hasMusaName) ||
         llvm::any_of(ported.entries(), hasCudaName);
}

} // namespace

ReferencePorts::ReferencePorts(const VerifyOptions &options, const RuleSet &rules,
                               const Tree &ported, std::filesystem::path folder)
    : options_(options), rules_(rules), portedRoot_(ported.root()), folder_(std::move(folder)),
      manifest_(Manifest::load(ported.root())),
      keepsExtensions_(options.knowsOptions ? options.port.translation.keepExtensions
                                            : hasCudaFileNames(ported)) {
  PortOptions names = options_.port;
  names.translation = {.target = names.translation.target,
                       .keepExtensions = keepsExtensions_,
                       .lowersPtx = false,
                       .portsCutlass = names.translation.portsCutlass,
                       .polyfills = false,
                       .mendsCalls = false};
  names.semantic.reset();
  renamed_ = std::make_unique<ReferencePort>(discoverOriginal(), rules, names, folder_ / "renamed");
}

Tree ReferencePorts::discoverOriginal() const {
  return discover({options_.original}, {.excludes = options_.excludes,
                                        .keepExtensions = keepsExtensions_,
                                        .project = options_.port.project.get(),
                                        .cutlass = options_.port.cutlass()});
}

std::unique_ptr<ReferencePort> ReferencePorts::make(bool lowersPtx, bool polyfills,
                                                    bool isSemantic) const {
  PortOptions port = options_.port;
  port.translation = {.target = port.translation.target,
                      .keepExtensions = keepsExtensions_,
                      .lowersPtx = lowersPtx,
                      .trapsUnported = lowersPtx && port.translation.trapsUnported,
                      .portsCutlass = port.translation.portsCutlass,
                      .polyfills = polyfills,
                      .isSemantic = isSemantic};
  port.semantic.reset();
  if (isSemantic)
    port.semantic = options_.units;
  const std::string name = std::string("rewritten") + (lowersPtx ? "-ptx" : "") +
                           (polyfills ? "-polyfill" : "") + (isSemantic ? "-semantic" : "");
  return std::make_unique<ReferencePort>(discoverOriginal(), rules_, port, folder_ / name);
}

/// Without a record of the options, each choice is ported, and the one nearest to the user's port
/// counts. Clang's pass is slow, so it is tried only where tokens alone leave a difference.
std::unique_ptr<ReferencePort> ReferencePorts::findNearest() const {
  std::unique_ptr<ReferencePort> nearest;
  std::size_t least = SIZE_MAX;
  bool hasLowered = true;
  const auto consider = [&](bool lowersPtx, bool polyfills, bool isSemantic) {
    if (least == 0)
      return;
    std::unique_ptr<ReferencePort> port = make(lowersPtx, polyfills, isSemantic);
    if (const std::size_t distance = port->distanceTo(portedRoot_); distance < least) {
      least = distance;
      nearest = std::move(port);
      hasLowered = lowersPtx;
    }
  };
  for (const bool lowersPtx : {true, false})
    for (const bool polyfills : {true, false})
      consider(lowersPtx, polyfills, /*isSemantic=*/false);
  for (const bool polyfills : {true, false})
    consider(hasLowered, polyfills, /*isSemantic=*/true);
  return nearest;
}

ReferencePort &ReferencePorts::rewritten() {
  std::call_once(chosen_, [&] {
    const TranslationOptions &made = options_.port.translation;
    rewritten_ = options_.knowsOptions ? make(made.lowersPtx, made.polyfills, made.isSemantic)
                                       : findNearest();
  });
  return *rewritten_;
}

RewriteNames ReferencePorts::rewritesIn(const std::set<std::string> &files) {
  RewriteNames names;
  for (const std::string &file : files)
    names.merge(manifest_.writer().empty() ? rewritten().rewritesOf(file)
                                           : manifest_.rewritesOf(file));
  // On NVIDIA, a guard keeps its value.
  if (!options_.as)
    names.erase(rewrites::guards.str());
  return names;
}

} // namespace musaport::verify
