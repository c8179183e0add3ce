// This check finds what the port changes and a copied file still depends on, such as the name of a
// renamed source in a file of another language.

#include "base/characters.h"
#include "base/read_file.h"
#include "checks/checks.h"
#include "rules/questions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace musaport {
namespace {

/// Prose, data and pictures only speak of the toolkit.
bool isDocument(llvm::StringRef name) {
  const std::string lower = withoutTemplateSuffix(name).lower();
  const llvm::StringRef extension = llvm::sys::path::extension(lower);
  return llvm::is_contained(
             {".md",   ".mdx", ".markdown", ".rst",   ".txt",  ".adoc",  ".asciidoc", ".org",
              ".tex",  ".bib", ".dox",      ".doxy",  ".pod",  ".rtf",   ".html",     ".htm",
              ".xml",  ".svg", ".pdf",      ".ipynb", ".json", ".jsonl", ".sarif",    ".csv",
              ".tsv",  ".log", ".out",      ".patch", ".diff", ".lock",  ".rules",    ".yml",
              ".yaml", ".po",  ".1",        ".3",     ".ptx",  ".mt",    ".orig",     ".bak",
              ".png",  ".jpg", ".gif"},
             extension) ||
         // README, LICENSE, NOTES.
         llvm::none_of(name, [](char c) { return llvm::isLower(c) || c == '.'; }) ||
         llvm::is_contained({"readme", "license", "changelog", "doxyfile"}, lower);
}

/// Whether a line is a comment in one of the languages that bind to CUDA. cgo's comments are code.
bool isComment(llvm::StringRef line) {
  line = line.ltrim();
  return !line.contains("#include") && !line.starts_with("%include") && !line.contains("#cgo") &&
         !line.starts_with("#[") &&
         llvm::any_of(std::array{"#", "//", "/*", "*", "!", "--", ";", "%"},
                      [&](llvm::StringRef start) { return line.starts_with(start); });
}

/// Whether a word is a library of the toolkit's, as a linker, a loader or Fortran's `use` names it.
bool namesLibrary(llvm::StringRef word, llvm::StringRef line, const RuleSet &rules) {
  const std::string stem = word.split('.').first.lower();
  llvm::StringRef library = stem;
  const bool isMarked =
      (word.contains(".so") && library.consume_front("lib")) || library.consume_front("-l");
  library.consume_back("_v2");
  // "cuda" alone is an everyday word.
  const bool isLibrary = (stem != "cuda" && !findLibrary(rules, library).value_or("").empty()) ||
                         rules.list(ListId::FortranModule).contains(library);
  // The line is searched last, since that of a data file can be megabytes long.
  return isLibrary &&
         (isMarked || line.contains("link") || line.ltrim().starts_with_insensitive("use "));
}

/// Whether a word is a name, header or file that the port renames, or has a meaning only beside
/// NVIDIA's software.
bool namesToolkit(llvm::StringRef word, const Survey &survey) {
  const RuleSet &rules = survey.rules;
  if (const Rule *header = rules.findHeader(word);
      header != nullptr && header->renames() && word.contains('.'))
    return true;
  if (cudaDialect.hasExtensionOf(word))
    return llvm::any_of(survey.tree.withFileName(word),
                        [&](std::size_t index) { return survey.tree.entries()[index].renamed; });
  return llvm::any_of(llvm::split(word, '.'), [&](llvm::StringRef name) {
    if (const Rule *rule = rules.findName(name.trim('-')))
      return rule->kind <= RuleKind::Type && rule->renames();
    const Rule *rule = rules.matchString(name);
    return rule != nullptr && rule->conditions.empty();
  });
}

void findUseOfToolkit(const SourceText &source, const Survey &survey,
                      std::vector<Finding> &findings) {
  const llvm::StringRef view = source.view();
  const auto isPart = [](char c) { return isNamePart(c) || c == '.' || c == '-'; };
  bool isInDocstring = false;
  for (const llvm::StringRef whole : llvm::split(view, '\n')) {
    const std::size_t quotes = whole.count("\"\"\"");
    const bool isProse = isInDocstring || quotes > 0 || isComment(whole);
    isInDocstring = isInDocstring != (quotes % 2 == 1);
    const llvm::StringRef line = whole.split("  # ").first;
    for (llvm::StringRef rest = isProse ? "" : line; !(rest = rest.drop_until(isPart)).empty();) {
      const llvm::StringRef word = rest.take_while(isPart);
      rest = rest.drop_front(word.size());
      // A data file is mostly numbers.
      if (llvm::none_of(word, llvm::isAlpha))
        continue;
      if (!namesLibrary(word, line, survey.rules) && !namesToolkit(word, survey))
        continue;
      findings.push_back(
          {FindingId::UnportedFile, Severity::Warning,
           source.positionOf(static_cast<std::size_t>(word.data() - view.data())), word.str(),
           "this file uses " + cite(word) + ", and is copied as it is; port it by hand"});
      return;
    }
  }
}

void findRenamedIncludes(const SourceText &source, const Survey &survey, const Entry &entry,
                         std::vector<Finding> &findings) {
  const ScannedFile file = scan(source);
  for (const Directive &directive : file.directives) {
    const Cursor header(directive.tokens, 0);
    if (header->kind() != TokenKind::HeaderName)
      continue;
    const Include include = survey.includes.read(*header, source);
    if (survey.includes.candidates(include, entry).areAllRenamed())
      findings.push_back({FindingId::UnportedInclude, Severity::Warning,
                          source.positionOf(header->span().begin), include.path,
                          cite(include.path) +
                              " is renamed, but this file is excluded; change this "
                              "line by hand, or use --keep-extensions"});
  }
}

} // namespace

std::vector<Finding> checkCopiedFile(const Survey &survey, const Entry &entry) try {
  constexpr std::uintmax_t largest = 4U << 20U;
  const EntryKind byName = kindOfFile(entry.name());
  const bool isExcludedSource =
      entry.excluded && entry.cutlass == CutlassPart::None && byName == EntryKind::Source;
  const bool mayBeCode = !entry.excluded &&
                         (byName == EntryKind::Other || byName == EntryKind::Python) &&
                         !isDocument(entry.name());
  std::error_code unreadable;
  if (survey.rules.direction().isBack || survey.options.aliases ||
      (!isExcludedSource && !mayBeCode) ||
      std::filesystem::file_size(entry.path, unreadable) > largest)
    return {};
  const SourceText source = readSource(entry);
  std::vector<Finding> findings;
  if (source.isBinary())
    return findings;
  if (isExcludedSource && source.contains(".cu"))
    findRenamedIncludes(source, survey, entry, findings);
  else if (llvm::sys::path::extension(entry.name()).equals_insensitive(".cuf"))
    findings.push_back({FindingId::UnportedFile,
                        Severity::Warning,
                        {},
                        "",
                        "this is CUDA Fortran, and is copied as it is; port it by hand"});
  else if (!isExcludedSource &&
           llvm::any_of(std::array{"cu", "CU", "nccl", "nv"},
                        [&](const char *mark) { return source.contains(mark); }))
    findUseOfToolkit(source, survey, findings);
  return findings;
} catch (const std::runtime_error &) {
  return {}; // Copying the file reports whatever keeps it from being read.
}

} // namespace musaport
