#include "languages/python/script.h"

namespace musaport::build {
namespace {

/// Items are told apart by their key alone, so `args["nvcc"]` also stands for `{"nvcc": ...}`.
std::string keyOfValue(const PythonNode &name) {
  if (name.type == "subscript" && name["subscript"].type == "string")
    return "[" + name["subscript"].contentText().str();
  return (name.type == "attribute"    ? name["attribute"].text
          : name.type == "identifier" ? name.text
                                      : "")
      .str();
}

std::size_t blanksAt(llvm::StringRef view, std::size_t offset) {
  return view.drop_front(offset).size() - view.drop_front(offset).ltrim(" \t").size();
}

} // namespace

Script::Script(Editor &fileEditor, const PythonSyntax &syntax)
    : editor(fileEditor), nodes(syntax.nodes()) {
  for (const Node &node : nodes) {
    if (node.isOneOf({"assignment", "augmented_assignment", "for_statement", "for_in_clause"})) {
      values_[keyOfValue(node["left"])].push_back(&node["right"]);
    } else if (node.type == "pair" && node["key"].type == "string") {
      values_["[" + node["key"].contentText().str()].push_back(&node["value"]);
    } else if (node.type == "call" && llvm::is_contained({"append", "extend", "insert"},
                                                         node["function"]["attribute"].text)) {
      values_[keyOfValue(node["function"]["object"])].push_back(&node["arguments"]);
    } else if (node.type == "return_statement") {
      const Node *function = &node;
      while (function->parent != function && function->type != "function_definition")
        function = function->parent;
      values_[(*function)["name"].text].push_back(&node);
    }
  }
  values_.erase("");
}

llvm::ArrayRef<const PythonNode *> Script::valuesOf(const Node &name) const {
  const auto found = values_.find(keyOfValue(name));
  return found != values_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<const Node *>();
}

llvm::DenseSet<const PythonNode *> Script::reachedFrom(std::vector<const Node *> roots) const {
  llvm::DenseSet<const Node *> reached;
  llvm::StringSet<> followed;
  while (!roots.empty()) {
    const Node *node = roots.back();
    roots.pop_back();
    // A condition only chooses among values, and a keyword or the holder of an item is none.
    const bool isValue = node->field != "condition" && node->field != "name" &&
                         !(node->field == "value" && node->parent->type == "subscript" &&
                           node->parent->children.back()->type == "string");
    if (!isValue || !reached.insert(node).second)
      continue;
    llvm::append_range(roots, node->children);
    if (followed.insert(keyOfValue(*node)).second)
      llvm::append_range(roots, valuesOf(*node));
  }
  return reached;
}

void Script::removeItems(llvm::ArrayRef<const Node *> items,
                         const llvm::DenseSet<const Node *> &removed) const {
  const llvm::StringRef view = editor.view();
  const auto withComma = [&](const Node &item) {
    const std::size_t next = view.size() - view.drop_front(item.span.end).ltrim().size();
    return Span{item.span.begin, view.substr(next).starts_with(",") ? next + 1 : item.span.end};
  };
  const auto kept = llvm::to_vector(
      llvm::make_filter_range(items, [&](const Node *item) { return !removed.contains(item); }));
  if (kept.size() == items.size())
    return;
  for (const Node *item : items) {
    if (!removed.contains(item))
      continue;
    Span span = withComma(*item);
    const std::size_t lineStart = editor.source().lineAt(span.begin).begin;
    const std::size_t lineEnd = editor.source().lineAt(span.end - 1).end;
    const std::size_t blanksBefore = view.take_front(span.begin).rtrim(" \t").size();
    const bool endsLine = view.slice(span.end, lineEnd).trim().empty();
    if (blanksBefore == lineStart && endsLine)
      span = {lineStart, lineEnd};
    else if (const Span wider{blanksBefore, span.end};
             (endsLine || kept.empty() || kept.back() < item) && blanksBefore > lineStart &&
             editor.isOpen(wider))
      span = wider;
    else
      span.end += blanksAt(view, span.end);
    editor.replace(span, "");
  }
  if (kept.empty())
    return;
  const Span last = withComma(*kept.back());
  const bool hasComma = last.end > kept.back()->span.end;
  const bool needsComma =
      kept.size() == 1 && kept.front()->parent->isOneOf({"tuple", "expression_list"});
  if (needsComma && !hasComma)
    editor.insert(last.end, ",");
  else if (!needsComma && hasComma && withComma(*items.back()).end == items.back()->span.end)
    editor.replace({last.end - 1, last.end}, "");
}

void Script::removeStatement(const Node &statement) const {
  const Span line{editor.source().lineAt(statement.span.begin).begin,
                  editor.source().lineAt(statement.span.end - 1).end};
  const bool isAloneOnLine = editor.text(line).trim() == statement.text;
  // A block must keep a statement, and all the others may go too.
  const bool leavesAnother = llvm::any_of(statement.parent->children, [&](const Node *other) {
    return other != &statement && editor.isOpen({other->span.begin, other->span.begin + 1});
  });
  if (isAloneOnLine && leavesAnother)
    editor.replace(line, "");
  else
    editor.replace(statement.span, "pass");
}

void Script::addStatementAfter(const Node &statement, const std::string &text) const {
  const Span line = editor.source().lineAt(statement.span.begin);
  if (editor.text({line.begin, statement.span.begin}).trim().empty() &&
      !editor.view().drop_front(statement.span.end).ltrim(" \t").starts_with(";"))
    editor.addAfter(statement.span, {text});
  else
    editor.insert(statement.span.end, "; " + text);
}

bool buildsWithSetuptools(const Entry &entry, llvm::StringRef text) {
  return entry.name() == "setup.py" || text.contains("CUDAExtension") ||
         text.contains("MUSAExtension");
}

} // namespace musaport::build
