// What a build script's strings say of the toolkit. One that takes CUDA_HOME from the port's module
// needs nothing here: that folder has CUDA's layout, and an nvcc. These edits are for a script that
// finds the toolkit by itself.

#include "languages/python/script.h"
#include "languages/toolkit_names.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::build {
namespace {

llvm::StringRef twinOfVariable(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Case("CUDA_HOME", "MUSA_HOME")
      .Case("CUDA_PATH", "MUSA_PATH")
      .Case("PYTORCH_NVCC", "PYTORCH_MCC")
      .Default("");
}

bool searchesForNvcc(const PythonNode &string) {
  return string.contentText() == "nvcc" &&
         (string.callAround()["function"].text.ends_with("which") ||
          string.parent->children.front()->contentText() == "which");
}

bool findsToolkit(const PythonNode &node) {
  return (!twinOfVariable(node.contentText()).empty() || searchesForNvcc(node) ||
          node.contentText().contains("/usr/local/cuda")) &&
         !node.isDocstring();
}

/// The part of a command that names nvcc, if the command asks for its version. Otherwise null.
const PythonNode *programAskedForVersion(const PythonNode &node) {
  const auto isQuestion = [](llvm::StringRef program, llvm::StringRef flag) {
    return program.contains_insensitive("nvcc") && (flag == "-V" || flag == "--version");
  };
  if (node.isOneOf({"list", "tuple"}) && node.children.size() == 2)
    return isQuestion(node.children[0]->text, node.children[1]->contentText()) ? node.children[0]
                                                                               : nullptr;
  const auto [program, flag] = node.contentText().split(' ');
  return isQuestion(program, flag) && node.parent->type != "binary_operator" ? &node : nullptr;
}

/// Scripts read CUDA's version from nvcc's words, and compare it with CUDA's numbers. So they get
/// those words, for the version that the SDK stands for.
void answerVersionQuestion(Editor &editor, const PythonNode &command, bool reachesModule) {
  const std::string release = editor.context().cudaVersion().shortText();
  const std::string answer = "Cuda compilation tools, release " + release + ", V" + release + ".0";
  editor.report(command.span, Severity::Note,
                "now gives " + release + ", the CUDA version that MUSA's SDK stands for");
  if (!reachesModule)
    editor.replace(command.span, command.type == "string" ? "\"echo " + answer + "\""
                                                          : R"(["echo", ")" + answer + "\"]");
}

bool startsCommand(const PythonNode &string) {
  return string.parent->type == "list" && string.parent->children.front() == &string &&
         llvm::any_of(string.parent->children, [](const PythonNode *item) {
           return item->contentText().starts_with("-") || item->type == "list_splat";
         });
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
    }
  });
  const bool isProgram = text.ends_with("bin/nvcc") || searchesForNvcc(string) ||
                         (text == "nvcc" && before.rtrim(" ,/\"'").ends_with("bin"));
  if (const Span name{content.end - 4, content.end}; isProgram && !text.contains(' ')) {
    editor.report(name, Severity::Warning,
                  "becomes mcc, which takes other flags. The nvcc below cpp_extension's CUDA_HOME "
                  "translates them");
    editor.replace(name, "mcc");
  }
}

} // namespace

void portToolkitStrings(const Script &script, bool importsModule) {
  Editor &editor = script.editor;
  const bool findsOwn = llvm::any_of(script.nodes, findsToolkit);
  for (const PythonNode &node : script.nodes) {
    if (const PythonNode *program = programAskedForVersion(node))
      answerVersionQuestion(editor, node, !findsOwn && !program->contentText().starts_with("nvcc"));
    const llvm::StringRef text = node.contentText();
    if (text.empty() || node.isDocstring() || !editor.isOpen(node.span) || text.contains('\n'))
      continue;
    if (!twinOfVariable(text).empty())
      script.replaceContent(node, twinOfVariable(text));
    else if (text == "nvcc" && startsCommand(node) && importsModule)
      editor.replace(node.span, callOfModule(R"(_join_cuda_home("bin/nvcc"))"));
    else if ((text == "nvcc" && startsCommand(node)) || text.starts_with("nvcc -") ||
             editor.rules().list(ListId::NvidiaTool).contains(text.split(' ').first))
      editor.leave(node.content(), Severity::Warning, noTool);
    else if (text.starts_with("-DCMAKE_CUDA_FLAGS"))
      editor.leave(node.content(), Severity::Warning,
                   "stays, and has no effect on the port. Give mcc's flags as CMAKE_MUSA_FLAGS");
    else if (findsOwn)
      portPath(script, node);
    if (text.contains("cutlass/") && text.contains("include") &&
        editor.rules().findName("cutlass") != nullptr)
      editor.report({node.content().begin + text.find("cutlass/"),
                     node.content().begin + text.find("cutlass/") + std::size("cutlass") - 1},
                    Severity::Warning,
                    "is CUTLASS's folder, and stays. The port needs MUTLASS's there");
  }
}

} // namespace musaport::build
