#include "toolchain/clang_runs.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "base/read_file.h"
#include "base/user_error.h"
#include "toolchain/process.h"
#include "toolchain/result_cache.h"
#include "workspace/safe_write.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

#include <map>

namespace fs = std::filesystem;

namespace musaport {
namespace {

std::string namesFor(const RuleSet &rules) {
  std::string names;
  for (const Rule &rule : rules.rows())
    if (rule.kind <= RuleKind::Constant && rules.findName(rule.cuda) == &rule)
      names += rule.cuda.str() + " " + (rule.renames() ? rule.musa.str() : "") + "\n";
  return names;
}

fs::path findWorker() {
  fs::path worker = fs::canonical("/proc/self/exe").parent_path() / "musaport-clang";
  if (!fs::exists(worker))
    throw UserError(worker, "is missing; put it beside musaport, or use --no-semantic");
  return worker;
}

std::string hashOf(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash.high64) + ':' + llvm::utohexstr(hash.low64);
}

class ClangRunner {
public:
  ClangRunner(const fs::path &root, const RuleSet &rules) : root_(root) {
    const std::string names = namesFor(rules);
    writeFile(scratch_.path() / "names", names, ordinaryFilePermissions);
    names_ = hashOf(names);
  }

  /// Headers that Clang has precompiled, or none where the path is empty.
  struct Precompiled {
    std::string path;
    /// It changes with any file in them.
    std::string state;
  };

  [[nodiscard]] Precompiled precompile(const Command &headers) {
    const std::string key = cache_.keyFor(headers);
    const std::string path = (cache_.folder().empty() ? scratch_.path() : cache_.folder()) / key;
    // The cache is pruned file by file.
    std::optional<Result> result;
    if (isFile(path + "--cuda-device-only") && isFile(path + "--cuda-host-only"))
      result = recall(key);
    if (!result)
      result = run("precompile", key, path, headers);
    return result->unit.hasCrashed ? Precompiled() : Precompiled{path, key + result->state};
  }

  [[nodiscard]] ParsedUnit parse(const char *task, const Command &command,
                                 const Precompiled &headers) {
    // Trees often have the same paths, so the source's text is part of the key.
    const std::string key = cache_.keyFor(
        {task, names_, headers.state, hashOf(llvm::join(command, "\n")), stateOf(command.back())});
    std::optional<Result> result = recall(key);
    return std::move(
        (result ? *result : result.emplace(run(task, key, headers.path, command))).unit);
  }

private:
  struct Result {
    ParsedUnit unit;
    /// That of all the files that Clang has looked for.
    std::string state;
  };

  /// The root's files are written anew for each run, so their text counts and not their time.
  std::string stateOf(const std::string &path) {
    const std::scoped_lock lock(mutex_);
    const auto [known, isNew] = states_.try_emplace(path);
    llvm::sys::fs::file_status status;
    if (!isNew || llvm::sys::fs::status((root_ / path).native(), status))
      return known->second;
    if (!llvm::sys::fs::is_regular_file(status))
      return known->second = "folder";
    if (!path.starts_with('/'))
      return known->second = hashOf(readFile(root_ / path));
    return known->second =
               std::to_string(status.getSize()) + ' ' +
               std::to_string(status.getLastModificationTime().time_since_epoch().count());
  }

  Result read(llvm::StringRef facts, std::string trouble) {
    Result result{{parseFacts(facts), std::move(trouble)}};
    std::erase_if(result.unit.facts, [&](const SemanticFact &fact) {
      if (fact.kind == SemanticFact::Kind::Sought)
        result.state += stateOf(fact.file) + '\n';
      return fact.kind == SemanticFact::Kind::Sought;
    });
    result.state = hashOf(result.state);
    return result;
  }

  // An entry has a line with the state, one with the trouble, and then the facts.
  std::optional<Result> recall(const std::string &key) {
    const std::optional<CachedResult> kept = cache_.find(key);
    if (!kept)
      return std::nullopt;
    const auto [state, rest] = llvm::StringRef(kept->output).split('\n');
    const auto [trouble, facts] = rest.split('\n');
    Result result = read(facts, llvm::fromHex(trouble));
    return result.state == state ? std::optional(std::move(result)) : std::nullopt;
  }

  Result run(const char *task, const std::string &key, const std::string &precompiled,
             const Command &flags) {
    constexpr std::chrono::seconds timeLimit{600};
    const fs::path file = scratch_.path() / std::to_string(runs_++);
    Command command{worker_, task, root_, scratch_.path() / "names", file, precompiled};
    llvm::append_range(command, flags);
    const ProcessResult process = runProcess(command, file.native() + ".log", timeLimit);
    const std::string facts = fs::exists(file) ? readFile(file) : "";
    fs::remove(file);
    Result result = read(facts, process.failure.empty() ? process.output : process.failure);
    result.unit.hasCrashed = !process.succeeded;
    if (process.succeeded)
      cache_.store(key, {true, llvm::join_items('\n', result.state,
                                                llvm::toHex(result.unit.trouble), facts)});
    return result;
  }

  /// Clang also takes include folders from the environment.
  [[nodiscard]] std::string identityOfClang() const {
    std::string identity = identityOf(worker_);
    for (const char *name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
      if (const char *value = std::getenv(name))
        identity += llvm::join_items('\n', name, value);
    return identity;
  }

  fs::path root_;
  fs::path worker_ = findWorker();
  TemporaryFolder scratch_;
  ResultCache cache_{"clang", identityOfClang(), scratch_.path()};
  std::string names_;
  std::atomic<std::size_t> runs_ = 0;
  std::mutex mutex_;
  llvm::StringMap<std::string> states_;
};

} // namespace

Command clangCommand(Command before, const Unit &unit, const Command &after) {
  Command command = std::move(before);
  command.insert(command.end(), {"-ferror-limit=0", "-fno-spell-checking"});
  if (!unit.standard.empty())
    command.push_back("-std=" + unit.standard);
  for (const auto &[flag, path] : unit.paths)
    command.insert(command.end(), {flag, path});
  llvm::append_range(command, after);
  llvm::append_range(command, unit.macros);
  command.push_back(unit.source);
  return command;
}

void parseUnits(const ParseRequest &request, const RuleSet &rules, unsigned jobs,
                llvm::raw_ostream &progress,
                llvm::function_ref<void(std::size_t, ParsedUnit)> take) {
  ClangRunner runner(request.root, rules);
  std::map<Command, ClangRunner::Precompiled> precompiled{{{}, {}}};
  std::vector<const Command *> headers;
  for (const ParseRequest::Item &unit : request.units)
    if (precompiled.try_emplace(unit.headers).second)
      headers.push_back(&unit.headers);
  {
    Progress bar(progress, "Precompiling", headers.size());
    bar.show(0);
    mapInOrder(
        headers.size(), jobs, [&](std::size_t i) { return runner.precompile(*headers[i]); },
        [&](std::size_t i, ClangRunner::Precompiled result) {
          precompiled.at(*headers[i]) = std::move(result);
          bar.show(i + 1);
        });
  }

  Progress bar(progress, request.label, request.units.size());
  bar.show(0);
  mapInOrder(
      request.units.size(), jobs,
      [&](std::size_t i) {
        const ParseRequest::Item &unit = request.units[i];
        return runner.parse(request.task, unit.command, precompiled.at(unit.headers));
      },
      [&](std::size_t i, ParsedUnit result) {
        take(i, std::move(result));
        bar.show(i + 1);
      });
}

} // namespace musaport
