// Code that runs with the program is not rewritten, since `import torchada` makes most of it work
// under torch_musa. This reports the rest, as of torchada 0.1.103.

#include "languages/python/script.h"
#include "rules/questions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace musaport::build {
namespace {

bool isDeviceName(llvm::StringRef text) {
  return text == "cuda" || text.starts_with("cuda:");
}

/// Whether `node` is "cuda" in a test of a device's type or text.
bool testsDeviceName(const PythonNode &node) {
  if (!isDeviceName(node.contentText()))
    return false;
  const PythonNode &test =
      node.parent->isOneOf({"list", "tuple", "set"}) ? *node.parent->parent : *node.parent;
  const llvm::StringRef function = node.callAround()["function"].text;
  const llvm::StringRef subject = test.type == "comparison_operator"  ? test.text
                                  : function.ends_with(".startswith") ? function
                                                                      : "";
  return subject.contains(".type") || subject.contains("device_type") || subject.contains("str(");
}

bool loadsToolkitLibrary(const PythonNode &node, const RuleSet &rules) {
  llvm::StringRef name = node.contentText();
  name = name.substr(name.find_last_of('/') + 1);
  const bool isFile = !name.contains(' ') && (name.contains(".so") || name.ends_with(".dll"));
  if (!isFile && !node.callAround()["function"].text.ends_with("find_library"))
    return false;
  name.consume_front("lib");
  name = name.take_while(llvm::isAlpha);
  return findLibrary(rules, name) || rules.list(ListId::DriverLibrary).contains(name);
}

bool readsCapability(const PythonNode &node) {
  const llvm::StringRef name = node["attribute"].text;
  return name == "get_device_capability" || name == "get_arch_list" ||
         ((name == "major" || name == "minor") && node["object"].text.contains_insensitive("prop"));
}

/// What goes wrong with an attribute under torchada, or "".
llvm::StringRef faultOfAttribute(const PythonNode &node) {
  if (node.text == "torch.cuda.is_available")
    return "is false on a MUSA card, also under torchada. Test torch.musa.is_available() too, or "
           "set TORCHADA_FORCE_CUDA_AVAILABLE=1";
  if (node.text == "torch.version.cuda")
    return "is None under torch_musa, whose own is torch.version.musa";
  if (node.text == "torch.backends.cudnn")
    return "is about cuDNN, which torch_musa does not use";
  return readsCapability(node) ? "gives MUSA's own numbers, also under torchada" : "";
}

std::string adviceOnCapability(const Context &context) {
  const Card card = context.portedAs.card;
  return llvm::formatv(": {0}.{1} for {2}. The port's kernels run as {3}, so use {4} under MUSA",
                       context.target.arch / 100, context.target.arch / 10 % 10,
                       context.target.name, card.name(), card.capability());
}

} // namespace

bool usesCudaDevice(const PythonNode &node) {
  return isDeviceName(node.contentText()) ||
         (node.type == "attribute" && node["attribute"].text == "cuda" &&
          (node["object"].text == "torch" || node.field == "function"));
}

void checkRunTimeCode(const Script &script) {
  Editor &editor = script.editor;
  const auto report = [&](const PythonNode &node, FindingId id, Severity severity,
                          llvm::StringRef name, const llvm::Twine &message) {
    // A baseline knows a line by its words, and knew an unported file without them.
    const llvm::StringRef line =
        id == FindingId::UnportedFile
            ? ""
            : editor.text(editor.source().lineAt(node.span.begin)).trim().take_front(200);
    if (editor.isOpen(node.span))
      editor.report({id, severity, editor.source().positionOf(node.span.begin), name.str(),
                     message.str(), llvm::join(llvm::split(line, ' '), "")});
  };
  const bool usesTorch = editor.view().contains("torch");
  bool owesNote = editor.context().python.firstRunTimeUser == &editor.entry();
  for (const PythonNode &node : script.nodes) {
    if (owesNote && usesCudaDevice(node)) {
      owesNote = false;
      report(node, FindingId::FrameworkApi, Severity::Note, "torchada",
             "Python code that uses the \"cuda\" device stays, here and in other files. With "
             "'import torchada' first, "
             "torch.cuda, .cuda(), is_cuda and \"cuda\" devices reach torch_musa. What that does "
             "not cover has a warning");
    }
    if (const llvm::StringRef fault =
            node.type == "attribute" && usesTorch ? faultOfAttribute(node) : "";
        !fault.empty()) {
      const bool isCapability = readsCapability(node);
      const llvm::StringRef name = isCapability ? node["attribute"].text : node.text;
      report(node, isCapability ? FindingId::CapabilityTest : FindingId::FrameworkApi,
             Severity::Warning, name,
             cite(name) + " " + fault + (isCapability ? adviceOnCapability(editor.context()) : ""));
    } else if (node.type == "string" && testsDeviceName(node)) {
      report(node, FindingId::FrameworkApi, Severity::Warning, "device.type",
             "a MUSA device's type is \"musa\", also under torchada, so this test changes. Use "
             "is_cuda, or test for both");
    } else if (node.type == "string" && loadsToolkitLibrary(node, editor.rules())) {
      const std::string name = editor.source().utf8(node.content());
      report(*node.children[1], FindingId::UnportedFile, Severity::Warning, name,
             cite(name) + " names an NVIDIA library, and stays. Load MUSA's instead, whose "
                          "functions have other names");
    } else if (node.type == "dotted_name" && node.parent->type != "relative_import" &&
               (node.field == "module_name" || node.statement().type == "import_statement") &&
               (editor.rules()
                    .list(ListId::CudaPythonPackage)
                    .contains(node.text.split('.').first) ||
                node.text.starts_with("numba.cuda"))) {
      report(node, FindingId::UnportedFile, Severity::Warning, node.text,
             "this file uses " + cite(node.text) + ", which binds to CUDA; port it by hand");
    }
  }
}

} // namespace musaport::build
