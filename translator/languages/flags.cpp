#include "languages/flags.h"

#include "languages/commas.h"
#include "languages/host_flags.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::build {
namespace {

using Purpose = NvccOption::Purpose;
using ForMcc = NvccOption::ForMcc;

/// Renames what another tool's flags say of the toolkit: -lcudart, -DCUDA_X, --wrap=cudaMalloc.
void portForeignFlags(Editor &editor, Span span) {
  forEachName(editor.view(), span, [&](Span name) {
    if (editor.view().take_front(name.begin).ends_with("-") && editor.text(name).starts_with("l"))
      portLibraryName(editor, {name.begin + 1, name.end});
  });
  renameToolkitNames(editor, span);
}

/// One item of a list, or a whole value.
void portItem(Editor &editor, Span item, const NvccOption &option) {
  if (option.purpose == Purpose::Library)
    portLibraryName(editor, item);
  else if (option.purpose == Purpose::Define || option.purpose == Purpose::Undefine)
    renameToolkitNames(editor, item);
  else if (option.purpose == Purpose::ForcedInclude)
    renameToolkitHeaders(editor, item);
  else if (option.takesFlags())
    portForeignFlags(editor, item);
}

/// An option as it stands among the words.
struct Occurrence {
  const NvccOption &option;
  const Word &flag;
  /// The word that holds the value, which may be the flag's own.
  const Word &holder;
  /// Empty if the option takes none.
  Span value;

  [[nodiscard]] bool isApart() const { return &holder != &flag; }
  /// The option's name, with any `=` after it.
  [[nodiscard]] Span name() const {
    return {flag.inner.begin, isApart() ? flag.inner.end : value.begin};
  }
};

class FlagPorter {
public:
  FlagPorter(Editor &editor, const FlagUse &use) : editor_(editor), use_(use) {}

  void run(llvm::ArrayRef<Word> words) {
    for (const Word *word = words.begin(); word != words.end(); ++word) {
      const llvm::StringRef text = editor_.text(word->inner);
      if (const auto found = read(*word, word + 1 != words.end() ? word + 1 : nullptr)) {
        word = &found->holder;
      } else if (text.starts_with("-Wl,") || text.starts_with("LINKER:")) {
        portForeignFlags(editor_, word->inner);
      } else {
        use_.portOther(*word);
      }
    }
  }

private:
  [[nodiscard]] llvm::StringRef plainValue(const Occurrence &found) const {
    return editor_.text(found.value).trim("\\\"'");
  }

  [[nodiscard]] bool isComputed(Span span) const {
    return !findComputedParts(editor_.view(), span, use_.language).empty();
  }

  /// Ports the option that starts at `word`, if there is one.
  std::optional<Occurrence> read(const Word &word, const Word *next) {
    const auto flag = readNvccFlag(editor_.text(word.inner));
    if (!flag)
      return std::nullopt;
    const NvccOption &option = *flag->option;
    const bool isApart = option.value != NvccOption::Value::None && !flag->valueStart;
    if (isApart &&
        (next == nullptr || (!option.takesFlags() && editor_.text(next->inner).starts_with("-"))))
      return std::nullopt;
    const Span joined{word.inner.begin + flag->valueStart.value_or(word.inner.size()),
                      word.inner.end};
    const Occurrence found{option, word, isApart ? *next : word, isApart ? next->inner : joined};
    if (!editor_.isOpen(found.name()))
      return found;
    if (isNvccs(found, flag->isShared))
      port(found);
    else if (option.forMcc == ForMcc::Spelling && option.value == NvccOption::Value::List)
      portValue(found, {found.value});
    else
      return std::nullopt;
    return found;
  }

  [[nodiscard]] bool isNvccs(const Occurrence &found, bool isShared) const {
    const llvm::StringRef value = plainValue(found);
    // A host compiler's -Werror takes no value, or the name of one of its own warnings.
    if (found.option.longName() == "--Werror")
      return llvm::is_contained({"all-warnings", "cross-execution-space-call", "reorder",
                                 "default-stream-launch", "missing-launch-bounds",
                                 "ext-lambda-captures-this", "deprecated-declarations"},
                                value.split(',').first) &&
             (use_.isForNvcc || found.isApart());
    return !isShared || use_.isForNvcc || value.starts_with("sm_") ||
           value.starts_with("compute_") ||
           (found.option.purpose == Purpose::Language && value == "cu") ||
           (found.option.purpose == Purpose::Architecture && value == "native");
  }

  void port(const Occurrence &found) {
    const NvccOption &option = found.option;
    if (!option.special.empty() && isSpecial(found))
      return replaceRefining(found, option.mccForSpecial.str());
    if (!option.mccForSpecial.empty() && isComputed(found.value) && option.forMcc == ForMcc::Drop)
      return chooseWhenBuilt(found);
    switch (option.forMcc) {
    case ForMcc::Spelling:
      return option.purpose == Purpose::HostFlags ? unwrap(found) : respell(found);
    case ForMcc::Refuse:
      return editor_.leave(found.flag.inner, Severity::Error,
                           "is nvcc's, and nothing shows that mcc has it; port this step by hand");
    case ForMcc::DropAndWarn:
      editor_.report(found.flag.inner, Severity::Warning,
                     "is removed, because mcc has no known twin of it");
      [[fallthrough]];
    case ForMcc::Drop:
      return replaceRefining(found, option.mccOtherwise.str());
    case ForMcc::Target:
      return replaceWhole(
          found, std::exchange(hasArchitecture_, true) ? "" : editor_.context().archFlag());
    }
  }

  /// Replaces an option that may take back a part of --use_fast_math, as its twin does in Clang.
  void replaceRefining(const Occurrence &found, const std::string &twin) {
    if (twin.starts_with("-fno-") && editor_.view().contains("use_fast_math"))
      editor_.report(found.flag.inner, Severity::Warning,
                     "becomes Clang's " + cite(twin) +
                         "; whether that holds beside mcc's --use_fast_math is unknown");
    replaceWhole(found, twin);
  }

  [[nodiscard]] bool isSpecial(const Occurrence &found) const {
    const llvm::StringRef value = plainValue(found);
    return value == found.option.special ||
           (!found.option.takesFlags() &&
            llvm::is_contained(llvm::split(value, ','), found.option.special));
  }

  /// Ports an option such as `-rdc=$(RDC)`, whose value decides whether mcc gets a flag.
  void chooseWhenBuilt(const Occurrence &found) {
    const NvccOption &option = found.option;
    if (use_.language == Language::CMake || found.holder.outer.size() != found.holder.inner.size())
      return editor_.leave(
          found.flag.inner, Severity::Warning,
          "stays, because its value is computed. mcc needs " + cite(option.mccForSpecial) +
              " where that is " + cite(option.special) + ", and " +
              (option.mccOtherwise.empty() ? "nothing" : cite(option.mccOtherwise)) + " otherwise");
    setPrefix(found, "$(if $(filter " + option.special.str() + ",");
    editor_.insert(found.value.end, ")," + option.mccForSpecial.str() +
                                        (option.mccOtherwise.empty() ? "" : ",") +
                                        option.mccOtherwise.str() + ")");
  }

  void replaceWhole(const Occurrence &found, const std::string &text) {
    Span flag = found.flag.outer;
    if (text.empty() && found.isApart() &&
        editor_.text({flag.end, found.holder.outer.begin}).trim(" \t").empty())
      flag.end = found.holder.outer.end;
    if (text.empty())
      editor_.remove(flag);
    else
      editor_.replace(found.flag.inner, withSeparators(text, found.flag, quoteOf(found.flag)));
    if (found.isApart() && editor_.isOpen(found.holder.outer))
      editor_.remove(found.holder.outer);
  }

  /// The shell's quote around a whole word, or 0.
  [[nodiscard]] char quoteOf(const Word &word) const {
    return word.isForShell && word.outer.size() != word.inner.size()
               ? editor_.view()[word.outer.begin]
               : '\0';
  }

  /// Turns each blank into what parts two words at a place in `word`.
  [[nodiscard]] std::string withSeparators(const std::string &text, const Word &word,
                                           char quote) const {
    const std::string mark =
        (use_.language == Language::CMake && quote == '"' ? "\\" : "") + std::string(1, quote);
    return llvm::join(llvm::split(text, ' '),
                      quote != 0 ? mark + " " + mark : std::string(1, word.separator));
  }

  /// Makes `prefix` all that stands before the value.
  void setPrefix(const Occurrence &found, const std::string &prefix) {
    if (!found.isApart())
      return editor_.replace(found.name(), withSeparators(prefix, found.flag, quoteOf(found.flag)));
    if (prefix.ends_with(' '))
      return editor_.replace(found.flag.inner, llvm::StringRef(prefix).rtrim().str());
    editor_.remove(found.flag.outer);
    editor_.insert(found.value.begin, prefix);
  }

  void respell(const Occurrence &found) {
    const NvccOption &option = found.option;
    if (option.value == NvccOption::Value::None)
      return editor_.replace(found.flag.inner, option.mcc.str());
    const bool isList = option.value == NvccOption::Value::List;
    const std::vector<Comma> commas =
        isList ? findCommas(editor_.view(), found.holder, found.value, use_.language)
               : std::vector<Comma>();
    // mcc takes these as they are: -I dir, -isystem/dir, -Xlinker flag.
    const llvm::StringRef name = editor_.text(found.name());
    const bool isTaken =
        isList && name == option.shortName() &&
        (option.purpose != Purpose::LinkerFlags || (commas.empty() && !isComputed(found.value)));
    if (!isTaken)
      setPrefix(found, option.mcc.str());
    std::vector<Span> items{found.value};
    for (const Comma &comma : commas) {
      if (comma.isEscaped) {
        editor_.replace(comma.span, editor_.text(comma.span).ltrim('\\').str());
      } else if (option.purpose != Purpose::LinkerFlags) { // -Wl, takes the same list.
        editor_.replace(comma.span,
                        withSeparators(" " + option.mcc.str(), found.holder, comma.quote));
        items.back().end = comma.span.begin;
        items.push_back({comma.span.end, found.value.end});
      }
    }
    portValue(found, items);
  }

  void portValue(const Occurrence &found, llvm::ArrayRef<Span> items) {
    for (const Span item : items)
      portItem(editor_, item, found.option);
    if (isComputed(found.value))
      use_.followValue(found.value, found.option);
  }

  void unwrap(const Occurrence &found) {
    if (found.isApart())
      editor_.remove(found.flag.outer);
    unwrapHostFlags(editor_, found.holder, found.value, use_);
    portValue(found, {found.value});
  }

  Editor &editor_;
  const FlagUse &use_;
  bool hasArchitecture_ = false;
};

} // namespace

void portFlags(Editor &editor, llvm::ArrayRef<Word> words, const FlagUse &use) {
  FlagPorter(editor, use).run(words);
}

void keepTestedVariableSet(Editor &editor, llvm::StringRef variable, llvm::ArrayRef<Span> values,
                           llvm::StringRef gap) {
  if (!values.empty() && editor.context().isTested(variable) &&
      llvm::all_of(values, [&](Span value) { return editor.edits().empties(value); }))
    editor.edits().insert(values.back().end, gap.str() + "-DMUSAPORT_FLAGS_REMOVED");
}

void reportVersionQuestion(Editor &editor, llvm::ArrayRef<Word> words) {
  for (const Word &word : words)
    if (llvm::is_contained({"--version", "-V"}, editor.text(word.inner)))
      editor.report(word.inner, Severity::Warning, versionDiffers);
}

void portDistantValue(Editor &editor, const Word &word, const NvccOption &option, Language language,
                      bool isForNvcc) {
  // A variable that holds just a comma serves other places too.
  if (editor.text(word.inner) == ",")
    return;
  if (option.purpose == Purpose::HostFlags)
    splitHostFlags(editor, word, word.inner, language);
  std::vector<Span> items{word.inner};
  if (option.value == NvccOption::Value::List && !option.takesFlags() && isForNvcc &&
      editor.text(word.outer).find_first_of("\\\"'") == llvm::StringRef::npos)
    items = splitArguments(editor.view(), word.inner, language, ',');
  for (const Span item : items) {
    if (item.begin != word.inner.begin)
      editor.replace({item.begin - 1, item.begin}, word.separator + option.mcc.str());
    portItem(editor, item, option);
  }
}

} // namespace musaport::build
