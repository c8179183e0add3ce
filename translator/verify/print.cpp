#include "report/plain_text.h"
#include "verify/verdict.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace musaport::verify {
namespace {

struct Spelling {
  const char *id;
  const char *words;
};

constexpr std::array<Spelling, 5> verdicts{
    {{"identical", "identical"},
     {"rewritten", "changed by a named rewrite"},
     {"original-does-not-compile", "original does not compile"},
     {"different", "different"},
     {"does-not-compile", "does not compile"}}};
constexpr std::array<Spelling, 4> parts{{{"kernel", "kernel"},
                                         {"device-function", "device function"},
                                         {"device-data", "device data"},
                                         {"host", "host code"}}};

constexpr std::array<Spelling, 3> kinds{
    {{"name", "unsupported"}, {"ptx", "inline PTX"}, {"lost-work", "the function"}}};

const Spelling &spellingOf(Verdict verdict) {
  return verdicts.at(static_cast<std::size_t>(verdict));
}

const Spelling &spellingOf(Part part) {
  return parts.at(static_cast<std::size_t>(part));
}

std::string valid(const std::string &text) {
  return llvm::json::isUTF8(text) ? text : printable(text);
}

llvm::json::Array toJson(const std::vector<Remnant> &remnants) {
  llvm::json::Array array;
  for (const Remnant &remnant : remnants)
    array.emplace_back(
        llvm::json::Object{{"file", valid(remnant.file)},
                           {"line", remnant.line},
                           {"name", valid(remnant.name)},
                           {"kind", kinds.at(static_cast<std::size_t>(remnant.kind)).id}});
  return array;
}

llvm::json::Object toJson(const UnitVerdict &unit) {
  llvm::json::Array kernels;
  llvm::json::Array others;
  for (const ItemVerdict &item : unit.items)
    (item.part == Part::Kernel ? kernels : others)
        .emplace_back(llvm::json::Object{{"name", valid(item.name)},
                                         {"part", spellingOf(item.part).id},
                                         {"verdict", spellingOf(item.verdict).id}});
  return llvm::json::Object{
      {"file", valid(unit.file)},       {"verdict", spellingOf(unit.verdict).id},
      {"message", valid(unit.message)}, {"timedOut", unit.timedOut},
      {"rewrites", unit.rewrites},      {"kernels", std::move(kernels)},
      {"others", std::move(others)},    {"configuration", valid(unit.configuration)}};
}

} // namespace

void printUnit(llvm::raw_ostream &out, const UnitVerdict &unit) {
  out << printable(unit.file);
  if (!unit.configuration.empty())
    out << " (" << printable(unit.configuration) << ')';
  out << ": " << spellingOf(unit.verdict).words;
  if (unit.verdict == Verdict::Rewritten)
    out << " (" << llvm::join(unit.rewrites, ", ") << ")";
  out << (unit.message.empty() ? "" : ": ") << printable(unit.message) << '\n';
  for (const ItemVerdict &item : unit.items)
    out << "  " << spellingOf(item.part).words << ' ' << printable(item.name) << ": "
        << spellingOf(item.verdict).words << '\n';
}

void printEnd(llvm::raw_ostream &out, const Verification &result) {
  for (const Remnant &left : result.untranslated)
    out << printable(left.file) << ':' << left.line << ": " << cite(printable(left.name))
        << " is not translated, and has no finding or exclusion\n";
  for (const Remnant &live : result.live)
    out << printable(live.file) << ':' << live.line << ": "
        << kinds.at(static_cast<std::size_t>(live.kind)).words << ' ' << cite(printable(live.name))
        << (live.kind == Remnant::Kind::LostWork ? " gives up or does nothing in the branches that "
                                                   "MUSA takes, and does work in NVIDIA's\n"
                                                 : " is live in the branches that MUSA takes\n");
  std::vector<std::string> counts;
  for (const auto &[index, spelling] : llvm::enumerate(verdicts))
    if (const std::size_t count = result.count(static_cast<Verdict>(index)); count > 0)
      counts.push_back(std::to_string(count) + " " + spelling.words);
  out << "Files:  " << (counts.empty() ? "none" : llvm::join(counts, ", ")) << '\n';
  const std::size_t unchecked = result.count(Verdict::OriginalDoesNotCompile);
  const std::string coverage = unchecked == 0
                                   ? ""
                                   : " with " + std::to_string(result.units.size() - unchecked) +
                                         " of " + counted(result.units.size(), "file") +
                                         " checked and " + std::to_string(unchecked) + " unchecked";
  if (unchecked == result.units.size())
    out << "Failed: nothing could be compared.\n";
  else if (!result.passed())
    out << "Failed" << coverage << ".\n";
  else
    out << "Passed" << coverage << ": same code on NVIDIA through the shim"
        << (result.count(Verdict::Rewritten) > 0 ? ", but for the named rewrites" : "")
        << (unchecked > 0 ? ". Nothing is known of the unchecked ones" : "") << ".\n";
}

void printJson(llvm::raw_ostream &out, const Verification &result) {
  llvm::json::Object summary{{"passed", result.passed()}};
  for (const auto &[index, spelling] : llvm::enumerate(verdicts))
    summary[spelling.id] = result.count(static_cast<Verdict>(index));
  llvm::json::Array files;
  for (const UnitVerdict &unit : result.units)
    files.emplace_back(toJson(unit));
  llvm::json::OStream(out, 2).value(
      llvm::json::Object{{"schema", 1},
                         {"version", MUSAPORT_VERSION},
                         {"summary", std::move(summary)},
                         {"files", std::move(files)},
                         {"untranslated", toJson(result.untranslated)},
                         {"live", toJson(result.live)}});
  out << '\n';
}

} // namespace musaport::verify
