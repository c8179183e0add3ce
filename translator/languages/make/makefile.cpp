#include "languages/build_files.h"
#include "languages/file_patterns.h"
#include "languages/flags.h"
#include "languages/make/flags.h"

namespace musaport::build {
namespace {

constexpr const char *sdkDefinition = "MUSA_PATH ?= $(or $(MUSA_HOME),/usr/local/musa)";

bool isRootVariable(llvm::StringRef name) {
  return name == "CUDA_PATH" || name == "CUDA_HOME";
}

bool hasPurpose(llvm::StringRef word, std::initializer_list<NvccOption::Purpose> purposes) {
  const auto flag = readNvccFlag(word);
  return flag && llvm::is_contained(purposes, flag->option->purpose);
}

bool asksQuestion(llvm::StringRef word) {
  return llvm::is_contained(
      {"--version", "-V", "--help", "-h", "--list-gpu-arch", "--list-gpu-code"}, word);
}

bool namesArchitecture(llvm::StringRef word) {
  return hasPurpose(word, {NvccOption::Purpose::Architecture}) ||
         word.starts_with("--offload-arch");
}

bool needsNoRuntime(llvm::StringRef word) {
  using enum NvccOption::Purpose;
  return hasPurpose(word, {Step, Relocatable}) || word == "-lmusart";
}

class MakePorter {
public:
  explicit MakePorter(Editor &editor)
      : editor_(editor), outline_(editor.view(), editor.comments()) {}

  void run() {
    findRoots();
    findProse();
    std::vector<std::string> opening = portMakeFlags(editor_, outline_);
    shieldCommas();
    for (const MakeOutline::Command &command : outline_.commands())
      complete(command);
    reportImplicitRules();
    for (const MakeStatement &line : outline_.lines())
      portLine(line);
    // A definition further down may be inside a conditional, or after an immediate use.
    if (firstSdkUse_ < firstSdkDefinition_ && !editor_.view().contains(sdkDefinition))
      opening.insert(opening.begin(), sdkDefinition);
    editor_.addBefore({editor_.source().lineAt(firstCode()).begin, 0}, opening);
  }

private:
  [[nodiscard]] std::size_t firstCode() const {
    for (const Span code : editor_.code())
      if (const std::size_t gap = sizeOfGap(editor_.text(code), 0); gap < code.size())
        return code.begin + gap;
    return 0;
  }

  void useSdk(std::size_t offset) { firstSdkUse_ = std::min(firstSdkUse_, offset); }

  /// Finds the variables that hold the toolkit's folder, and replaces the two well-known ones.
  void findRoots() {
    for (const MakeStatement &line : outline_.lines()) {
      const llvm::StringRef name = editor_.text(line.variable);
      const llvm::StringRef value = editor_.text(line.value).trim();
      if (line.kind != MakeStatement::Kind::Assignment)
        continue;
      if (value.contains("/usr/local/cuda") || isRootVariable(value.trim("$(){}")))
        roots_.insert(name);
      if (!isRootVariable(name))
        continue;
      editor_.replace({line.variable.begin, line.span.end}, sdkDefinition);
      if (line.isCertain)
        firstSdkDefinition_ = std::min(firstSdkDefinition_, line.span.begin);
    }
  }

  /// Messages keep their words.
  void findProse() {
    for (const MakeOutline::Command &command : outline_.commands())
      if (command.isMessage)
        prose_.push_back(command.span());
    for (const char *function : {"$(info ", "$(warning ", "$(error "})
      for (std::size_t at = editor_.view().find(function); at != llvm::StringRef::npos;
           at = editor_.view().find(function, prose_.back().end))
        prose_.push_back(
            {at, endOfComputedPart(editor_.view().take_front(editor_.source().lineAt(at).end), at,
                                   Language::Make)});
    prose_ = sortedApart(std::move(prose_));
  }

  /// The comma of a new `-Wl,` must not part the arguments of a function around it.
  void shieldCommas() {
    editor_.edits().escapeNewText([&](std::size_t offset, std::string &text) {
      if (text != "-Wl,")
        return;
      const llvm::ArrayRef<MakeStatement> lines = outline_.lines();
      const MakeStatement *line = std::ranges::upper_bound(
          lines, offset, {}, [](const MakeStatement &each) { return each.span.end; });
      if (line != lines.end() && line->span.contains(offset))
        if (const auto bracket = findCallPartedAt(editor_.view(), line->span, offset))
          text = bracket == '{' ? "${strip -Wl,}" : "$(strip -Wl,)";
    });
  }

  /// nvcc needs neither an architecture nor its runtime named, and mcc needs both.
  void complete(const MakeOutline::Command &command) {
    const Word *compiler = outline_.findCompiler(command.words);
    if (compiler == nullptr)
      return;
    hasCompilerCall_ = true;
    reportVersionQuestion(editor_, command.words);
    const Span call{compiler->outer.begin, command.span().end};
    if (outline_.surelyGives(call, questions_))
      return;
    if (!outline_.surelyGives(call, architectures_))
      editor_.insert(compiler->outer.end, " " + editor_.context().archFlag());
    if (!outline_.surelyGives(call, withoutLinking_)) {
      editor_.insert(call.end, " -L$(MUSA_PATH)/lib -lmusart");
      useSdk(call.end);
    }
  }

  void reportImplicitRules() {
    for (const MakeStatement &line : outline_.lines())
      if (const llvm::StringRef name = editor_.text(line.variable);
          !hasCompilerCall_ && (name == "CC" || name == "CXX") && outline_.isCompilerVariable(name))
        editor_.report(line.variable, Severity::Warning,
                       "is nvcc for rules that are not in this file. mcc also needs " +
                           editor_.context().archFlag() + ", and -lmusart when it links");
  }

  void portLine(const MakeStatement &line) {
    forEachName(editor_.view(), line.value, [&](Span name) { portName(name, line); }, "-");
    if (findSpan(prose_, line.span.end - 1) == nullptr) {
      portPatternsOf(line.value, 0);
      renameToolkitHeaders(editor_, line.value);
      reportToolkitName(editor_, line.value);
    }
    followRenamedFiles(editor_, line.span);
    if (findSpan(prose_, line.span.end - 1) == nullptr)
      reportBareExtensions(editor_, line.value);
  }

  void portPatternsOf(Span span, int depth) {
    for (const Word &word : splitWords(editor_.view(), span, Language::Make)) {
      checkGlob(editor_, word.inner, Language::Make);
      for (const MakeReference &call : findMakeReferences(editor_.view(), word.inner))
        for (const Span argument : depth < deepestNesting ? call.arguments : std::vector<Span>())
          portPatternsOf(argument, depth + 1);
    }
  }

  void portName(Span span, const MakeStatement &line) {
    if (editor_.text(span) == "-nvcc") // A recipe may start with a dash.
      ++span.begin;
    const llvm::StringRef name = editor_.text(span);
    const llvm::StringRef before = editor_.view().take_front(span.begin);
    const bool isReference = before.ends_with("$(") || before.ends_with("${");
    const bool isProse = findSpan(prose_, span.begin) != nullptr;
    const auto replace = [&](Span replaced, const char *text) {
      if (editor_.isOpen(replaced))
        useSdk(replaced.begin);
      editor_.replace(replaced, text);
    };
    const bool isClosed = editor_.view().substr(span.end, 1).find_first_of(")}") == 0;
    if (isReference && isClosed && (isRootVariable(name) || roots_.contains(name)))
      portLibraryFolder(editor_, span.end + 1);
    if (isRootVariable(name) && (isReference || !isProse)) {
      replace(span, "MUSA_PATH");
    } else if (isProse || isReference) {
      return;
    } else if (const auto root = toolkitRootAt(editor_.view(), span)) {
      replace(*root, "$(MUSA_PATH)");
      portLibraryFolder(editor_, root->end);
    } else if (name == "nvcc" && (before.ends_with("/") || isComparedByName(before, line))) {
      editor_.replace(span, "mcc");
    } else if (name == "nvcc") {
      replace(span, "$(MUSA_PATH)/bin/mcc");
    } else if (editor_.rules().list(ListId::NvidiaTool).contains(name) || isNvccFlag(name)) {
      editor_.leave(span, Severity::Warning, noTool);
    } else if (name == "--version" && before.take_back(32).contains_insensitive("nvcc")) {
      editor_.leave(span, Severity::Warning, versionDiffers);
    } else {
      portLibraryFile(editor_, span);
    }
  }

  /// Whether the word after `before` is compared with a program's name without its folder.
  [[nodiscard]] bool isComparedByName(llvm::StringRef before, const MakeStatement &line) const {
    return before.ends_with("%") || before.rtrim().ends_with("findstring") ||
           (line.kind == MakeStatement::Kind::Conditional &&
            editor_.text(line.span).contains("notdir"));
  }

  Editor &editor_;
  MakeOutline outline_;
  MakeOutline::WordSearch questions_{asksQuestion};
  MakeOutline::WordSearch architectures_{namesArchitecture};
  MakeOutline::WordSearch withoutLinking_{needsNoRuntime};
  llvm::StringSet<> roots_;
  std::vector<Span> prose_;
  bool hasCompilerCall_ = false;
  std::size_t firstSdkUse_ = SIZE_MAX;
  std::size_t firstSdkDefinition_ = SIZE_MAX;
};

} // namespace

void portMakefile(Editor &editor) {
  MakePorter(editor).run();
}

} // namespace musaport::build
