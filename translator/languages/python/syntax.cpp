#include "languages/python/syntax.h"

#include "llvm/ADT/ScopeExit.h"

#include <tree_sitter/api.h>

// NOLINTNEXTLINE(readability-identifier-naming): the grammar's own name.
extern "C" const TSLanguage *tree_sitter_python();

namespace musaport::build {
namespace {

const PythonNode &noNode() {
  static const PythonNode none{.parent = &none};
  return none;
}

/// The view masks what is not ASCII with `$`, while Python's names may hold such letters. The
/// grammar also needs a line feed where a line ends in a carriage return alone.
std::string textForGrammar(const SourceText &source) {
  std::string text = source.view().str();
  for (std::size_t at = 0; (at = text.find_first_of("$\r", at)) != std::string::npos; ++at) {
    if (text[at] == '\r' && text[at + 1] != '\n')
      text[at] = '\n';
    else if (text[at] == '$' && !source.bytes({at, at + 1}).contains('$'))
      text[at] = '_';
  }
  return text;
}

std::size_t placeOfError(TSNode node) {
  for (std::uint32_t i = 0; i < ts_node_child_count(node); ++i)
    if (const TSNode child = ts_node_child(node, i); ts_node_has_error(child)) {
      node = child;
      i = UINT32_MAX;
    }
  if (!ts_node_is_error(node))
    return ts_node_start_byte(node);
  // The parser may have given up on whole statements that stand before the fault.
  for (std::uint32_t i = 0; i < ts_node_child_count(node); ++i)
    if (const llvm::StringRef type = ts_node_type(ts_node_child(node, i));
        !type.ends_with("_statement") && !type.ends_with("_definition") && type != "comment")
      return ts_node_start_byte(ts_node_child(node, i));
  return ts_node_start_byte(node);
}

} // namespace

const PythonNode &PythonNode::operator[](llvm::StringRef role) const {
  const auto found = std::ranges::find(children, role, &PythonNode::field);
  return found != children.end() ? **found : noNode();
}

const PythonNode &PythonNode::callAround() const {
  const PythonNode *list = parent->type == "keyword_argument" ? parent->parent : parent;
  return list->type == "argument_list" && list->parent->type == "call" ? *list->parent : noNode();
}

const PythonNode &PythonNode::statement() const {
  const PythonNode *node = this;
  while (node->parent != node && !node->parent->isOneOf({"module", "block"}))
    node = node->parent;
  return *node;
}

llvm::StringRef PythonNode::contentText() const {
  return type == "string" ? text.substr(content().begin - span.begin, content().size()) : "";
}

bool PythonNode::isDocstring() const {
  return parent->type == "expression_statement";
}

PythonSyntax::PythonSyntax(const SourceText &source) {
  if (source.size() > largestPython)
    return;
  const std::string text = textForGrammar(source);
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(),
                                                                      ts_parser_delete);
  ts_parser_set_language(parser.get(), tree_sitter_python());
  const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree(
      ts_parser_parse_string(parser.get(), nullptr, text.data(),
                             static_cast<std::uint32_t>(text.size())),
      ts_tree_delete);
  const TSNode root = ts_tree_root_node(tree.get());
  if (ts_node_has_error(root)) {
    error_ = placeOfError(root);
    return;
  }
  // The nodes point at each other, so they must never move.
  nodes_.reserve(ts_node_descendant_count(root));
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  const llvm::scope_exit release([&] { ts_tree_cursor_delete(&cursor); });
  std::vector<PythonNode *> open;
  for (;;) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    const Span span{ts_node_start_byte(node), ts_node_end_byte(node)};
    const llvm::StringRef type = ts_node_type(node);
    if (type == "comment") {
      comments_.push_back({span.begin, span.end - (text[span.end - 1] == '\r' ? 1 : 0)});
    } else if (ts_node_is_named(node) && type != "line_continuation") {
      PythonNode &added =
          nodes_.emplace_back(PythonNode{type, ts_tree_cursor_current_field_name(&cursor), span,
                                         source.view().slice(span.begin, span.end)});
      added.parent = open.empty() ? &added : open.back();
      added.subtree = added;
      if (!open.empty())
        open.back()->children.push_back(&added);
      if (ts_tree_cursor_goto_first_child(&cursor)) {
        open.push_back(&added);
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor))
        return;
      open.back()->subtree = {open.back(), nodes_.data() + nodes_.size()};
      open.pop_back();
    }
  }
}

} // namespace musaport::build
