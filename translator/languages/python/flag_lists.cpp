// Python holds a command line as a list of strings, or builds one with append(). Each option found
// there is written out as words, ported by flags.h, and turned into strings again.

#include "languages/flags.h"
#include "languages/python/script.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::build {
namespace {

/// The one argument of a statement such as `flags.append("-G")`, or null.
const PythonNode *appendedBy(const PythonNode &statement) {
  if (statement.type != "expression_statement")
    return nullptr;
  const PythonNode &call = *statement.children.front();
  return call["function"]["attribute"].text == "append" && call["arguments"].children.size() == 1
             ? call["arguments"].children.front()
             : nullptr;
}

class FlagListPorter {
public:
  using Node = PythonNode;

  explicit FlagListPorter(const Script &script)
      : script_(script), editor_(script.editor), forNvcc_(script.reachedFrom(findRoots())) {}

  void run() {
    for (const Node &node : script_.nodes) {
      if (node.isOneOf({"list", "tuple"}))
        portSequence(node.children);
      else if (node.isOneOf({"module", "block"}))
        portAppends(node);
      else if (node.type == "string" && (node.parent->text.ends_with(".split") ||
                                         node.callAround()["function"].text == "shlex.split"))
        portLine(node);
      else if (node.field == "body" &&
               node.parent->isOneOf({"list_comprehension", "generator_expression"}))
        portSequence(&node);
      else if (node.type == "string" &&
               !node.parent->isOneOf(
                   {"list", "tuple", "expression_statement", "comparison_operator"}) &&
               (forNvcc_.contains(&node) || node.contentText().starts_with("arch=compute_")))
        loose_.push_back(&node);
    }
    for (const Node *string : loose_)
      if (!seen_.contains(string) && editor_.isOpen(string->span) &&
          (isNvccFlag(string->contentText()) || string->parent->type == "conditional_expression"))
        portSequence(string);
  }

private:
  [[nodiscard]] std::vector<const Node *> findRoots() const {
    const auto isNvccs = [](llvm::StringRef name) {
      return llvm::is_contained({"nvcc", "nvcc_dlink", "extra_cuda_cflags"}, name);
    };
    std::vector<const Node *> roots;
    for (const Node &node : script_.nodes) {
      if ((node.type == "pair" && isNvccs(node["key"].contentText())) ||
          (node.type == "keyword_argument" && isNvccs(node["name"].text)))
        roots.push_back(&node["value"]);
      else if (node.type == "subscript" && isNvccs(node["subscript"].contentText()))
        roots.push_back(&node);
      else if (node.type == "identifier" && node.text.contains_insensitive("nvcc") &&
               (node.text.contains_insensitive("flag") || node.text.contains_insensitive("arg")))
        llvm::append_range(roots, script_.valuesOf(node));
    }
    return roots;
  }

  std::string placeholderFor(const Node &part) {
    parts_.push_back(&part);
    return "${" + std::to_string(parts_.size() - 1) + "}";
  }

  /// An item as a word in which `${N}` stands for each computed part.
  std::string wordOf(const Node &node) {
    const Node *first = &node;
    while (first->isOneOf({"binary_operator", "call", "attribute", "concatenated_string"}))
      first = first->children.front();
    if (first->type != "string")
      return placeholderFor(node);
    seen_.insert(first);
    // "-arch=sm_" + number, and formats: only the start is known.
    if (first != &node)
      return first->contentText().take_until([](char c) { return c == '{' || c == '%'; }).str() +
             placeholderFor(node);
    std::string word;
    for (const Node *part : llvm::ArrayRef(node.children).drop_front().drop_back())
      word += part->type == "interpolation" ? placeholderFor(*part) : part->text.str();
    return word;
  }

  /// What the table makes of the words of one option. Its findings are reported at `place`.
  std::vector<std::string> portWords(llvm::ArrayRef<std::string> given, const Node &place,
                                     bool isForNvcc) {
    const SourceText line(llvm::join(given, "\n") + "\n");
    std::vector<Word> words;
    for (std::size_t number = 1; number <= given.size(); ++number)
      words.push_back({line.line(number), line.line(number), '\n', false});
    Editor scratch(editor_.context(), editor_.entry(), line, {});
    portFlags(scratch, words,
              {Language::CMake, isForNvcc, [](Span, const NvccOption &) {}, [](const Word &) {}});
    FilePlan plan = std::move(scratch).finish();
    for (Finding &finding : plan.findings) {
      finding.position = editor_.source().positionOf(place.span.begin);
      editor_.report(std::move(finding));
    }
    const std::string ported = line.apply(plan.edits);
    llvm::SmallVector<llvm::StringRef> split;
    llvm::SplitString(ported, split, "\n");
    return {split.begin(), split.end()};
  }

  /// A word as an expression, in the quotes of `model`. Nothing if its computed parts allow none.
  [[nodiscard]] std::optional<std::string> expressionFor(llvm::StringRef word,
                                                         const Node &model) const {
    const bool isString = model.type == "string";
    std::string opening = isString ? model.children.front()->text.str() : "\"";
    const std::string closing = isString ? model.children.back()->text.str() : "\"";
    std::string content;
    while (word.contains("${")) {
      const auto [before, rest] = word.split("${");
      std::size_t number = parts_.size();
      word = rest;
      if (word.consumeInteger(10, number) || !word.consume_front("}") || number >= parts_.size())
        return std::nullopt;
      const Node &part = *parts_[number];
      if (part.type != "interpolation") {
        const bool startsWithLiteral = part.text.find_first_of("\"'") == 0;
        if (startsWithLiteral || !word.empty() || !content.empty() ||
            !llvm::isASCII(editor_.source().bytes(part.span)))
          return std::nullopt;
        return before.empty() ? part.text.str()
                              : "\"" + before.str() + "\" + (" + part.text.str() + ")";
      }
      opening = part.parent->children.front()->text;
      content += before.str() + part.text.str();
    }
    if (content.empty())
      llvm::erase_if(opening, [](char c) { return c == 'f' || c == 'F'; });
    return opening + content + word.str() +
           (content.empty() ? closing : opening.substr(opening.find_first_of("\"'")));
  }

  /// How many of the words, from the first, form one option.
  static std::size_t sizeOfOption(llvm::ArrayRef<std::string> words) {
    const auto flag = readNvccFlag(words.front());
    const bool takesNext =
        flag && flag->option->value != NvccOption::Value::None && !flag->valueStart;
    return takesNext && words.size() > 1 &&
                   (flag->option->takesFlags() || !words[1].starts_with("-"))
               ? 2
               : 1;
  }

  /// Ports the options that `items` spell, and gives the expressions that take the place of each
  /// item that changes.
  std::map<const Node *, std::vector<std::string>> portItems(llvm::ArrayRef<const Node *> items) {
    std::vector<std::string> words;
    for (const Node *item : items)
      words.push_back(item->isOneOf({"list_splat", "list", "tuple"}) ? "-" : wordOf(*item));
    std::map<const Node *, std::vector<std::string>> changes;
    bool hasArchitecture = false;
    for (std::size_t at = 0, size = 0; at < items.size(); at += size) {
      size = sizeOfOption(llvm::ArrayRef(words).drop_front(at));
      const auto option = llvm::ArrayRef(words).slice(at, size);
      const Node &first = *items[at];
      if (!option.front().starts_with("-") || !editor_.isOpen(first.span) ||
          llvm::any_of(option, [](llvm::StringRef word) {
            return word.empty() || word.find_first_of("\r\n") != llvm::StringRef::npos;
          }))
        continue;
      std::vector<std::string> ported = portWords(option, first, forNvcc_.contains(&first));
      if (llvm::equal(ported, option)) {
        if (const auto flag = readNvccFlag(option.front());
            size == 1 && flag && !flag->isShared &&
            flag->option->value != NvccOption::Value::None && !flag->valueStart)
          editor_.leave(first.span, Severity::Error,
                        "is nvcc's, and stays, because its value does not follow it here");
        continue;
      }
      if (ported.size() == 1 && ported[0] == editor_.context().archFlag() &&
          std::exchange(hasArchitecture, true))
        ported.clear();
      rewriteOption(items.slice(at, size), ported, changes);
    }
    return changes;
  }

  void rewriteOption(llvm::ArrayRef<const Node *> items, llvm::ArrayRef<std::string> words,
                     std::map<const Node *, std::vector<std::string>> &changes) {
    std::vector<std::string> expressions;
    for (const std::string &word : words) {
      auto expression = expressionFor(word, *items.front());
      if (!expression || llvm::any_of(items, [&](const Node *item) {
            return item->text.contains('$') && !word.empty();
          }))
        return editor_.leave(items.front()->span, Severity::Warning,
                             "stays, because it is computed; mcc needs another spelling");
      expressions.push_back(std::move(*expression));
    }
    changes[items.back()] = {};
    changes[items.front()] = std::move(expressions);
  }

  void portSequence(llvm::ArrayRef<const Node *> items) {
    llvm::DenseSet<const Node *> removed;
    for (const auto &[item, expressions] : portItems(items)) {
      const bool isInList = item->parent->isOneOf({"list", "tuple"});
      if (!isInList && expressions.size() != 1)
        editor_.leave(item->span, Severity::Error,
                      "is nvcc's, and stays, because it is no item of a list; port it by hand");
      else if (expressions.empty())
        removed.insert(item);
      else
        editor_.replace(item->span, llvm::join(expressions, ", "));
    }
    script_.removeItems(items, removed);
  }

  /// Statements that follow each other, and append to one list, form a sequence too.
  void portAppends(const Node &block) {
    const auto listOf = [](const Node &item) { return item.callAround()["function"].text; };
    for (auto next = block.children.begin(); next != block.children.end();) {
      std::vector<const Node *> items;
      for (; next != block.children.end() && appendedBy(**next) != nullptr &&
             (items.empty() || listOf(*items.front()) == listOf(*appendedBy(**next)));
           ++next)
        items.push_back(appendedBy(**next));
      if (items.empty())
        ++next;
      for (const auto &[item, expressions] : portItems(items)) {
        if (expressions.empty())
          script_.removeStatement(item->statement());
        else if (expressions.size() == 1)
          editor_.replace(item->span, expressions.front());
        else
          editor_.replace({item->callAround()["function"]["attribute"].span.begin, item->span.end},
                          "extend([" + llvm::join(expressions, ", ") + "]");
      }
    }
  }

  /// Ports a string of flags, as in `"-O3 -arch=sm_80".split()`.
  void portLine(const Node &string) {
    const std::string line = wordOf(string);
    llvm::SmallVector<llvm::StringRef> split;
    llvm::SplitString(line, split, " ");
    const std::vector<std::string> words(split.begin(), split.end());
    if (words.empty() || !line.starts_with("-") ||
        line.find_first_of("\r\n") != std::string::npos || string.text.contains('$'))
      return;
    const std::vector<std::string> ported = portWords(words, string, forNvcc_.contains(&string));
    if (const auto expression = expressionFor(llvm::join(ported, " "), string);
        expression && ported != words)
      editor_.replace(string.span, *expression);
  }

  const Script &script_;
  Editor &editor_;
  llvm::DenseSet<const Node *> forNvcc_;
  /// The computed parts, by their numbers.
  std::vector<const Node *> parts_;
  llvm::DenseSet<const Node *> seen_;
  /// Strings that may be flags, and are in no list.
  std::vector<const Node *> loose_;
};

} // namespace

void portFlagLists(const Script &script) {
  FlagListPorter(script).run();
}

} // namespace musaport::build
