// What a build script's strings say of the toolkit, apart from flags and file names.

#include "languages/python/script.h"
#include "languages/toolkit_names.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::build {
namespace {

/// Scripts read CUDA's version from nvcc's words, and compare it with CUDA's numbers. So they get
/// those words, for the version that the SDK stands for.
void answerVersionQuestion(const Script &script, const PythonNode &command) {
  const std::string release = script.editor.context().cudaVersion().shortText();
  const std::string answer = "Cuda compilation tools, release " + release + ", V" + release + ".0";
  script.editor.report(command.span, Severity::Note,
                       "now gives " + release + ", the CUDA version that MUSA's SDK stands for");
  script.editor.replace(command.span, command.type == "string" ? "\"echo " + answer + "\""
                                                               : R"(["echo", ")" + answer + "\"]");
}

bool asksForVersion(const PythonNode &node) {
  if (node.isOneOf({"list", "tuple"}))
    return node.children.size() == 2 && node.children[0]->text.contains_insensitive("nvcc") &&
           llvm::is_contained({"-V", "--version"}, node.children[1]->contentText());
  const auto [program, flag] = node.contentText().split(' ');
  return program.contains_insensitive("nvcc") && (flag == "-V" || flag == "--version") &&
         node.parent->type != "binary_operator";
}

/// The value that a statement gives the environment variable `name`, or null if it only reads it.
const PythonNode *valueGivenTo(const PythonNode &name) {
  if (name.field == "subscript" && name.parent->field == "left")
    return &(*name.parent->parent)["right"];
  if (name.field == "key")
    return &(*name.parent)["value"];
  const llvm::StringRef function = name.callAround()["function"]["attribute"].text;
  return function == "setdefault" || function == "putenv" ? name.parent->children.back() : nullptr;
}

void portArchitectureList(const Script &script, const PythonNode &name) {
  const PythonNode *value = valueGivenTo(name);
  if (value == nullptr)
    return script.editor.leave(name.content(), Severity::Warning,
                               "stays, since what reads it expects NVIDIA's numbers. torch_musa "
                               "builds for the cards in TORCH_MUSA_ARCH_LIST, such as \"22;31\"");
  script.replaceContent(name, "TORCH_MUSA_ARCH_LIST");
  script.editor.replace(value->span,
                        "\"" + script.editor.context().target.name.drop_front(3).str() + "\"");
}

void portPath(const Script &script, const PythonNode &string) {
  Editor &editor = script.editor;
  const Span content = string.content();
  const llvm::StringRef text = string.contentText();
  const llvm::StringRef before =
      editor.text({string.statement().span.begin, content.begin}).take_back(80);
  const bool followsRoot =
      before.contains_insensitive("cuda_home") || before.contains_insensitive("cuda_path");
  if (text == "lib64" && followsRoot)
    script.replaceContent(string, "lib");
  else if (text.starts_with("/lib64") && followsRoot)
    portLibraryFolder(editor, content.begin);
  for (const PythonNode *part : string.children)
    if (part->type == "interpolation" && part->text.contains_insensitive("cuda"))
      portLibraryFolder(editor, part->span.end);
  forEachName(editor.view(), content, [&](Span name) {
    if (const auto root = toolkitRootAt(editor.view(), name)) {
      editor.replace(*root, "/usr/local/musa");
      portLibraryFolder(editor, root->end);
    } else if (editor.text(name) == "nvcc" && name.end == content.end && !text.contains(' ') &&
               !text.contains("cuda_nvcc") && (text == "nvcc" || text.ends_with("/nvcc"))) {
      editor.replace(name, "mcc");
    } else if (text.contains("cutlass") && editor.text(name) == "cutlass" &&
               text.contains("include")) {
      editor.report(name, Severity::Warning,
                    "is CUTLASS's folder, and stays. The port needs MUTLASS's there");
    }
  });
}

} // namespace

void portToolkitStrings(const Script &script) {
  std::vector<const PythonNode *> libraryLists;
  std::vector<const PythonNode *> macroLists;
  for (const PythonNode &node : script.nodes) {
    if (asksForVersion(node))
      answerVersionQuestion(script, node);
    else if (node.type == "keyword_argument" && node["name"].text.ends_with("libraries"))
      libraryLists.push_back(&node["value"]);
    else if (node.type == "keyword_argument" && node["name"].text.ends_with("_macros"))
      macroLists.push_back(&node["value"]);
  }
  const auto libraries = script.reachedFrom(libraryLists);
  const auto macros = script.reachedFrom(macroLists);
  for (const PythonNode &node : script.nodes) {
    if (node.type != "string" || node.isDocstring() || !script.editor.isOpen(node.span) ||
        node.text.contains('\n'))
      continue;
    const llvm::StringRef variable = llvm::StringSwitch<llvm::StringRef>(node.contentText())
                                         .Case("CUDA_HOME", "MUSA_HOME")
                                         .Case("CUDA_PATH", "MUSA_PATH")
                                         .Case("PYTORCH_NVCC", "PYTORCH_MCC")
                                         .Default("");
    if (!variable.empty())
      script.replaceContent(node, variable);
    else if (node.contentText() == "TORCH_CUDA_ARCH_LIST")
      portArchitectureList(script, node);
    else if (libraries.contains(&node) && node.parent->isOneOf({"list", "tuple", "argument_list"}))
      portLibraryName(script.editor, node.content());
    else if (macros.contains(&node))
      renameToolkitNames(script.editor, node.content());
    else if (script.editor.rules()
                 .list(ListId::NvidiaTool)
                 .contains(node.contentText().split(' ').first))
      script.editor.leave(node.content(), Severity::Warning, noTool);
    else
      portPath(script, node);
  }
}

} // namespace musaport::build
