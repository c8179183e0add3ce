// A file that is only copied can still depend on what the port changes.

#include "base/read_file.h"
#include "passes/passes.h"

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
         llvm::any_of(std::array{"readme", "license", "licence", "notice", "changelog", "changes",
                                 "news", "copying", "authors", "install", "todo", "faq",
                                 "doxyfile"},
                      [&](llvm::StringRef stem) { return lower == stem; });
}

/// Whether a line is a comment in one of the languages that bind to CUDA. cgo's comments are code.
bool isComment(llvm::StringRef line) {
  line = line.ltrim();
  return !line.contains("#include") && !line.contains("#cgo") && !line.starts_with("#[") &&
         llvm::any_of(std::array{"#", "//", "/*", "*", "!", "--", ";", "%"},
                      [&](llvm::StringRef start) { return line.starts_with(start); });
}

/// Whether a word is a function or header that the port renames, or a library or module of CUDA's.
bool namesToolkit(llvm::StringRef word, llvm::StringRef line, const RuleSet &rules) {
  llvm::StringRef library = word.split('.').first;
  if ((library.consume_front("lib") && word.contains(".so")) || library.consume_front("-l") ||
      line.contains("link"))
    if (llvm::is_contained({"cudart", "cublas", "cufft", "curand", "cusparse", "cusolver", "nccl"},
                           library) ||
        word == "-lcuda" || word.starts_with("libcuda."))
      return true;
  if (word.equals_insensitive("cudafor"))
    return true;
  if (const Rule *header = rules.findHeader(word);
      header != nullptr && header->renames() && word.contains('.'))
    return true;
  return llvm::any_of(llvm::split(word, '.'), [&](llvm::StringRef name) {
    const Rule *rule = rules.findName(name.trim('-'));
    return rule != nullptr && rule->kind <= RuleKind::Type && rule->renames();
  });
}

void findUseOfToolkit(const SourceText &source, const RuleSet &rules, FilePlan &plan) {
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
      if (!namesToolkit(word, line, rules))
        continue;
      plan.findings.push_back(
          {FindingId::UnportedFile, Severity::Warning,
           source.positionOf(static_cast<std::size_t>(word.data() - view.data())), word.str(),
           "this file uses " + cite(word) + ", and is copied as it is; port it by hand"});
      return;
    }
  }
}

void findRenamedIncludes(const SourceText &source, const TreeContext &context, const Entry &entry,
                         FilePlan &plan) {
  const ScannedFile file = scan(source);
  for (const Directive &directive : file.directives) {
    const Cursor header(directive.tokens, 0);
    if (header->kind() != TokenKind::HeaderName)
      continue;
    const Include include = context.includes.read(*header, source);
    const auto meant = context.includes.candidates(include, entry);
    if (!meant.empty() && llvm::all_of(meant, std::mem_fn(&Entry::renamed)))
      plan.findings.push_back({FindingId::UnportedInclude, Severity::Warning,
                               source.positionOf(header->span().begin), include.path,
                               cite(include.path) +
                                   " is renamed, but this file is excluded; change this "
                                   "line by hand, or use --keep-extensions"});
  }
}

} // namespace

FilePlan planCopiedFile(const TreeContext &context, const Entry &entry) try {
  constexpr std::uintmax_t largest = 4U << 20U;
  const EntryKind byName = kindOfFile(entry.name());
  const bool isExcludedSource = entry.excluded && byName == EntryKind::Source;
  std::error_code unreadable;
  if (context.rules.direction().isBack || context.options.aliases ||
      !(isExcludedSource ||
        (!entry.excluded && byName == EntryKind::Other && !isDocument(entry.name()))) ||
      std::filesystem::file_size(entry.path, unreadable) > largest)
    return {};
  const SourceText source = readSource(entry);
  FilePlan plan;
  if (source.isBinary())
    return plan;
  if (isExcludedSource && source.contains(".cu"))
    findRenamedIncludes(source, context, entry, plan);
  else if (!isExcludedSource &&
           (source.contains("cu") || source.contains("CU") || source.contains("nccl")))
    findUseOfToolkit(source, context.rules, plan);
  return plan;
} catch (const std::runtime_error &) {
  return {}; // Copying the file reports whatever keeps it from being read.
}

} // namespace musaport
