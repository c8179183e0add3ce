#include "report/assessor.h"

#include "report/baseline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace musaport {

Assessor::Assessor(llvm::raw_ostream &diagnostics, const Tree &tree, AssessorOptions options)
    : Report(diagnostics), tree_(tree), options_(std::move(options)),
      fileIndexes_(tree.entries().size()), studied_(tree.entries().size()) {
  result_.title = options_.root.filename();
  result_.target = options_.target;
  if (!options_.repository.empty() && options_.repository != options_.root)
    result_.placeInRepository = options_.root.lexically_relative(options_.repository);
}

void Assessor::study(const Entry &entry, const FilePlan &plan, const SourceText &source,
                     llvm::StringRef ported) {
  Studied &studied = studied_[tree_.indexOf(entry)];
  studied.excerpts = takeExcerpts(source, plan.findings);
  // Reports get published, so they quote no line of a private file.
  if (entry.isPrivate)
    for (Excerpt &excerpt : studied.excerpts)
      excerpt = {.character = excerpt.character};
  else if (options_.keepsDiffs)
    studied.diff = diffSideBySide(source, ported, plan.findings);
}

void Assessor::add(const Entry &entry, const FilePlan &plan) {
  const std::size_t index = tree_.indexOf(entry);
  fileIndexes_[index] = result_.files.size();
  if (entry.isCode() || !plan.findings.empty() || !plan.edits.empty())
    result_.files.push_back(
        {.path = entry.source().lexically_relative(options_.root),
         .portedPath = std::filesystem::path(entry.ported()).lexically_relative(options_.root),
         .shown = entry.shown(),
         .edits = plan.edits.size(),
         .diff = std::move(studied_[index].diff)});
  entries_.resize(result_.files.size(), index);
  Report::add(entry, plan);
  result_.uses.merge(plan.uses);
  for (const std::size_t included : plan.includedEntries)
    includes_.push_back({static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(included)});
  studied_[index] = {};
}

void Assessor::addKernels(KernelTable &&table, std::vector<WorkItem> &&workList) {
  KernelTable &kept = result_.kernels.emplace(std::move(table));
  result_.workList = std::move(workList);
  const auto renumber = [&](NamedPlace &place) { place.file = fileIndexes_[place.file]; };
  for (Kernel &kernel : kept.kernels) {
    renumber(kernel);
    llvm::for_each(kernel.chain, renumber);
  }
  llvm::for_each(result_.workList, renumber);
}

void Assessor::addFinding(const Entry &entry, const Finding &finding, std::size_t index) {
  Studied &studied = studied_[tree_.indexOf(entry)];
  AssessedFile &file = result_.files.back();
  ++file.findings.at(static_cast<std::size_t>(finding.severity));
  result_.findings.push_back({finding, result_.files.size() - 1,
                              std::move(studied.excerpts.at(index)),
                              fingerprintOf(finding, file.path)});
}

/// Stored baselines depend on every byte of this.
std::string Assessor::fingerprintOf(const Finding &finding, const std::string &path) {
  // One that stands for a name's uses in the tree, or in a file, goes wherever the first use is.
  const bool isOncePerTree = finding.id == FindingId::MappedApi;
  const bool isOncePerFile = isOncePerTree || finding.id == FindingId::NumberFormat;
  std::string key =
      llvm::join_items('\0', spelling(finding.id), finding.name, isOncePerTree ? "" : path,
                       isOncePerFile ? "" : finding.context);
  const unsigned occurrence = occurrences_[key]++;
  key += '\0' + std::to_string(occurrence);
  return llvm::utohexstr(llvm::xxh3_64bits(key), /*LowerCase=*/true, /*Width=*/16);
}

std::size_t Assessor::reachOf(const WorkItem &item, const IncludeGraph &includes) {
  IncludeGraph::Files reached;
  for (const auto &[entry, isAlwaysRead] : item.files)
    if (isAlwaysRead)
      reached.push_back(entry);
  reached = includes.withIncluders(reached);
  return reached.size() +
         llvm::count_if(llvm::make_first_range(item.files),
                        [&](std::size_t entry) { return !llvm::binary_search(reached, entry); });
}

/// The errors of `verify --sdk` stop the build, and nothing is known of kernels.
void Assessor::listWorkWithoutKernels() {
  std::map<std::pair<FindingId, llvm::StringRef>, WorkItem> items;
  for (const AssessedFinding &finding : result_.findings) {
    if (finding.severity != Severity::Error)
      continue;
    WorkItem &item = items[{finding.id, finding.name}];
    item.name = finding.name;
    item.id = finding.id;
    item.concern = Concern::HostCode;
    if (item.uses == 0)
      item.startAt(finding, finding.file);
    item.add(finding, entries_[finding.file], false);
  }
  llvm::append_range(result_.workList, llvm::make_second_range(items));
}

bool Assessor::failsAt(Severity severity) const {
  return result_.comparison ? hasAtOrAbove(result_.comparison->added, severity)
                            : Report::failsAt(severity);
}

const Assessment &Assessor::finish(const Baseline *baseline) {
  result_.totals = totals();
  if (!result_.kernels)
    listWorkWithoutKernels();
  const IncludeGraph includes(std::move(includes_));
  for (WorkItem &item : result_.workList)
    item.reach = reachOf(item, includes);
  std::ranges::stable_sort(result_.workList, [](const WorkItem &a, const WorkItem &b) {
    return std::tie(a.concern, b.frees, b.affects, b.reach, b.uses, a.file, a.line) <
           std::tie(b.concern, a.frees, a.affects, a.reach, a.uses, b.file, b.line);
  });
  for (const auto [index, file] : llvm::enumerate(result_.files))
    if (file.needsHandWork())
      result_.handWork.push_back(index);
  std::ranges::stable_sort(result_.handWork, std::greater(),
                           [&](std::size_t index) { return result_.files[index].findings.back(); });
  if (baseline == nullptr)
    return result_;
  std::set<std::filesystem::path> inputs;
  for (const Entry &entry : tree_.entries())
    if (entry.isInput())
      inputs.insert(entry.input());
  result_.comparison = baseline->compare(result_.findings, [&](const std::string &file) {
    return llvm::any_of(inputs,
                        [&](const auto &input) { return isWithin(options_.root / file, input); });
  });
  return result_;
}

} // namespace musaport
