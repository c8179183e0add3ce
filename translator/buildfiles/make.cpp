#include "buildfiles/build_files.h"
#include "buildfiles/toolkit_names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace musaport::build {
namespace {

constexpr const char *sdkDefinition = "MUSA_PATH ?= $(or $(MUSA_HOME),/usr/local/musa)";

/// A logical line without its comment.
struct Line {
  Span span;
  bool isRecipe = false;
  /// For an assignment.
  Span variable;
  Span value;
};

Line readLine(llvm::StringRef view, Span span, bool isInRule) {
  const llvm::StringRef text = view.slice(span.begin, span.end);
  Line line{span, isInRule && text.starts_with("\t"), {}, span};
  const llvm::StringRef left = text.take_until([](char c) { return c == '='; });
  const llvm::StringRef front = left.rtrim(":?+!").rtrim();
  const llvm::StringRef name = front.substr(front.find_last_of(" \t:") + 1);
  if (line.isRecipe || left.size() == text.size() || name.empty() ||
      !llvm::all_of(name, isNamePart) || front.contains('(') || front.contains('\\'))
    return line;
  line.variable = {span.begin + front.size() - name.size(), span.begin + front.size()};
  line.value.begin = span.begin + left.size() + 1;
  return line;
}

std::vector<Line> readLines(const Editor &editor) {
  std::vector<Line> lines;
  bool isInRule = false;
  for (const Span code : editor.code()) {
    for (std::size_t begin = code.begin; begin < code.end;) {
      std::size_t end = begin;
      do
        end = std::min(editor.source().lineAt(end).end, code.end);
      while (end < code.end && editor.text({begin, end}).drop_back().rtrim('\r').ends_with("\\"));
      const llvm::StringRef text = editor.text({begin, end}).rtrim();
      if (!text.empty()) {
        const Line &line =
            lines.emplace_back(readLine(editor.view(), {begin, begin + text.size()}, isInRule));
        if (!line.isRecipe && (line.variable.size() > 0 || text.contains(':')))
          isInRule = line.variable.size() == 0;
      }
      begin = end;
    }
  }
  return lines;
}

bool isRootVariable(llvm::StringRef name) {
  return name == "CUDA_PATH" || name == "CUDA_HOME";
}

class MakePorter {
public:
  explicit MakePorter(Editor &editor) : editor_(editor), lines_(readLines(editor)) {}

  void run() {
    findVariables();
    for (const Line &line : lines_)
      portLine(line);
    namesArchitecture_ |= editor_.view().contains("--offload-arch");
    for (const Call &call : calls_)
      complete(call);
    // A definition further down may be inside a conditional, or after an immediate use.
    if (usesSdk_ && !definesSdkFirst_ && !editor_.view().contains(sdkDefinition))
      editor_.addBefore({editor_.source().lineAt(lines_.front().span.begin).begin, 0},
                        {sdkDefinition});
  }

private:
  /// A command of a recipe that runs nvcc.
  struct Call {
    std::size_t afterCompiler;
    std::size_t end;
    bool links;
  };

  /// The name in `$(NAME)` or `${NAME}`.
  static llvm::StringRef variableIn(llvm::StringRef word) {
    word = word.ltrim("@+-");
    return word.consume_front("$(") || word.consume_front("${") ? word.take_while(isNamePart) : "";
  }

  [[nodiscard]] bool isNvcc(llvm::StringRef word) const {
    word = word.rtrim(")`\"");
    return word.ltrim("@+-") == "nvcc" || word.ends_with("/nvcc") ||
           compilers_.contains(variableIn(word));
  }

  [[nodiscard]] bool hasNvcc(Span span) const {
    return llvm::any_of(splitWords(editor_.view(), span),
                        [&](const Word &word) { return isNvcc(editor_.text(word.inner)); });
  }

  /// Finds the variables that hold nvcc, its flags, and the toolkit's folder.
  void findVariables() {
    for (const Line &line : lines_) {
      const llvm::StringRef name = editor_.text(line.variable);
      const llvm::StringRef value = editor_.text(line.value);
      if (!name.empty() && hasNvcc(line.value) && !value.contains("--version") &&
          !value.contains("dir"))
        compilers_.insert(name);
      if (!name.empty() &&
          (value.contains("/usr/local/cuda") || isRootVariable(variableIn(value.trim()))))
        roots_.insert(name);
    }
    for (const Line &line : lines_)
      if (line.isRecipe && hasNvcc(line.span))
        for (const Word &word : splitWords(editor_.view(), line.span))
          flagVariables_.insert(variableIn(editor_.text(word.inner)));
    flagVariables_.erase("");
  }

  void portLine(const Line &line) {
    const llvm::StringRef variable = editor_.text(line.variable);
    if (isRootVariable(variable)) {
      const Span assignment{line.variable.begin, line.span.end};
      definesSdkFirst_ |= !usesSdk_ && !isPastConditional_;
      editor_.replace(assignment, sdkDefinition);
      return;
    }
    const llvm::StringRef text = editor_.text(line.span).ltrim();
    isPastConditional_ |= text.starts_with("if");
    if (line.isRecipe) {
      portRecipe(line.span);
    } else if (!text.starts_with("$(info") && !text.starts_with("$(error") &&
               !text.starts_with("$(warning")) {
      const bool isForNvcc = variable.contains_insensitive("nvcc") ||
                             variable.contains_insensitive("cuda") ||
                             flagVariables_.contains(variable) || compilers_.contains(variable);
      namesArchitecture_ |= portFlags(editor_, splitWords(editor_.view(), line.value), {isForNvcc});
    }
    forEachName(editor_.view(), line.value, [&](Span name) { portName(name, text); }, "-");
    followRenamedFiles(editor_, line.span);
  }

  void portRecipe(Span span) {
    const std::vector<Word> all = splitWords(editor_.view(), span);
    const auto textOf = [&](const Word &word) { return editor_.text(word.inner); };
    for (llvm::ArrayRef<Word> rest = all; !rest.empty();) {
      std::size_t size = 1;
      while (size < rest.size() &&
             !llvm::is_contained({"&&", "||", "|", ">", "2>&1"}, textOf(rest[size])) &&
             !editor_.text({rest[size - 1].outer.end, rest[size].outer.begin}).contains(';'))
        ++size;
      const llvm::ArrayRef<Word> command = rest.take_front(size);
      rest = rest.drop_front(size);
      const auto has = [&](std::initializer_list<llvm::StringRef> wanted) {
        return llvm::any_of(command, [&](const Word &word) {
          return llvm::is_contained(wanted, textOf(word).ltrim('@'));
        });
      };
      if (has({"echo", "printf", "which"}))
        continue;
      const Word *compiler =
          llvm::find_if(command, [&](const Word &word) { return isNvcc(textOf(word)); });
      namesArchitecture_ |= portFlags(editor_, command, {compiler != command.end()});
      if (compiler != command.end() && !has({"--version", "-V", "-v"}) && !has({"-lmusart"}))
        calls_.push_back(
            {compiler->outer.end, command.back().outer.end,
             !has({"-c", "-dc", "--device-c", "--compile", "-E", "-M", "-MM", "-ptx", "-cubin",
                   "-fatbin", "-dlink", "--ptx", "--cubin", "--fatbin", "--device-link"})});
    }
  }

  /// nvcc needs neither an architecture nor its runtime named.
  void complete(const Call &call) {
    if (!namesArchitecture_)
      editor_.insert(call.afterCompiler, " " + editor_.context().archFlag());
    if (call.links) {
      editor_.insert(call.end, " -L$(MUSA_PATH)/lib -lmusart");
      usesSdk_ = true;
    }
  }

  void portName(Span span, llvm::StringRef line) {
    const llvm::StringRef name = editor_.text(span);
    const llvm::StringRef before = editor_.view().take_front(span.begin);
    const bool isReference = before.ends_with("$(") || before.ends_with("${");
    const bool isProse = llvm::any_of(std::array{"$(info", "$(error", "$(warning", "echo", "@echo"},
                                      [&](const char *start) { return line.starts_with(start); });
    const auto replace = [&](Span replaced, const char *text) {
      usesSdk_ |= editor_.isOpen(replaced);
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
    } else if (name == "nvcc" && before.ends_with("/")) {
      editor_.replace(span, "mcc");
    } else if (name == "nvcc") {
      replace(span, "$(MUSA_PATH)/bin/mcc");
    } else if (isNvidiaTool(name) || isNvccFlag(name)) {
      editor_.leave(span, Severity::Warning, noTool);
    } else if (name == "--version" && before.take_back(32).contains_insensitive("nvcc")) {
      editor_.leave(span, Severity::Warning,
                    "now gives mcc's version, which has other words and numbers");
    }
  }

  Editor &editor_;
  std::vector<Line> lines_;
  llvm::StringSet<> compilers_{"NVCC"};
  llvm::StringSet<> flagVariables_;
  llvm::StringSet<> roots_;
  std::vector<Call> calls_;
  bool namesArchitecture_ = false;
  bool usesSdk_ = false;
  bool definesSdkFirst_ = false;
  bool isPastConditional_ = false;
};

} // namespace

void portMakefile(Editor &editor) {
  MakePorter(editor).run();
}

} // namespace musaport::build
