#include "base/embedded_files.h"
#include "report/finding_docs.h"
#include "report/formats.h"
#include "report/kernel_words.h"
#include "report/plain_text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SHA256.h"

namespace musaport {
namespace {

using llvm::json::Array;
using llvm::json::OStream;

llvm::StringRef part(std::string_view stem) {
  return std::ranges::find(htmlParts(), stem, &EmbeddedFile::stem)->text;
}

/// [first line, first ported line, rows]. A row is a line that stays, or [line, ported line].
Array toJson(const Hunk &hunk) {
  Array rows;
  for (const DiffRow &row : hunk.rows) {
    if (row.before == row.after)
      rows.emplace_back(row.before);
    else
      rows.emplace_back(Array{row.before, row.after});
  }
  return Array{hunk.before, hunk.after, std::move(rows)};
}

void writeFiles(OStream &json, const Assessment &all) {
  for (const AssessedFile &file : all.files)
    json.object([&] {
      json.attribute("path", printable(file.path));
      json.attribute("ported", printable(file.portedPath));
      json.attribute("edits", file.edits);
      json.attributeArray("diff", [&] {
        for (const Hunk &hunk : file.diff)
          json.value(toJson(hunk));
      });
    });
}

Array toJson(const NamedPlace &place) {
  return Array{printable(place.name), place.file, place.line};
}

void writeKernels(OStream &json, const KernelTable &table, llvm::ArrayRef<WorkItem> workList) {
  json.attribute("aboutKernels", meaningOfReady.str() + " " + describeExactness(table));
  json.attributeArray("kernels", [&] {
    for (const Kernel &kernel : table.kernels) {
      Array chain;
      for (const NamedPlace &step : kernel.chain)
        chain.emplace_back(toJson(step));
      json.value(Array{toJson(kernel), spelling(kernel.status), std::move(chain),
                       printable(kernel.reason), kernel.sharesFileWithErrors, kernel.isExact});
    }
  });
  json.attributeArray("work", [&] {
    for (const WorkItem &item : workList)
      json.value(Array{toJson(item), describeGain(item), printable(adviceFor(item))});
  });
}

std::string dataOf(const Assessment &all) {
  std::string text;
  llvm::raw_string_ostream out(text);
  OStream json(out);
  // Messages repeat, so each is stored once.
  llvm::MapVector<llvm::StringRef, std::size_t> messages;
  json.object([&] {
    json.attribute("title", printable(all.title));
    writeSummary(json, all);
    writeKernels(json, all.kernels.value_or(KernelTable()), all.workList);
    json.attributeArray("files", [&] { writeFiles(json, all); });
    json.attributeArray("findings", [&] {
      for (const AssessedFinding &finding : all.findings)
        json.value(Array{spelling(finding.id), spelling(finding.severity), finding.file,
                         finding.position.line, printable(finding.name),
                         messages.try_emplace(finding.message, messages.size()).first->second,
                         finding.isNew, finding.library});
    });
    json.attributeArray("messages", [&] {
      for (const llvm::StringRef message : messages.keys())
        json.value(printable(message));
    });
    json.attributeArray("fixed", [&] {
      if (all.comparison)
        for (const PastFinding &past : all.comparison->fixed)
          json.value(printable(past.file + ": " + past.message));
    });
    json.attributeObject("help", [&] {
      for (const auto [index, id] : llvm::enumerate(findingIds()))
        json.attribute(id, docsOf(static_cast<FindingId>(index)).plain());
    });
  });
  // With no '<' left, nothing in it can end the script element or open a comment.
  return llvm::join(llvm::split(text, '<'), "\\u003c");
}

/// The digest by which the content security policy lets only the page's own script and style run.
std::string digestOf(llvm::StringRef text) {
  return llvm::encodeBase64(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)));
}

} // namespace

void printHtml(llvm::raw_ostream &out, const Assessment &assessment) {
  const std::map<llvm::StringRef, std::string> fills{{"style", part("style").str()},
                                                     {"style-digest", digestOf(part("style"))},
                                                     {"script", part("script").str()},
                                                     {"script-digest", digestOf(part("script"))},
                                                     {"data", dataOf(assessment)}};
  for (const auto [index, piece] :
       llvm::enumerate(llvm::to_vector(llvm::split(part("page"), "@@"))))
    out << (index % 2 == 0 ? piece : llvm::StringRef(fills.at(piece)));
}

} // namespace musaport
