#include "pipeline/draft_port.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "pipeline/support_folder.h"
#include "rewrite/support_includes.h"
#include "workspace/output.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

struct DraftedFile {
  DraftPort::File file;
  std::set<std::string> supportHeaders;
  InstructionFunctions functions;
};

DraftedFile writeDraft(const FileView &file, const IncludedNeeds &needs, Output &output) {
  const SourceText &source = file.source();
  Draft draft(file);
  draft.renamesOwnNames = true;
  rewriteSource(file, draft);
  DraftedFile drafted;
  drafted.supportHeaders =
      includeSupport(file, draft, needs,
                     {[&] { return file.tree().root() / supportFolderName.data(); }, true,
                      []() -> const Entry * { return nullptr; }});
  drafted.functions = std::move(draft.instructionFunctions);
  const std::vector<Edit> edits = std::move(draft.edits).finish();
  output.write({file.entry(), source.bytes(), source.apply(edits), {}});
  // Clang reads no wide encoding, so a byte-order mark is all that parts bytes from the view.
  drafted.file = {&file.entry(), OffsetMap(edits, source.bytes().size() - source.size()),
                  !edits.empty()};
  for (const Directive &directive : file.tokens().directives)
    if (const Token *header = directive.includedHeader();
        header != nullptr && file.sourcesIncludedBy(directive).empty())
      drafted.file.libraryHeaders.push_back(header->text().drop_front().drop_back().str());
  return drafted;
}

} // namespace

DraftPort::DraftPort(const TreeFacts &facts, unsigned jobs) : facts_(facts) {
  const llvm::ArrayRef<Entry> entries = facts.tree.entries();
  const std::unique_ptr<Output> output = makeMirrorOutput(facts.tree, root_);
  const IncludedNeeds needs(facts, jobs);
  // An alias header has this one's text, and no source includes it.
  SupportFolder support;
  if (facts.options.aliases)
    support.addHeaders({"guards.h"});
  mapInOrder(
      entries.size(), jobs,
      [&](std::size_t i) -> DraftedFile {
        const Entry &entry = entries[i];
        try {
          if (entry.isCode())
            return writeDraft(FileView(facts, entry), needs, *output);
        } catch (const LimitError &) {
          // The port itself names such a file.
          return {};
        }
        // A macro may name any file in an include.
        if (entry.kind == EntryKind::Link || entry.kind == EntryKind::Other)
          output->write({entry, "", "", {}});
        return {};
      },
      [&](std::size_t i, DraftedFile drafted) {
        support.addHeaders(drafted.supportHeaders);
        support.addFunctions(drafted.functions);
        if (drafted.file.entry != nullptr)
          files_[counterpartOf(entries[i].source()).lexically_normal().native()] =
              std::move(drafted.file);
      });
  const fs::path folder = facts.tree.root() / supportFolderName.data();
  for (const auto &[name, text] : support.texts(folder, facts.portedAs.choice))
    output->writeSupport(folder / name, text);
}

/// It starts with a dot, so that no file's name can pass for an option.
fs::path DraftPort::counterpartOf(const fs::path &path) const {
  const Tree &tree = facts_.tree;
  const Entry *entry = tree.find(path);
  if (entry == nullptr && path != tree.root())
    return path;
  return "." /
         (entry != nullptr ? fs::path(entry->ported()) : path).lexically_relative(tree.root());
}

Unit DraftPort::portOf(Unit unit) const {
  const fs::path folder = unit.source.parent_path();
  unit.source = counterpartOf(unit.source);
  // The result must not depend on NVIDIA's headers, which a build's commands often name.
  std::erase_if(unit.paths, [&](const Unit::Folder &each) {
    return isInstalledToolkit(each.path, facts_.tree);
  });
  for (auto &[flag, path] : unit.paths)
    path = counterpartOf(path);
  // The unit may include files from outside the inputs.
  unit.paths.push_back({"-idirafter", folder});
  if (facts_.options.aliases)
    unit.paths.push_back({"-include", fs::path(".") / supportFolderName.data() / "guards.h"});
  return unit;
}

const DraftPort::File *DraftPort::find(llvm::StringRef path) const {
  const auto found = files_.find(path);
  return found != files_.end() ? &found->second : nullptr;
}

llvm::BitVector DraftPort::filesWhere(llvm::function_ref<bool(const File &)> is) const {
  llvm::BitVector found(static_cast<unsigned>(facts_.files.size()));
  for (const auto &named : files_)
    if (is(named.second))
      found.set(static_cast<unsigned>(facts_.tree.indexOf(*named.second.entry)));
  return found;
}

} // namespace musaport
