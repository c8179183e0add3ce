#include "report/formats.h"
#include "report/kernel_words.h"
#include "report/plain_text.h"

namespace musaport {
namespace {

using llvm::json::OStream;

void writeUses(OStream &json, llvm::StringRef key, const Uses::Table &table) {
  json.attributeObject(key, [&] {
    for (const auto &row : table)
      json.attributeObject(row.first, [&] {
        for (const auto [status, count] : llvm::zip(statusNames, row.second))
          json.attribute(status, count);
      });
  });
}

void writeFields(OStream &json, const PastFinding &finding) {
  json.attribute("id", finding.id);
  json.attribute("severity", spelling(finding.severity));
  json.attribute("file", validUtf8(finding.file));
  json.attribute("line", finding.position.line);
  json.attribute("column", finding.position.column);
  json.attribute("name", validUtf8(finding.name));
  json.attribute("message", validUtf8(finding.message));
  json.attribute("fingerprint", finding.fingerprint);
}

void writeLists(OStream &json, const Assessment &all) {
  json.attributeArray("handWork", [&] {
    for (const std::size_t index : all.handWork)
      json.object([&] {
        json.attribute("file", validUtf8(all.files[index].path));
        json.attribute("errors", all.files[index].findings.back());
      });
  });
  json.attributeArray("blockers", [&] {
    for (const WorkItem &item : all.workList)
      if (item.id != FindingId::Emulated)
        json.object([&] {
          json.attribute("id", spelling(item.id));
          json.attribute("name", validUtf8(item.name));
          json.attribute("uses", item.uses);
          json.attribute("reach", item.reach);
        });
  });
  json.attributeArray("failures", [&] {
    for (const std::string &failure : all.totals.failures)
      json.value(validUtf8(failure));
  });
}

void writePlace(OStream &json, const NamedPlace &place, const Assessment &all) {
  json.attribute("name", validUtf8(place.name));
  json.attribute("file", validUtf8(all.files[place.file].path));
  json.attribute("line", place.line);
}

void writeKernel(OStream &json, const Kernel &kernel, const Assessment &all) {
  writePlace(json, kernel, all);
  json.attribute("status", spelling(kernel.status));
  json.attribute("exact", kernel.isExact);
  json.attribute("sharesFileWithErrors", kernel.sharesFileWithErrors);
  if (kernel.chain.empty())
    return;
  json.attribute("reason", validUtf8(kernel.reason));
  json.attributeArray("chain", [&] {
    for (const NamedPlace &step : kernel.chain)
      json.object([&] { writePlace(json, step, all); });
  });
}

void writeWorkItem(OStream &json, const WorkItem &item, const Assessment &all) {
  writePlace(json, item, all);
  json.attribute("id", spelling(item.id));
  json.attribute("concern", spelling(item.concern));
  json.attribute("frees", item.frees);
  json.attribute("affects", item.affects);
  json.attribute("uses", item.uses);
  json.attribute("reach", item.reach);
  json.attribute("advice", validUtf8(adviceFor(item)));
}

} // namespace

void writeKernelCounts(OStream &json, const Assessment &assessment) {
  if (assessment.kernels)
    json.attributeObject("kernels", [&] {
      for (const auto [name, count] : llvm::zip(kernelStatusNames, assessment.kernels->counts()))
        json.attribute(name, count);
    });
}

void writeChoices(OStream &json, const Assessment &assessment) {
  if (!assessment.totals.cutlass.empty())
    json.attribute("cutlass", validUtf8(assessment.totals.cutlass));
  const std::optional<PortedAs> &card = assessment.totals.portedAs;
  if (!card)
    return;
  json.attribute("like", card->card.name());
  json.attribute("cuda", card->cudaText());
  json.attribute("likeReason", validUtf8(card->sentence()));
  if (!card->alternative.empty())
    json.attribute("likeAlternative", card->alternative);
}

void writeSummary(OStream &json, const Assessment &assessment) {
  const Totals &totals = assessment.totals;
  json.attributeObject("summary", [&] {
    writeKernelCounts(json, assessment);
    json.attribute("version", MUSAPORT_VERSION);
    json.attribute("target", assessment.target.name);
    writeChoices(json, assessment);
    json.attribute("files", totals.sources);
    json.attribute("errors", totals.findings[2]);
    json.attribute("warnings", totals.findings[1]);
    json.attribute("notes", totals.findings[0]);
    json.attribute("suppressed", totals.suppressed);
    json.attribute("byTokensAlone", totals.lacksSemanticPass);
    json.attributeObject("changes", [&] {
      json.attribute("names", totals.names);
      json.attribute("includes", totals.includes);
      json.attribute("guards", totals.guards);
      json.attribute("ptx", totals.lowered);
    });
    if (const auto &comparison = assessment.comparison)
      json.attributeObject("baseline", [&] {
        json.attribute("new", comparison->addedCount());
        json.attribute("fixed", comparison->fixed.size());
        json.attribute("unchanged", comparison->unchanged);
      });
    writeUses(json, "families", assessment.uses.byFamily);
    writeUses(json, "formats", assessment.uses.byFormat);
    json.attributeObject("cpuToolkitLacks", [&] {
      for (const auto &[name, count] : assessment.uses.lackedOnCpu)
        json.attribute(validUtf8(name), count);
    });
    writeLists(json, assessment);
  });
}

void printJson(llvm::raw_ostream &out, const Assessment &assessment) {
  OStream json(out, /*IndentSize=*/1);
  json.object([&] {
    json.attribute("schema", 1);
    writeSummary(json, assessment);
    if (const auto &table = assessment.kernels) {
      json.attributeArray("kernels", [&] {
        for (const Kernel &kernel : table->kernels)
          json.object([&] { writeKernel(json, kernel, assessment); });
      });
      json.attributeArray("workList", [&] {
        for (const WorkItem &item : assessment.workList)
          json.object([&] { writeWorkItem(json, item, assessment); });
      });
    }
    json.attributeArray("findings", [&] {
      for (const AssessedFinding &finding : assessment.findings)
        json.object([&] {
          writeFields(json, {spelling(finding.id).str(), finding.severity,
                             assessment.files[finding.file].path, finding.position, finding.name,
                             finding.message, finding.fingerprint});
          if (assessment.comparison)
            json.attribute("baseline", finding.isNew ? "new" : "unchanged");
        });
    });
    if (assessment.comparison)
      json.attributeArray("fixed", [&] {
        for (const PastFinding &finding : assessment.comparison->fixed)
          json.object([&] { writeFields(json, finding); });
      });
  });
  out << '\n';
}

} // namespace musaport
