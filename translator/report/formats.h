#pragma once

// One file for each format. docs/reports.md describes them.

#include "report/assessment.h"

#include "llvm/Support/JSON.h"

namespace musaport {

void printText(llvm::raw_ostream &out, const Assessment &assessment);
/// Folds nothing, and cuts no list short.
void printFullText(llvm::raw_ostream &out, const Assessment &assessment);
void printJson(llvm::raw_ostream &out, const Assessment &assessment);
void printSarif(llvm::raw_ostream &out, const Assessment &assessment);
void printMarkdown(llvm::raw_ostream &out, const Assessment &assessment);
void printHtml(llvm::raw_ostream &out, const Assessment &assessment);

/// The attribute "summary" of the JSON report, which the HTML one holds too.
void writeSummary(llvm::json::OStream &json, const Assessment &assessment);

/// Its attribute "kernels", which SARIF's run holds too.
void writeChoices(llvm::json::OStream &json, const Assessment &assessment);
void writeKernelCounts(llvm::json::OStream &json, const Assessment &assessment);

/// The findings that say the same, in the order of their first ones. With a baseline, only the new.
std::vector<std::vector<const AssessedFinding *>> foldRepeats(const Assessment &assessment);

} // namespace musaport
