#include "pipeline/port.h"

#include "base/parallel.h"
#include "passes/passes.h"
#include "pipeline/survey.h"
#include "report/patch.h"

namespace musaport {
namespace {

struct EntryResult {
  FilePlan plan;
  std::string printed;
  std::string failure;
};

EntryResult portEntry(const Entry &entry, const TreeContext &context, Output &output) {
  EntryResult result;
  try {
    if (entry.isCode()) {
      const SourceText source = readSource(entry);
      result.plan = planFile(context, entry, source);
      result.printed = output.write({entry, source.bytes(), source.apply(result.plan.edits)});
    } else {
      result.printed = output.write({entry});
    }
  } catch (const std::runtime_error &error) {
    result.failure = error.what();
  }
  return result;
}

class PatchOutput : public Output {
public:
  explicit PatchOutput(const Tree &tree) : tree_(tree) {}

  std::string write(const PortedEntry &item) override {
    return item.differs() ? formatPatch(item.entry, tree_.root(), item.original, item.ported) : "";
  }

private:
  const Tree &tree_;
};

} // namespace

void port(Tree &tree, const RuleSet &rules, const PortOptions &options, Output &output,
          llvm::raw_ostream &results, TextReport &report) {
  const IncludeResolver includes(tree, options.flags.includeFolders);
  TreeFacts facts = survey(tree, rules, includes, options.jobs);
  facts.own.declared.insert_range(options.flags.macros);
  facts.own.defined.insert_range(options.flags.macros);
  const TreeContext context{tree, rules, facts, includes, options.keepExtensions};

  output.begin();
  mapInOrder(
      tree.entries().size(), options.jobs,
      [&](std::size_t i) { return portEntry(tree.entries()[i], context, output); },
      [&](std::size_t i, const EntryResult &result) {
        results << result.printed;
        report.add(tree.entries()[i], result.plan);
        if (!result.failure.empty())
          report.addFailure(result.failure);
      });
  output.end();
}

std::unique_ptr<Output> makePatchOutput(const Tree &tree) {
  return std::make_unique<PatchOutput>(tree);
}

} // namespace musaport
