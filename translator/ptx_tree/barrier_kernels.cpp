#include "ptx_tree/barrier_kernels.h"

#include "ptx_tree/block_barriers.h"
#include "ptx_tree/lowerings.h"
#include "syntax/brackets.h"
#include "syntax/expressions.h"

namespace musaport {
namespace {

struct Kernel {
  /// With its braces.
  Span body;
  bool isPrepared;
};

/// One file, read for its kernels and for the places of its names.
struct IndexedFile {
  IndexedFile(const Survey &survey, std::size_t index, const llvm::StringSet<> &kernelMarks)
      : file(survey, survey.tree.entries()[index]) {
    file.tokens().forEachName([](const Token &) { return true; },
                              [&](const Cursor &at, const Directive *directive) {
                                if (directive != nullptr &&
                                    (directive->name != "define" || at.index() == 0))
                                  return;
                                mentions[at->text()].push_back(at);
                                if (at[-1].isOneOf({"struct", "class", "union"}))
                                  classes.insert(at->text());
                                if (kernelMarks.contains(at->text()))
                                  addKernel(at, directive);
                              });
  }

  /// Under conditionals, a kernel's braces may balance only as the file's functions count them.
  void addKernel(Cursor at, const Directive *macro) {
    for (; !at.atEnd() && !at->isOneOf({"{", ";"}); at.advance())
      if (at->is("("))
        at = Cursor(at.run(), findClosing(at.run(), at.index()));
    if (!at->is("{"))
      return;
    const Function *function =
        macro == nullptr ? file.syntax().functionAt(at->span().begin) : nullptr;
    const std::size_t end =
        function != nullptr
            ? function->body.end
            : at.run().take_front(findClosing(at.run(), at.index()) + 1).back().span().end;
    kernels[at->span().begin] = {{at->span().begin, end}, at[1].is(prepareBarriers)};
  }

  SourceFile file;
  llvm::StringMap<std::vector<Cursor>> mentions;
  llvm::StringSet<> classes;
  /// By the offsets of their braces.
  std::map<std::size_t, Kernel> kernels;
};

class BarrierFollower {
public:
  explicit BarrierFollower(const Survey &survey)
      : survey_(survey), unnamed_(static_cast<unsigned>(survey.files.size())) {
    // Macros such as `#define KERNEL __global__`.
    for (bool hasGrown = true; std::exchange(hasGrown, false);)
      for (const Macro &macro : survey.macros.macros()) {
        const auto body = macro.body();
        if (llvm::none_of(body, [](const WrittenToken &token) { return token.text == "{"; }) &&
            llvm::any_of(
                body, [&](const WrittenToken &token) { return kernelMarks_.contains(token.text); }))
          hasGrown |= kernelMarks_.insert(macro.name()).second;
      }
  }

  BarrierFacts run() && {
    for (const std::size_t index : survey_.ptx.withBarriers)
      for (const ptx::Lowering &lowering : findLowerings(indexed(index).file))
        if (lowering.isLowered() &&
            llvm::any_of(ptx::cxx::exportedNames(lowering.code), isBarrierFunction))
          reach(indexed(index), lowering.statement.span().begin);
    // An earlier port may have lowered some.
    for (const char *name :
         {"musaport_barrier_sync", "musaport_barrier_count", "musaport_barrier_arrive",
          "musaport_barrier_zero", "musaport_barrier_zero_count", "musaport_barrier_zero_and",
          "musaport_barrier_zero_or"})
      addName(name);
    // A __syncthreads that is emulated for one kernel is so for all that reach it.
    do
      findKernels();
    while (survey_.ptx.tree.arrivesAtBarrierZero && addBlockBarriers());
    return std::move(found_);
  }

private:
  void findKernels() {
    while (!pending_.empty()) {
      SoughtNames sought;
      const std::vector<std::string> names = std::exchange(pending_, {});
      for (const std::string &name : names)
        sought.insert(name);
      for (std::size_t index = 0; index < survey_.files.size(); ++index)
        if (sought.mayBeIn(survey_.files[index].names()))
          followMentions(indexed(index), names);
    }
    for (const llvm::BitVector mates = survey_.includeGraph.withUnitMates(unnamed_);
         const std::size_t index : mates.set_bits())
      if (survey_.tree.entries()[index].isCode())
        for (const Kernel &kernel : llvm::make_second_range(indexed(index).kernels))
          add(index, kernel);
  }

  /// Those that the kernels so far may reach, through names or as operators and lambdas. True if
  /// any is new.
  bool addBlockBarriers() {
    llvm::BitVector files = survey_.filesWhere(
        [](const FileSummary &file) { return file.names().mayHave("__syncthreads"); });
    llvm::BitVector withKernels(static_cast<unsigned>(survey_.files.size()));
    for (const std::size_t index : llvm::make_first_range(users_))
      withKernels.set(static_cast<unsigned>(index));
    const llvm::BitVector mates = survey_.includeGraph.withUnitMates(std::move(withKernels));
    files |= mates;

    using Part = std::pair<std::size_t, Span>;
    llvm::StringMap<std::vector<Part>> definitions;
    std::vector<Part> pending(users_.begin(), users_.end());
    for (const std::size_t index : files.set_bits()) {
      if (!survey_.tree.entries()[index].isCode())
        continue;
      const IndexedFile &in = indexed(index);
      for (const Directive &directive : in.file.tokens().directives)
        if (directive.name == "define" && !directive.tokens.empty())
          definitions[directive.tokens.front().text()].emplace_back(index, directive.span);
      for (const Function &function : in.file.syntax().functions()) {
        if (in.kernels.contains(function.body.begin))
          continue;
        const bool isUnnamed = mates.test(static_cast<unsigned>(index)) &&
                               !in.classes.contains(function.name->text()) &&
                               isCalledWithoutName(in, function);
        (isUnnamed ? pending : definitions[function.name->text()])
            .emplace_back(index, function.body);
      }
    }

    bool hasGrown = false;
    std::map<std::size_t, std::vector<Span>> barriers;
    while (!pending.empty()) {
      const auto [index, span] = pending.back();
      pending.pop_back();
      const IndexedFile &in = indexed(index);
      const Directive *macro = macroAt(in, span.begin);
      for (const Token &token :
           macro != nullptr ? llvm::ArrayRef(macro->tokens) : in.file.syntax().codeIn(span))
        if (const auto named = definitions.find(token.text()); named != definitions.end())
          llvm::append_range(pending, std::exchange(named->second, {}));
      if (!barriers.contains(index))
        barriers[index] = findBlockBarriers(in.file.tokens());
      for (const Span barrier : barriers[index])
        if (span.contains(barrier.begin) &&
            found_.blockBarriers[index].emplace(barrier.begin, barrier.end).second) {
          reach(in, barrier.begin);
          hasGrown = true;
        }
    }
    return hasGrown;
  }

  static bool isBarrierFunction(llvm::StringRef name) {
    return name.starts_with("musaport_barrier_");
  }

  IndexedFile &indexed(std::size_t index) {
    return files_.try_emplace(index, survey_, index, kernelMarks_).first->second;
  }

  void add(std::size_t file, const Kernel &kernel) {
    if (!kernel.isPrepared)
      found_.kernels[file].insert(kernel.body.begin);
    if (seenUsers_.emplace(file, kernel.body.begin).second)
      users_.emplace_back(file, kernel.body);
  }

  void followMentions(IndexedFile &in, llvm::ArrayRef<std::string> names) {
    for (const std::string &name : names)
      for (const Cursor &at : in.mentions.lookup(name))
        followMention(in, at);
  }

  void followMention(const IndexedFile &in, const Cursor &at) {
    const std::size_t offset = at->span().begin;
    const bool isMacro = !survey_.macros.definitionsOf(at->text()).empty();
    if (!isMacro && !isCall(at))
      markUnnamed(in);
    // Outside all functions, a function's name is only being declared. A macro there may define
    // any.
    else if (isMacro || in.file.syntax().functionAt(offset) != nullptr ||
             macroAt(in, offset) != nullptr)
      reach(in, offset);
  }

  /// `f(` or `f<...>(`. Anything else may take the function's address.
  static bool isCall(Cursor at) {
    int depth = 0;
    for (at.advance(); !at->isOneOf({"", ";", "{"}) && (depth > 0 || at->is("<")); at.advance())
      if (at->is("("))
        at = Cursor(at.run(), findClosing(at.run(), at.index()));
      else
        depth += at->is("<")                ? 1
                 : at->isOneOf({">", ">>"}) ? -static_cast<int>(at->text().size())
                                            : 0;
    return at->is("(");
  }

  void markUnnamed(const IndexedFile &in) { unnamed_.set(static_cast<unsigned>(in.file.index())); }

  static const Directive *macroAt(const IndexedFile &in, std::size_t offset) {
    const auto &directives = in.file.tokens().directives;
    const auto found = std::ranges::upper_bound(
        directives, offset, {}, [](const Directive &each) { return each.span.end; });
    return found != directives.end() && found->span.contains(offset) ? &*found : nullptr;
  }

  /// The text at `offset` may run a barrier, and so may whatever holds it.
  void reach(const IndexedFile &in, std::size_t offset) {
    const Directive *macro = macroAt(in, offset);
    if (const auto next = in.kernels.upper_bound(offset);
        next != in.kernels.begin() && std::prev(next)->second.body.contains(offset))
      return add(in.file.index(), std::prev(next)->second);
    if (macro != nullptr)
      return addName(macro->tokens.front().text());
    const Function *function = in.file.syntax().functionAt(offset);
    if (function == nullptr || isCalledWithoutName(in, *function))
      markUnnamed(in);
    else
      addName(function->name->text());
  }

  void addName(llvm::StringRef name) {
    if (reached_.insert(name).second)
      pending_.push_back(name.str());
  }

  /// An operator, a constructor, a destructor, or a host function, whose lambdas go to any kernel.
  static bool isCalledWithoutName(const IndexedFile &in, const Function &function) {
    const Cursor name(in.file.tokens().code, *function.name);
    const llvm::ArrayRef<Token> head = statementBefore(name);
    return !name->isIdentifier() || name[-1].is("~") || in.classes.contains(name->text()) ||
           llvm::any_of(head,
                        [&](const Token &token) {
                          return token.is(name->text()) || token.is("operator");
                        }) ||
           llvm::any_of(in.file.syntax().codeIn(function.body), [](const Token &token) {
             return token.is("__device__") || token.is("<<<");
           });
  }

  const Survey &survey_;
  llvm::StringSet<> kernelMarks_{"__global__"};
  std::map<std::size_t, IndexedFile> files_;
  llvm::StringSet<> reached_;
  std::vector<std::string> pending_;
  /// The files in which a barrier can be reached otherwise than by a name.
  llvm::BitVector unnamed_;
  /// The files and bodies of all kernels that may reach a barrier, prepared or not.
  std::vector<std::pair<std::size_t, Span>> users_;
  std::set<std::pair<std::size_t, std::size_t>> seenUsers_;
  BarrierFacts found_;
};

} // namespace

BarrierFacts followBarriers(const Survey &survey) {
  if (survey.ptx.withBarriers.empty())
    return {};
  return BarrierFollower(survey).run();
}

} // namespace musaport
