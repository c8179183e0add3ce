// torch_musa.utils.musa_extension has twins of part of torch.utils.cpp_extension. The rest, such as
// CppExtension, still comes from PyTorch's module.

#include "languages/python/script.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace musaport::build {
namespace {

constexpr llvm::StringLiteral cudaModule = "torch.utils.cpp_extension";
constexpr llvm::StringLiteral musaModule = "torch_musa.utils.musa_extension";

/// Empty for a name that stays with PyTorch's module.
llvm::StringRef twinInModule(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Cases({"BuildExtension", "load", "load_inline", "include_paths", "library_paths"}, name)
      .Case("CUDAExtension", "MUSAExtension")
      .Case("CUDA_HOME", "MUSA_HOME")
      .Case("CUDNN_HOME", "MUDNN_HOME")
      .Case("COMMON_NVCC_FLAGS", "COMMON_MCC_FLAGS")
      .Case("_find_cuda_home", "_find_musa_home")
      .Case("_join_cuda_home", "_join_musa_home")
      .Case("_get_cuda_arch_flags", "_get_musa_arch_flags")
      .Default("");
}

llvm::StringRef twinOfKeyword(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Case("cuda_sources", "musa_sources")
      .Case("extra_cuda_cflags", "extra_musa_cflags")
      .Case("with_cuda", "with_musa")
      .Case("nvcc", "mcc")
      .Case("nvcc_dlink", "mcc_dlink")
      .Default("");
}

bool isDictionaryKey(const PythonNode &string) {
  const PythonNode &call = string.callAround();
  return string.field == "key" || string.field == "subscript" ||
         (llvm::is_contained({"get", "setdefault", "pop"}, call["function"]["attribute"].text) &&
          string.parent->children.front() == &string) ||
         (string.parent->type == "comparison_operator" &&
          string.parent->children.front() == &string &&
          string.parent->children.back()->text.contains("args"));
}

bool isVariable(const PythonNode &node) {
  return node.type == "identifier" && node.field != "attribute" &&
         node.parent->type != "dotted_name" &&
         !(node.field == "name" && node.parent->type == "keyword_argument");
}

class ExtensionPorter {
public:
  using Node = PythonNode;

  explicit ExtensionPorter(const Script &script) : script_(script), editor_(script.editor) {}

  bool run() {
    for (const Node &node : script_.nodes)
      if (node.isOneOf({"import_statement", "import_from_statement"}))
        readImport(node);
    if (!buildsForCuda())
      return false;
    for (const Node *statement : imports_)
      portImport(*statement);
    for (const Node &node : script_.nodes) {
      if (node.type == "call")
        portCall(node);
      else if (node.type == "attribute")
        portAttribute(node);
      else if (isVariable(node) && renamed_.contains(node.text))
        editor_.replace(node.span, twinInModule(node.text).str());
      else if (!twinOfKeyword(node.contentText()).empty() && isDictionaryKey(node))
        script_.replaceContent(node, twinOfKeyword(node.contentText()));
    }
    return true;
  }

private:
  static llvm::StringRef importedName(const Node &item) {
    return item.type == "aliased_import" ? item["name"].text : item.text;
  }
  static llvm::StringRef boundName(const Node &item) {
    return item.type == "aliased_import" ? item["alias"].text : item.text;
  }
  static llvm::ArrayRef<const Node *> itemsOf(const Node &statement) {
    return llvm::ArrayRef(statement.children)
        .drop_front(statement.type == "import_statement" ? 0 : 1);
  }

  void readImport(const Node &statement) {
    const llvm::StringRef from = statement["module_name"].text;
    if (from == cudaModule)
      imports_.push_back(&statement);
    for (const Node *item : itemsOf(statement)) {
      const std::string name = (from.empty() ? "" : from.str() + ".") + importedName(*item).str();
      if (name == cudaModule)
        moduleImports_[boundName(*item)].push_back(&statement);
      else if (from == cudaModule && item->type == "wildcard_import")
        importsAll_ = true;
      else if (from == cudaModule)
        imported_[boundName(*item)] = importedName(*item);
      else if (boundName(*item).split('.').first == "torch" && from.empty() &&
               torchImport_ == nullptr)
        torchImport_ = &statement;
    }
  }

  /// The module's name for what an expression refers to, or "".
  [[nodiscard]] llvm::StringRef apiNameOf(const Node &node) const {
    if (node.type == "attribute")
      return node["object"].text == cudaModule || moduleImports_.contains(node["object"].text)
                 ? node["attribute"].text
                 : "";
    if (!isVariable(node))
      return {};
    return importsAll_ && !twinInModule(node.text).empty() ? node.text
                                                           : imported_.lookup(node.text);
  }

  [[nodiscard]] bool buildsForCuda() const {
    const Context &context = editor_.context();
    const bool hasCuda = context.anyRenamed || context.anyKept || context.python.generatesSources ||
                         editor_.view().contains_insensitive("cuda");
    return llvm::any_of(script_.nodes, [&](const Node &node) {
      const bool isImported =
          node.type == "dotted_name" && llvm::is_contained(imports_, &node.statement());
      const llvm::StringRef name = isImported ? node.text : apiNameOf(node);
      return name.starts_with("load") ? hasCuda
             : name == "BuildExtension"
                 ? context.python.buildsExtension && !editor_.view().contains("CppExtension")
                 : !twinInModule(name).empty() && twinInModule(name) != name;
    });
  }

  /// Another module may import a constant from this one, so only setup.py's can be renamed.
  [[nodiscard]] bool canRename(llvm::StringRef name) const {
    return (name == "CUDAExtension" || editor_.entry().name() == "setup.py") &&
           llvm::none_of(script_.nodes, [&](const Node &node) {
             return node.type == "identifier" && node.text == twinInModule(name);
           });
  }

  std::string portedItem(const Node &item) {
    const llvm::StringRef name = importedName(item);
    std::string twin = twinInModule(name).str();
    if (item.type != "aliased_import" && (twin == name || canRename(name))) {
      renamed_.insert(name);
      return twin;
    }
    return twin + " as " + boundName(item).str();
  }

  void portImport(const Node &statement) {
    const auto items = itemsOf(statement);
    if (items.front()->type == "wildcard_import") {
      renamed_.insert_range(std::array{"CUDAExtension", "CUDA_HOME"});
      return script_.addStatementAfter(statement, "from " + musaModule.str() + " import *");
    }
    llvm::DenseSet<const Node *> moved;
    std::vector<std::string> ported;
    std::vector<llvm::StringRef> staying;
    for (const Node *item : items) {
      if (twinInModule(importedName(*item)).empty()) {
        staying.push_back(item->text);
      } else {
        moved.insert(item);
        ported.push_back(portedItem(*item));
      }
    }
    if (staying.empty()) {
      editor_.replace(statement["module_name"].span, musaModule.str());
      for (const auto &[item, text] : llvm::zip(items, ported))
        editor_.replace(item->span, text);
    } else if (!ported.empty()) {
      const bool isOneOnEachLine = statement.text.count('\n') > items.size();
      if (!isOneOnEachLine && !statement.text.contains('#'))
        editor_.replace({items.front()->span.begin, items.back()->span.end},
                        llvm::join(staying, ", "));
      else
        script_.removeItems(items, moved);
      script_.addStatementAfter(statement,
                                "from " + musaModule.str() + " import " + llvm::join(ported, ", "));
    }
  }

  void addOnce(const Node *statement, const std::string &text) {
    if (statement != nullptr && added_.insert({statement, text}).second)
      script_.addStatementAfter(*statement, text);
  }

  void portAttribute(const Node &node) {
    if (const llvm::StringRef twin = twinInModule(apiNameOf(node)); !twin.empty()) {
      editor_.replace(node.span, "musa_extension." + twin.str());
      std::vector<const Node *> statements = moduleImports_.lookup(node["object"].text);
      for (const Node *statement : statements.empty() ? std::vector{torchImport_} : statements)
        addOnce(statement, "from torch_musa.utils import musa_extension");
    } else if (node["object"].text == "torch.cuda" &&
               buildsWithSetuptools(editor_.entry(), editor_.view()) &&
               llvm::is_contained({"is_available", "device_count", "current_device"},
                                  node["attribute"].text)) {
      // These decide whether the kernels are built at all. torch.musa appears with its package.
      editor_.replace(node["object"].span, "torch.musa");
      if (imports_.empty() || imports_.front() > &node ||
          imports_.front()->parent->type != "module")
        addOnce(torchImport_, "import torch_musa");
    }
  }

  void portCall(const Node &call) {
    const llvm::StringRef function = apiNameOf(call["function"]);
    for (const Node *argument : call["arguments"].children) {
      const Node &keyword = (*argument)["name"];
      if (!twinOfKeyword(keyword.text).empty() &&
          (!function.empty() || call["function"].text == "dict" ||
           call["function"].text.ends_with("partial") ||
           call["function"].text.ends_with(".update")))
        editor_.replace(keyword.span, twinOfKeyword(keyword.text).str());
      else if (function.ends_with("_paths") && keyword.text == "cuda")
        editor_.replace(keyword.span, "musa");
      else if (function.ends_with("_paths") && keyword.text == "device_type" &&
               (*argument)["value"].type == "string")
        editor_.replace(argument->span,
                        (*argument)["value"].contentText() == "cuda" ? "musa=True" : "musa=False");
      else if (!function.empty() &&
               llvm::is_contained({"no_implicit_headers", "device_type"}, keyword.text))
        editor_.leave(keyword.span, Severity::Error,
                      "is not a parameter in torch_musa 2.7.1; take it out");
      else if (keyword.text == "extra_compile_args" && !function.ends_with("CppExtension") &&
               function.ends_with("Extension"))
        makeDictionary((*argument)["value"]);
    }
  }

  /// CUDAExtension also takes one list for both compilers, and MUSAExtension does not.
  void makeDictionary(const Node &value) {
    const auto isList = [](const Node *node) {
      return node->isOneOf({"list", "list_comprehension"}) ||
             (node->type == "binary_operator" &&
              llvm::is_contained(llvm::map_range(node->children, std::mem_fn(&Node::type)),
                                 "list"));
    };
    if (!isList(&value) && llvm::none_of(script_.valuesOf(value), isList))
      return;
    editor_.insert(value.span.begin, "{compiler: list(");
    editor_.insert(value.span.end, R"() for compiler in ("cxx", "mcc")})");
  }

  const Script &script_;
  Editor &editor_;
  /// The statements that import from the module, and the names that they bind.
  std::vector<const Node *> imports_;
  llvm::StringMap<llvm::StringRef> imported_;
  bool importsAll_ = false;
  /// The statements that import the module itself, by the name that they give it.
  llvm::StringMap<std::vector<const Node *>> moduleImports_;
  const Node *torchImport_ = nullptr;
  llvm::StringSet<> renamed_;
  std::set<std::pair<const Node *, std::string>> added_;
};

} // namespace

bool portExtensionApi(const Script &script) {
  return script.editor.view().contains("cpp_extension") && ExtensionPorter(script).run();
}

} // namespace musaport::build
