#include "buildfiles/toolkit_names.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::build {
namespace {

enum class Action : std::uint8_t {
  Replace,
  /// It changes nothing under mcc, or only diagnostics and the speed of the build.
  Drop,
  /// It changes the code, and mcc has no known twin.
  DropAndWarn,
  /// Nothing shows that mcc has it, and the build is nothing without it.
  Leave,
  Architecture,
  /// Its value holds the host compiler's flags.
  Unwrap,
};

struct Flag {
  /// Separated by blanks. One that other tools have too ends in `?`.
  llvm::StringRef names;
  bool takesValue;
  Action action;
  llvm::StringRef replacement;
  /// If set, the row is for this value only.
  llvm::StringRef value;
};

using enum Action;

// clang-format off
constexpr auto flags = std::to_array<Flag>({
    {"-gencode --generate-code -arch? --gpu-architecture", true, Architecture},
    {"-code? --gpu-code", true, Drop},
    {"-Xcompiler --compiler-options", true, Unwrap},
    {"-rdc --relocatable-device-code", true, Replace, "-fgpu-rdc", "true"},
    {"-rdc --relocatable-device-code", true, Drop},
    {"--device-c", false, Replace, "-dc"},
    {"-use_fast_math", false, Replace, "--use_fast_math"},
    {"-ftz --ftz", true, Replace, "-fmusa-flush-denormals-to-zero", "true"},
    {"-ftz --ftz", true, Drop},
    {"-fmad --fmad", true, Replace, "-ffp-contract=off", "false"},
    {"-fmad --fmad", true, Drop},
    {"-G? --device-debug", false, Replace, "-g"},
    {"-x?", true, Replace, "-x musa", "cu"},
    {"--std?", true, Replace, "-std=@"},
    {"--pre-include", true, Replace, "-include @"},
    {"--shared?", false, Replace, "-shared"},
    {"-default-stream --default-stream", true, Replace, "-DMUSA_API_PER_THREAD_DEFAULT_STREAM", "per-thread"},
    {"-default-stream --default-stream", true, Drop},
    {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda", false, Drop},
    {"-expt-relaxed-constexpr --expt-relaxed-constexpr -Wno-deprecated-gpu-targets", false, Drop},
    {"-lineinfo --generate-line-info -res-usage --resource-usage -src-in-ptx --source-in-ptx", false, Drop},
    {"-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler", false, Drop},
    {"-allow-unsupported-compiler --allow-unsupported-compiler -keep? --keep? -restrict? --restrict?", false, Drop},
    {"-ccbin --compiler-bindir -cudart --cudart --threads? -t? --split-compile --machine?", true, Drop},
    {"-Xcudafe -diag-suppress --diag-suppress -Xfatbin -compress-mode --compress-mode", true, Drop},
    {"-Werror?", true, Replace, "-Werror", "all-warnings"},
    {"-Werror?", true, Drop, "", "cross-execution-space-call"},
    {"-Xptxas --ptxas-options", true, Drop, "", "-v"},
    {"-Xptxas --ptxas-options -Xnvlink --nvlink-options -maxrregcount --maxrregcount", true, DropAndWarn},
    {"-prec-div --prec-div -prec-sqrt --prec-sqrt", true, DropAndWarn},
    {"-extra-device-vectorization --extra-device-vectorization -dlto --dlink-time-opt", false, DropAndWarn},
    {"-ptx --ptx -cubin --cubin -fatbin --fatbin -optix-ir --optix-ir -dlink --device-link -lib?", false, Leave},
});
// clang-format on

/// Null if `name` is no flag of nvcc's. With `value` given, rows for other values are passed over.
const Flag *findFlag(llvm::StringRef name, bool isForNvcc, std::optional<llvm::StringRef> value) {
  for (const Flag &flag : flags) {
    if (!flag.names.contains(name) || (value && !flag.value.empty() && flag.value != *value))
      continue;
    for (llvm::StringRef known : llvm::split(flag.names, ' '))
      if (const bool isShared = known.consume_back("?"); known == name && (isForNvcc || !isShared))
        return &flag;
  }
  return nullptr;
}

/// The word without the generator expression or Make function that it stands in.
Span unwrapped(llvm::StringRef view, Span word) {
  llvm::StringRef text = view.slice(word.begin, word.end);
  if (!text.starts_with("-")) {
    const std::size_t mark = std::min(text.find(":-"), text.find(",-"));
    if (mark == llvm::StringRef::npos || !(text.starts_with("$") || text.starts_with("SHELL:")))
      return word;
    word.begin += mark + 1;
  }
  int depth = 0;
  for (std::size_t at = word.begin; at < word.end; ++at) {
    depth += static_cast<int>(view[at] == '<' || view[at] == '(') -
             static_cast<int>(view[at] == '>' || view[at] == ')');
    if (depth < 0)
      return {word.begin, at};
  }
  return word;
}

class FlagPorter {
public:
  FlagPorter(Editor &editor, FlagUse use) : editor_(editor), use_(use) {}

  bool run(llvm::ArrayRef<Word> words) {
    for (std::size_t i = 0; i < words.size(); ++i)
      i += port(words[i], i + 1 < words.size() ? &words[i + 1] : nullptr) ? 1 : 0;
    return namedArchitecture_;
  }

private:
  /// A flag or its value: what to edit, and what to remove.
  struct Part {
    Span text;
    Span whole;
  };

  [[nodiscard]] Part partOf(const Word &word) const {
    const Span text = unwrapped(editor_.view(), word.inner);
    return {text, text.size() == word.inner.size() ? word.outer : text};
  }

  /// True if it took `next` as the value.
  bool port(const Word &word, const Word *next) {
    const Part flag = partOf(word);
    const llvm::StringRef text = editor_.text(flag.text);
    if (!text.starts_with("-") || portLibrary(flag.text))
      return false;
    const auto [name, attached] = text.split('=');
    const Flag *row = findFlag(name, true, std::nullopt);
    if (row == nullptr)
      return false;
    std::optional<Part> apart;
    if (row->takesValue && !text.contains('=')) {
      if (next == nullptr)
        return false;
      apart = partOf(*next);
    }
    const Span valueSpan =
        apart ? apart->text : Span{flag.text.end - attached.size(), flag.text.end};
    const llvm::StringRef value = editor_.text(valueSpan).trim("\\\"'");
    const bool namesNvidia = value.starts_with("sm_") || value.starts_with("compute_") ||
                             (name == "-x" && value == "cu") ||
                             (name == "-arch" && value == "native");
    row = findFlag(name, use_.isForNvcc || namesNvidia, value);
    if (row == nullptr)
      return false;
    apply(*row, flag, apart, value);
    return apart.has_value();
  }

  void apply(const Flag &row, Part flag, std::optional<Part> apart, llvm::StringRef value) {
    std::string text = llvm::join(llvm::split(row.replacement, '@'), value);
    if (row.action == Leave) {
      editor_.leave(flag.text, Severity::Error,
                    "is nvcc's, and nothing shows that mcc has it; port this step by hand");
      return;
    }
    if (row.action == DropAndWarn && editor_.isOpen(flag.text))
      editor_.report(flag.text, Severity::Warning,
                     "is removed, because mcc has no known twin of it");
    if (row.action == Architecture && !std::exchange(namedArchitecture_, true))
      text = editor_.context().archFlag();
    if (row.action == Unwrap && value.contains("${") && editor_.isOpen(flag.text))
      editor_.report(flag.text, Severity::Warning,
                     "is removed; nvcc split its value at commas and blanks, and mcc will not");
    if (row.action == Unwrap)
      text = hostFlags(value);
    std::ranges::replace(text, ' ', use_.separator);
    if (text.empty() && apart &&
        editor_.text({flag.whole.end, apart->whole.begin}).trim(" \t").empty())
      flag.whole.end = apart->whole.end;
    if (text.empty())
      editor_.remove(flag.whole);
    else
      editor_.replace(flag.text, text);
    if (apart && editor_.isOpen(apart->whole))
      editor_.remove(apart->whole);
  }

  /// nvcc splits them at commas.
  static std::string hostFlags(llvm::StringRef value) {
    std::string text = value.trim(",").str();
    if (!value.contains("-Wl,") && !value.contains("$<") && !value.contains("$("))
      std::ranges::replace(text, ',', ' ');
    return text;
  }

  bool portLibrary(Span span) {
    const llvm::StringRef text = editor_.text(span);
    const auto twin = text.starts_with("-l") ? findLibrary(text.drop_front(2)) : std::nullopt;
    if (twin && twin->empty())
      editor_.leave(span, Severity::Error, noLibrary);
    else if (twin)
      editor_.replace(span, "-l" + twin->str());
    return twin.has_value();
  }

  Editor &editor_;
  FlagUse use_;
  bool namedArchitecture_ = false;
};

} // namespace

std::vector<Word> splitWords(llvm::StringRef view, Span span) {
  const llvm::StringRef text = view.take_front(span.end);
  const auto separates = [&](std::size_t at) {
    return llvm::isSpace(text[at]) || text[at] == ';' ||
           (text[at] == '\\' && at + 1 < text.size() &&
            (text[at + 1] == '\n' || text[at + 1] == '\r'));
  };
  std::vector<Word> words;
  for (std::size_t at = span.begin; at < span.end; ++at) {
    Span word{at, at};
    for (char quote = 0; at < span.end && (quote != 0 ? text[at] != '\n' : !separates(at)); ++at)
      if (text[at] == quote || (quote == 0 && (text[at] == '"' || text[at] == '\'')))
        quote = quote == 0 ? text[at] : '\0';
    word.end = at;
    const bool isQuoted = word.size() > 1 && text[word.begin] == text[at - 1] &&
                          (text[at - 1] == '"' || text[at - 1] == '\'');
    if (word.size() > 0)
      words.push_back({word, isQuoted ? Span{word.begin + 1, at - 1} : word});
  }
  return words;
}

bool portFlags(Editor &editor, llvm::ArrayRef<Word> words, FlagUse use) {
  return FlagPorter(editor, use).run(words);
}

bool isNvccFlag(llvm::StringRef word) {
  return word.starts_with("-") && findFlag(word, false, std::nullopt) != nullptr;
}

} // namespace musaport::build
