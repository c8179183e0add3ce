#include "kernels/code_map.h"

#include "index/vendor_branches.h"
#include "kernels/outer_parts.h"
#include "kernels/uses.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::kernels {
namespace {

using Kind = Definition::Kind;

Span spanOf(llvm::ArrayRef<Token> code) {
  return {code.front().span().begin, code.back().span().end};
}

/// Of the headers that an include can mean, those that share most folders with its file. Taking all
/// would make one unit of two libraries that each have a utils.h.
std::vector<const Entry *> closestOf(std::vector<const Entry *> headers, const Entry &from) {
  const auto shared = [&](const Entry *header) {
    return std::count(from.path.begin(), std::ranges::mismatch(from.path, header->path).in1, '/');
  };
  if (headers.size() > 1) {
    const auto most = shared(std::ranges::max(headers, {}, shared));
    std::erase_if(headers, [&](const Entry *header) { return shared(header) < most; });
  }
  return headers;
}

class Mapper {
public:
  explicit Mapper(const FileView &file)
      : file_(file), branches_(file), reader_(file.syntax(), branches_),
        map_{.file = file.index()} {}

  CodeMap run(llvm::ArrayRef<Obstacle> obstacles) && {
    const std::vector<OuterPart> parts = findOuterParts(file_.syntax());
    for (const auto [index, part] : llvm::enumerate(parts))
      read(part, index);
    readDeviceLambdas();
    for (const Directive &directive : file_.tokens().directives)
      if (!branches_.isSkipped(directive.span.begin))
        read(directive);
    const std::vector<Span> dead = findVendorBranches(file_.syntax().conditionals(), file_.rules());
    for (const Obstacle &obstacle : obstacles)
      place(obstacle, dead);
    for (Definition &definition : map_.definitions) {
      std::ranges::sort(definition.uses);
      definition.uses.erase(llvm::unique(definition.uses), definition.uses.end());
    }
    map_.macros = findMacros(file_.tokens(), file_.index(), [&](llvm::ArrayRef<Token> body) {
      return body.empty() || !branches_.isSkipped(body.front().span().begin);
    });
    return std::move(map_);
  }

private:
  /// The text of one definition, or a piece of it.
  struct Holder {
    Span span;
    std::size_t definition;
  };

  static const Holder *holderAt(const std::vector<Holder> &holders, std::size_t offset) {
    const auto found = std::ranges::upper_bound(holders, offset, {},
                                                [](const Holder &each) { return each.span.end; });
    return found != holders.end() && found->span.contains(offset) ? &*found : nullptr;
  }

  Definition &define(Kind kind, const Token &name, const OuterPart *part = nullptr) {
    return map_.definitions.emplace_back(Definition{
        .kind = kind,
        .place = {name.text().str(), map_.file, file_.source().positionOf(name.span().begin).line},
        .scope = part != nullptr && !part->scope.empty() ? keyOf(part->scope) : 0,
        .isMember = part != nullptr && part->owner.has_value()});
  }

  void fill(std::size_t definition, const OuterPart &part) {
    reader_.readCode(part.tokens, part.name, map_.definitions[definition]);
    code_.push_back({spanOf(part.tokens), definition});
  }
  [[nodiscard]] std::size_t last() const { return map_.definitions.size() - 1; }

  void read(const OuterPart &part, std::size_t index) {
    if (part.kind == OuterPart::Kind::Function) {
      readFunction(part);
      return;
    }
    if (branches_.isSkipped(part.tokens.front().span().begin) &&
        branches_.isSkipped(part.tokens.back().span().begin))
      return;
    if (part.kind == OuterPart::Kind::Statement) {
      readStatement(part);
      return;
    }
    Definition &data = define(Kind::Data, part.name != nullptr ? *part.name : part.tokens.front());
    if (part.name != nullptr)
      data.keys.push_back(keyOf(part.name->text()));
    fill(last(), part);
    if (part.kind == OuterPart::Kind::ClassHead)
      lastClass_ = classes_[index] = last();
    else
      noteMacroCall(part.tokens);
  }

  void noteMacroCall(llvm::ArrayRef<Token> call) {
    MacroCall &noted = map_.macroCalls.emplace_back(MacroCall{last(), call.front().span().begin});
    for (const Token &token : call)
      noted.words.push_back(token.text().str());
  }

  void readFunction(const OuterPart &part) {
    const std::size_t offset = part.name->span().begin;
    if (branches_.isSkipped(offset) && !file_.isOffDevice(offset))
      return;
    Definition &function = define(Kind::Function, *part.name, &part);
    readHeading(part.tokens, *part.name, function);
    if (branches_.isSkipped(offset)) {
      function.kind = Kind::Absent;
      absent_.push_back({spanOf(part.tokens), last()});
      // An author's stand-in, such as atomicAdd for old cards, gives way to the toolkit's own.
      if (function.space != Space::Kernel && !isToolkits(function.place.name))
        addAbsence(FindingId::ArchGuard, "is defined only in branches that " +
                                             file_.options().target.name.str() +
                                             " does not get; write a portable one");
      return;
    }
    fill(last(), part);
    // `DEFINE_KERNEL(name) { ... }`
    if (const Cursor at(part.tokens, *part.name); looksLikeMacro(at->text()) && at[1].is("("))
      noteMacroCall(part.tokens.take_front(findClosing(part.tokens, at.index() + 1) + 2));
  }

  [[nodiscard]] bool isToolkits(llvm::StringRef name) const {
    return name.starts_with("__") || name.starts_with("atomic") ||
           file_.rules().findName(name) != nullptr;
  }

  /// Gives the last definition a cause that no finding reports, since only a call makes it one.
  void addAbsence(FindingId id, const std::string &what) {
    Definition &absent = map_.definitions.back();
    absent.causes.push_back(static_cast<unsigned>(map_.causes.size()));
    const NamedPlace &place = absent.place;
    const Finding finding{
        id, Severity::Error, {place.line}, place.name, cite(place.name) + " " + what};
    map_.causes.push_back({{finding, /*isSuppressed=*/true}, map_.file});
  }

  void readPrototype(const OuterPart &part, const Token &name) {
    const bool isDevice =
        llvm::any_of(part.tokens, [](const Token &token) { return token.is("__device__"); });
    // `= 0` and `= delete` need no definition.
    if (!isDevice || isToolkits(name.text()) ||
        !Cursor(part.tokens, part.tokens.size())[-2].isOneOf({")", "const", "noexcept"}))
      return;
    readHeading(part.tokens, name, define(Kind::Absent, name, &part));
    addAbsence(FindingId::UnknownName, "is declared, and defined in none of these sources; check "
                                       "them together with the one that defines it");
  }

  /// The names that a statement declares, which are not in its brackets.
  [[nodiscard]] llvm::SmallVector<const Token *> declaredBy(llvm::ArrayRef<Token> code) const {
    llvm::SmallVector<const Token *> names;
    Cursor at(code, 0);
    if (at->is("template") && at[1].is("<")) {
      at.advance();
      skipTemplateArguments(at);
    }
    int depth = 0;
    for (const Declaration &declaration : reader_.declarationsIn(code)) {
      for (; !at.atEnd() && &*at < declaration.name; at.advance())
        depth += at->isOneOf({"(", ")"}) ? bracketStep(*at) : 0;
      const bool isPointerToFunction = depth == 1 && at[-1].is("*") && at[-2].is("(");
      // In `__device__ void (*f)()`, `void` looks declared too.
      if (&*at == declaration.name && !(at[1].is("(") && at[2].is("*")) &&
          (depth == 0 || isPointerToFunction))
        names.push_back(declaration.name);
    }
    return names;
  }

  void readStatement(const OuterPart &part) {
    llvm::SmallVector<const Token *> names = declaredBy(part.tokens);
    if (!names.empty() && Cursor(part.tokens, *names.front())[1].is("(")) {
      readPrototype(part, *names.front());
      names.clear();
    }
    const auto has = [&](std::initializer_list<std::string_view> words) {
      return llvm::any_of(part.tokens, [&](const Token &token) { return token.isOneOf(words); });
    };
    // `typedef struct {...} name;`
    if (part.tokens.front().is("}") && lastClass_) {
      addKeys(names, *lastClass_);
      return;
    }
    const bool isAlias = has({"using", "typedef"});
    if (!isAlias)
      for (const Token *name : names)
        map_.valueNames.push_back(keyOf(name->text()));
    const auto owner = part.owner ? classes_.find(*part.owner) : classes_.end();
    // A class needs all its members to compile, but a static one's value only where it is named.
    const bool isPartOfClass = owner != classes_.end() && !has({"static"});
    if (isPartOfClass)
      fill(owner->second, part);
    if (names.empty() || (isPartOfClass && !isAlias))
      return;
    Definition &data = define(Kind::Data, *names.front(), &part);
    data.isHostVariable =
        !isAlias && !part.owner && !has({"__device__", "__constant__", "constexpr"});
    if (owner != classes_.end())
      data.uses.push_back({.name = data.scope, .form = Use::Form::Scope});
    if (!isPartOfClass)
      fill(last(), part);
    addKeys(names, last());
  }

  void addKeys(llvm::ArrayRef<const Token *> names, std::size_t definition) {
    for (const Token *name : names)
      map_.definitions[definition].keys.push_back(keyOf(name->text()));
  }

  /// Those in host functions, which hand them to kernels.
  void readDeviceLambdas() {
    for (const Span body : file_.syntax().deviceBodies()) {
      const Function *around = file_.syntax().functionAt(body.begin);
      if (around == nullptr || around->body.begin == body.begin || branches_.isSkipped(body.begin))
        continue;
      const llvm::ArrayRef<Token> code = file_.syntax().codeIn(body);
      Definition &lambda = define(Kind::Function, code.front());
      lambda.place.name = "a lambda in " + around->name->text().str();
      lambda.space = Space::Device;
      lambda.isFunctionObject = true;
      reader_.readCode(code, nullptr, lambda);
      lambdas_.push_back({body, last()});
    }
  }

  void read(const Directive &directive) {
    if (const auto macro = parseDefine(directive)) {
      Definition &defined = define(Kind::Macro, *macro->name);
      defined.keys.push_back(keyOf(macro->name->text()));
      UseReader::readMacro(*macro, defined);
      macros_.push_back({directive.span, last()});
    } else if (directive.isInclude()) {
      for (const Entry *included : closestOf(file_.sourcesIncludedBy(directive), file_.entry()))
        map_.includes.push_back({file_.tree().indexOf(*included),
                                 file_.source().positionOf(directive.span.begin).line,
                                 branches_.isOptional(directive.span.begin)});
    }
  }

  /// Gives the last cause to the definitions that hold an offset.
  void attach(std::size_t offset) {
    const Holder *macro = holderAt(macros_, offset);
    for (const Holder *holder :
         {macro != nullptr ? macro : holderAt(code_, offset), holderAt(lambdas_, offset)})
      if (holder != nullptr)
        attach(*holder);
  }
  void attach(const Holder &holder) {
    map_.definitions[holder.definition].causes.push_back(lastCause());
    map_.causes.back().isInDefinition = true;
  }
  [[nodiscard]] unsigned lastCause() const { return static_cast<unsigned>(map_.causes.size() - 1); }

  [[nodiscard]] const Directive *directiveAt(std::size_t offset) const {
    const std::vector<Directive> &all = file_.tokens().directives;
    const auto found = std::ranges::upper_bound(
        all, offset, {}, [](const Directive &each) { return each.span.end; });
    return found != all.end() && found->span.contains(offset) ? &*found : nullptr;
  }

  void place(const Obstacle &obstacle, const std::vector<Span> &dead) {
    const std::size_t offset = file_.source().offsetOf(obstacle.position);
    const Directive *directive = directiveAt(offset);
    Cause &cause = map_.causes.emplace_back(
        Cause{obstacle, map_.file,
              obstacle.id == FindingId::Emulated ? KernelStatus::Emulated : KernelStatus::Blocked,
              branches_.isOptional(offset), directive != nullptr && !directive->isInclude(),
              findSpan(dead, offset) != nullptr});
    if (obstacle.id == FindingId::Emulated && llvm::isDigit(cause.name.front()))
      cause.name = "wmma " + cause.name;
    // Where only a guard skips it, it is an error still because the host pass reads it.
    if (branches_.isSkipped(offset) && !file_.isOffDevice(offset)) {
      cause.isOptional = true;
      return;
    }
    const auto &guarded = file_.guards().findings;
    const auto guard = llvm::find_if(guarded, [&](const guards::GuardFinding &each) {
      return each.offset == offset && each.message == obstacle.message;
    });
    if (guard != guarded.end())
      place(cause, *guard);
    else if (directive != nullptr && directive->isInclude() && !cause.isOptional)
      map_.fatalCauses.push_back(lastCause());
    else
      attach(offset);
  }

  void place(Cause &cause, const guards::GuardFinding &guard) {
    using guards::Effect;
    if (guard.effect == Effect::None) {
      cause.status = KernelStatus::Ready;
      return;
    }
    const Holder *around =
        holderAt(code_, guard.culprits.empty() ? guard.offset : guard.culprits[0]);
    cause.name = around != nullptr
                     ? "the guard in " + map_.definitions[around->definition].place.name
                     : "a guard";
    if (guard.effect == Effect::GivesUp)
      cause.status = KernelStatus::Traps;
    for (const std::size_t culprit : guard.culprits)
      attach(culprit);
    if (guard.culprits.empty() && file_.syntax().functionAt(guard.offset) != nullptr)
      attach(guard.offset);
    if (guard.effect == Effect::LacksKernels)
      blockAbsentKernels(guard.offset);
    else if (guard.effect == Effect::DoesNotCompile && !cause.isInDefinition && !cause.isOptional)
      map_.fatalCauses.push_back(lastCause());
  }

  void blockAbsentKernels(std::size_t conditional) {
    const auto all = file_.syntax().conditionals().all();
    const auto *found = std::ranges::lower_bound(
        all, conditional, {}, [](const auto &each) { return each.span().begin; });
    for (const Holder &holder : absent_)
      if (Definition &kernel = map_.definitions[holder.definition];
          kernel.space == Space::Kernel && found != all.end() &&
          found->span().contains(holder.span.end - 1)) {
        kernel.kind = Kind::Function;
        attach(holder);
      }
  }

  const FileView &file_;
  LiveBranches branches_;
  UseReader reader_;
  CodeMap map_;
  /// Each is sorted and apart.
  std::vector<Holder> code_;
  std::vector<Holder> lambdas_;
  std::vector<Holder> macros_;
  std::vector<Holder> absent_;
  /// The definitions of classes, by the indexes of their heads among the outer parts.
  std::map<std::size_t, std::size_t> classes_;
  std::optional<std::size_t> lastClass_;
};

} // namespace

CodeMap mapCode(const FileView &file, llvm::ArrayRef<Obstacle> obstacles) {
  return Mapper(file).run(obstacles);
}

} // namespace musaport::kernels
