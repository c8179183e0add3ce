#include "base/tree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace musaport {
namespace {

EntryKind kindOfBuildFile(llvm::StringRef text) {
  const llvm::StringRef extension = llvm::sys::path::extension(text);
  if (text == "CMakeLists.txt" || extension == ".cmake")
    return EntryKind::CMakeFile;
  if (extension == ".py")
    return EntryKind::Python;
  if (text == "Makefile.am")
    return EntryKind::Script;
  if (text == "GNUmakefile" || text.equals_insensitive("makefile") ||
      text.starts_with("Makefile.") || extension == ".mk" || extension == ".mak")
    return EntryKind::Makefile;
  if (llvm::is_contained(
          {".map", ".ver", ".version", ".lds", ".sym", ".syms", ".symbols", ".exports"}, extension))
    return EntryKind::SymbolList;
  const bool isScript =
      llvm::is_contained({"setup.cfg", "pyproject.toml", "MANIFEST", "meson.build", "BUILD",
                          "SConstruct", "SConscript", "build.rs", "configure.ac", ".gitignore"},
                         text) ||
      llvm::is_contained({".bazel", ".bzl", ".sh", ".bash"}, extension);
  return isScript ? EntryKind::Script : EntryKind::Other;
}

} // namespace

llvm::StringRef withoutTemplateSuffix(llvm::StringRef name) {
  for (const llvm::StringRef suffix :
       {".in", ".jinja", ".jinja2", ".j2", ".tmpl", ".tpl", ".mako", ".template"})
    if (name.size() > suffix.size() && name.consume_back(suffix))
      break;
  return name;
}

bool isCompiledAlone(llvm::StringRef name) {
  return llvm::is_contained({".cu", ".mu", ".c", ".cc", ".cpp", ".cxx"},
                            llvm::sys::path::extension(name));
}

EntryKind kindOfFile(llvm::StringRef name) {
  // A template of a Python file does not parse.
  if (name != withoutTemplateSuffix(name) && withoutTemplateSuffix(name).ends_with(".py"))
    return name.starts_with("setup.") ? EntryKind::Script : EntryKind::Other;
  name = withoutTemplateSuffix(name);
  const std::string extension = llvm::sys::path::extension(name.drop_front()).lower();
  static constexpr std::array sources{".cu",  ".cuh", ".mu",    ".muh",  ".c",   ".cc",
                                      ".cpp", ".cxx", ".c++",   ".h",    ".hh",  ".hpp",
                                      ".hxx", ".h++", ".inl",   ".inc",  ".ipp", ".tpp",
                                      ".tcc", ".txx", ".cuinl", ".cppm", ".ixx"};
  return llvm::is_contained(sources, extension) ? EntryKind::Source : kindOfBuildFile(name);
}

} // namespace musaport
