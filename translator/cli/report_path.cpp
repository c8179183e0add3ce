#include "cli/report_path.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "report/baseline.h"

#include "llvm/ADT/STLExtras.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

bool isBaseline(const std::string &text) try {
  const Baseline baseline(text, "");
  return true;
} catch (const UserError &) {
  return false;
}

/// Each format names the target, and the tool or the count of sources.
bool looksLikeReport(llvm::StringRef text) {
  return text.contains("mp_") && (text.contains("musaport") || text.contains(" source file"));
}

bool isNamedLikeReport(const fs::path &path) {
  return llvm::is_contained({".txt", ".json", ".sarif", ".html", ".htm", ".md", ".log", ".out"},
                            path.extension().native());
}

/// These have a document's extension, and a build reads them.
bool configuresBuild(const fs::path &path) {
  return llvm::is_contained({"musaport.json", "compile_commands.json", "compile_flags.txt",
                             "CMakePresets.json", "CMakeUserPresets.json", "CMakeCache.txt",
                             "requirements.txt", "conanfile.txt", "vcpkg.json", "package.json",
                             "meson_options.txt"},
                            path.filename().native());
}

} // namespace

fs::path reportPath(const fs::path &given, const Tree &tree, bool isJson) {
  if (given.empty())
    throw UserError("-o needs a file's name");
  std::error_code error;
  fs::path path = fs::weakly_canonical(fs::absolute(given), error);
  if (error)
    throw UserError(given, error.message());
  if (const Entry *input = tree.find(path); input != nullptr && input->hasText())
    throw UserError(given, "is one of the inputs; choose another file");
  if (!fs::exists(path, error))
    return path;
  if (!fs::is_regular_file(path, error))
    throw UserError(given, "is not a regular file");
  if (kindOfFile(path.filename().native()) != EntryKind::Other || configuresBuild(path))
    throw UserError(
        given, "is a source or build file, and a report must not replace it; choose another file");
  const std::string text = readTextFile(path);
  if (!isJson && isBaseline(text))
    throw UserError(
        given,
        "is a JSON report, which may be a baseline; add --format json, or choose another file");
  if (!text.empty() && !isNamedLikeReport(path) && !looksLikeReport(text))
    throw UserError(
        given,
        "is not an earlier report, and may be a source file; remove it, or choose another file");
  return path;
}

} // namespace musaport
