#include "pipeline/alias_header.h"

#include "base/read_file.h"
#include "rules/guard_macros.h"
#include "support_headers/support_headers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

std::string defineIf(llvm::StringRef present, llvm::StringRef name, llvm::StringRef value) {
  return llvm::formatv("#if defined({0}) && !defined({1})\n#define {1} {2}\n#endif\n", present,
                       name, value);
}

/// Makes the first part that differs reach its twin. No macro will do, since `cuda` is also an
/// everyday name.
std::string namespaceAlias(const Rule &rule) {
  std::string open;
  std::string close;
  llvm::StringRef from = rule.cuda;
  llvm::StringRef to = rule.musa;
  for (; from.split("::").first == to.split("::").first; to = to.split("::").second) {
    open += "namespace " + from.split("::").first.str() + " { ";
    close += " }";
    from = from.split("::").second;
  }
  const std::string twin = to.split("::").first.str();
  return open + "namespace " + twin + " {} namespace " + from.split("::").first.str() +
         " { using namespace " + twin + "; }" + close + "\n";
}

struct Parts {
  std::string names;
  std::set<std::string> namespaces;
  /// What depends on the headers that have been read so far.
  std::string macros;
  bool hasGuards = false;

  void add(const Rule &rule) {
    if (const GuardMacro *macro = findGuardMacro(rule.cuda)) {
      hasGuards = true;
      const llvm::StringRef present = rule.cuda.starts_with("__CUDACC") ? "__MUSACC__"
                                      : macro->hasTwin()                ? rule.musa
                                                                        : macro->portable;
      macros += defineIf(present, rule.cuda, macro->portable);
    } else if (rule.kind == RuleKind::Namespace || rule.cuda.contains("::")) {
      namespaces.insert(namespaceAlias(rule));
    } else if (rule.kind == RuleKind::Option) {
      macros += defineIf(rule.cuda, rule.musa, rule.cuda);
    } else if (rule.kind == RuleKind::Macro || rule.isGuard()) {
      macros += defineIf(rule.musa, rule.cuda, rule.musa);
    } else {
      names += llvm::formatv("#define {0} {1}\n", rule.cuda, rule.musa);
    }
  }
};

std::string wrapped(const std::string &text) {
  return aliasBanner.str() + " MUSIFY_EXCL_START */\n" + text + "/* MUSIFY_EXCL_STOP */\n";
}

std::string aliasHeader(const Parts &parts, const CardChoice &cards) {
  std::string once = "#include <musa_runtime.h>\n\n" + parts.names;
  if (!parts.namespaces.empty())
    once += "\n#ifdef __cplusplus\n" + llvm::join(parts.namespaces, "") + "#endif\n";
  if (parts.hasGuards)
    once += "\n" + cards.writtenInto(supportText("guards.h"));
  // The guard's name differs between trees, so that two such headers can meet.
  const std::string guard = "MUSAPORT_ALIASES_" + llvm::utohexstr(llvm::xxh3_64bits(once));
  return wrapped(llvm::formatv(R"(
/* Under nvcc, and so under musaport's stand-in toolkit, CUDA's names need no help. */
#ifndef MUSAPORT_USE_ALIASES
#if defined(__NVCC__) || __has_include(<musaport/before_cuda.h>) || !__has_include(<musa_runtime.h>)
#define MUSAPORT_USE_ALIASES 0
#else
#define MUSAPORT_USE_ALIASES 1
#endif
#endif

#if MUSAPORT_USE_ALIASES
#ifndef {0}
#define {0}
{1}#endif

/* Read again around each forwarded header, which can define more. */
{2}#endif
)",
                               guard, once, parts.macros));
}

} // namespace

std::map<fs::path, std::string> makeAliasHeaders(const std::string &name, const Aliases &used,
                                                 const RuleSet &rules, const CardChoice &cards) {
  Parts parts;
  for (const std::string &cuda : used.names)
    parts.add(*rules.findName(cuda));
  std::map<fs::path, std::string> files{{name, aliasHeader(parts, cards)}};
  for (const std::string &cuda : used.headers) {
    const fs::path path = fs::path(cuda).lexically_normal();
    if (path.is_absolute() || *path.begin() == "..")
      continue;
    const std::string aliases = fs::path(name).lexically_relative(path.parent_path());
    files.try_emplace(path, wrapped(llvm::formatv(R"(#include "{0}"
#if MUSAPORT_USE_ALIASES
#include <{1}>
#include "{0}"
#else
#include_next <{2}>
#endif
)",
                                                  aliases, rules.findHeader(cuda)->musa, cuda)));
  }
  return files;
}

} // namespace musaport
