#include "ptx/shared_registers.h"

#include "base/finding.h"
#include "ptx/body.h"
#include "ptx/carry.h"
#include "llvm/ADT/DenseMap.h"

#include "llvm/ADT/IntEqClasses.h"

namespace musaport::ptx {
namespace {

/// Whether the brace at the cursor surely opens a block of statements, and not a lambda or a
/// function. `lastOpener` is the token before the parentheses that closed last.
bool opensPlainBlock(const Cursor &at, const Token *lastOpener) {
  if (at[-1].is(")"))
    return lastOpener != nullptr &&
           lastOpener->isOneOf({"if", "constexpr", "for", "while", "switch", "_Pragma"});
  return at[-1].isOneOf({";", "{", "}", ":", "else", "do"});
}

/// A frame is the body of a function or a lambda, or the outermost braces of a macro: the place
/// where a variable can serve several statements.
class FrameFinder {
public:
  /// `run` is a function's body or a macro's.
  explicit FrameFinder(llvm::ArrayRef<Token> run) : at_(run, 0) {}

  /// The brace of the innermost frame, or null. Offsets must be asked for in rising order.
  const Token *frameAt(std::size_t offset) {
    for (; !at_.atEnd() && at_->span().begin < offset; at_.advance()) {
      if (at_->is("("))
        openers_.push_back(&at_[-1]);
      else if (at_->is(")") && !openers_.empty())
        lastOpener_ = openers_.pop_back_val();
      else if (at_->is("{"))
        frames_.push_back(!frames_.empty() && opensPlainBlock(at_, lastOpener_) ? frames_.back()
                                                                                : &*at_);
      else if (at_->is("}") && !frames_.empty())
        frames_.pop_back();
    }
    return frames_.empty() ? nullptr : frames_.back();
  }

private:
  Cursor at_;
  /// The brace that opens the frame of each open brace.
  llvm::SmallVector<const Token *> frames_;
  llvm::SmallVector<const Token *> openers_;
  const Token *lastOpener_ = nullptr;
};

class RegisterFollower {
public:
  RegisterFollower(std::vector<FoundStatement> &statements, const Syntax &syntax)
      : statements_(statements), syntax_(syntax),
        groups_(static_cast<unsigned>(statements.size())) {}

  bool run(bool followsCarry) {
    bool holdsAllChains = true;
    for (const auto &[brace, members] : sortIntoFrames()) {
      followFrame(brace, members);
      holdsAllChains &= followsCarry && followCarry(members);
    }
    // What is left unfollowed may mean any name that outlasts its statement.
    for (const auto &[index, name] : outlasting_)
      if (unfollowed_.contains(name))
        entangle(index, "another function or preprocessor branch may use its " + cite(name));
    groups_.compress();
    for (auto [index, found] : llvm::enumerate(statements_))
      found.lowering.group = groups_[static_cast<unsigned>(index)];
    return holdsAllChains;
  }

private:
  struct Declared {
    unsigned statement;
    /// Null for a label, and for a type that cannot be lowered.
    const Type *type;
    std::vector<std::pair<unsigned, const Statement *>> uses;
  };
  struct Scope {
    unsigned opener;
    std::map<std::string, Declared, std::less<>> names;
  };

  [[nodiscard]] std::size_t offsetOf(unsigned index) const {
    return statements_[index].lowering.statement.span().begin;
  }

  /// Whether the text at `offset` is compiled whenever statement `index` is.
  [[nodiscard]] bool isCompiledWith(std::size_t offset, unsigned index) const {
    return syntax_.conditionals().branchAt(offset).contains(offsetOf(index));
  }

  void entangle(unsigned index, std::string why) {
    if (statements_[index].entanglement.empty())
      statements_[index].entanglement = std::move(why);
  }

  void join(unsigned first, unsigned second) {
    groups_.join(first, second);
    statements_[first].isInGroup = statements_[second].isInGroup = true;
  }

  /// A statement that has no frame stands alone, with a null brace.
  std::vector<std::pair<const Token *, std::vector<unsigned>>> sortIntoFrames() {
    std::vector<std::pair<const Token *, std::vector<unsigned>>> frames;
    llvm::DenseMap<const Token *, std::size_t> known;
    llvm::ArrayRef<Token> run;
    FrameFinder finder(run);
    for (unsigned index = 0; index < statements_.size(); ++index) {
      const Directive *macro = statements_[index].lowering.macro;
      const Function *function = macro == nullptr ? syntax_.functionAt(offsetOf(index)) : nullptr;
      const llvm::ArrayRef<Token> holder = macro != nullptr      ? macro->tokens
                                           : function != nullptr ? syntax_.codeIn(function->body)
                                                                 : llvm::ArrayRef<Token>();
      if (holder.data() != run.data()) {
        run = holder;
        finder = FrameFinder(run);
        // An earlier port may have left variables here.
        for (const Token &token : run)
          if (token.text().starts_with("__ptx_"))
            writtenNames_.insert(token.text());
      }
      const Token *brace = finder.frameAt(offsetOf(index));
      if (brace == nullptr || !isCompiledWith(brace->span().begin, index))
        frames.push_back({nullptr, {index}});
      else if (const auto [place, isNew] = known.try_emplace(brace, frames.size()); isNew)
        frames.push_back({brace, {index}});
      else
        frames[place->second].second.push_back(index);
    }
    return frames;
  }

  void followFrame(const Token *brace, llvm::ArrayRef<unsigned> members) {
    brace_ = brace;
    usedNames_ = writtenNames_;
    scopes_.assign(1, {});
    for (const unsigned index : members)
      for (const FoundStatement::Variant &variant : statements_[index].variants)
        for (const Statement &statement : variant.program)
          follow(index, statement, variant.program);
    for (; scopes_.size() > 1; closeScope(std::nullopt))
      entangle(scopes_.back().opener, "it opens a brace that its function does not close");
    closeScope(std::nullopt);
  }

  /// False if the frame takes a flag that it has not set, or leaves one for others.
  bool followCarry(llvm::ArrayRef<unsigned> members) {
    std::vector<unsigned> chain;
    bool isTaken = false;
    bool isSet = false;
    bool isLeft = false;
    for (const unsigned index : members) {
      CarryUse use{.alwaysSets = true};
      for (const FoundStatement::Variant &variant : statements_[index].variants) {
        const CarryUse own = carryUseOf(variant.program);
        use = {use.takes || own.takes, use.sets || own.sets, use.alwaysSets && own.alwaysSets,
               use.leaves || own.leaves};
      }
      if (use.takes && !isSet)
        return false;
      if (!use.takes && !use.sets)
        continue;
      chain.push_back(index);
      isTaken |= use.takes;
      isSet |= use.alwaysSets;
      isLeft = use.leaves;
    }
    if (isLeft || !isTaken)
      return !isLeft;
    const std::string variable = Body::freshName("carry", usedNames_);
    statements_[chain.front()].lowering.sharedVariables.push_back(
        {brace_->span().begin, typeNamed("pred").cxxType(), variable});
    for (const unsigned index : chain) {
      groups_.join(chain.front(), index);
      statements_[index].carryVariable = variable;
    }
    return true;
  }

  void follow(unsigned index, const Statement &statement, const Program &program) {
    if (statement.name == "{") {
      scopes_.push_back({index});
    } else if (statement.name == "}") {
      followClosingBrace(index);
    } else if (statement.isLabel()) {
      declare(llvm::StringRef(statement.name).drop_back().str(), {index, nullptr});
    } else if (statement.isRegisterDeclaration()) {
      for (const std::string &name : statement.declaredNames())
        declare(name, {index, findType(llvm::StringRef(statement.name).split(".reg.").second)});
    } else if (statement.opcode() == "bra" &&
               !llvm::is_contained(llvm::map_range(program, std::mem_fn(&Statement::name)),
                                   statement.arguments + ":")) {
      unfollowed_.insert(statement.arguments);
    }
    for (const llvm::StringRef name : statement.usedNames())
      if (statement.opcode() != "bra" || name != statement.arguments)
        followUse(index, statement, name);
  }

  void declare(const std::string &name, Declared declared) {
    auto &names = scopes_.back().names;
    // Alternative branches of the preprocessor may each declare it.
    if (const auto earlier = names.find(name); earlier != names.end())
      finishName(name, earlier->second, std::nullopt);
    names.insert_or_assign(name, std::move(declared));
  }

  void followClosingBrace(unsigned index) {
    if (scopes_.size() == 1)
      return entangle(index, "it closes a brace that its function does not open");
    const unsigned opener = scopes_.back().opener;
    if (opener != index)
      join(opener, index);
    if (!isCompiledWith(offsetOf(opener), index) || !isCompiledWith(offsetOf(index), opener))
      entangle(index, "it closes a brace that another preprocessor branch opens");
    closeScope(index);
  }

  void followUse(unsigned index, const Statement &instruction, llvm::StringRef name) {
    for (Scope &scope : llvm::reverse(scopes_)) {
      const auto found = scope.names.find(name);
      if (found == scope.names.end())
        continue;
      Declared &declared = found->second;
      if (declared.statement != index &&
          (declared.type == nullptr || statements_[declared.statement].variants.size() > 1 ||
           !isCompiledWith(offsetOf(declared.statement), index)))
        break;
      declared.uses.emplace_back(index, &instruction);
      return;
    }
    unfollowed_.insert(name);
  }

  /// `closer` is the statement with the closing brace, if there is one.
  void closeScope(std::optional<unsigned> closer) {
    for (const auto &[name, declared] : scopes_.back().names)
      finishName(name, declared, closer);
    scopes_.pop_back();
  }

  void finishName(const std::string &name, const Declared &declared,
                  std::optional<unsigned> closer) {
    if (closer != declared.statement)
      outlasting_.emplace_back(declared.statement, name);
    if (llvm::all_of(declared.uses, [&](auto use) { return use.first == declared.statement; }))
      return;
    const std::string variable =
        Body::freshName("shared_" + llvm::StringRef(name).ltrim("%$_").str(), usedNames_);
    statements_[declared.statement].lowering.sharedVariables.push_back(
        {brace_->span().begin, declared.type->cxxType(), variable});
    for (const auto &[index, instruction] : declared.uses) {
      join(declared.statement, index);
      statements_[index].sharedRegisters[instruction].push_back({name, declared.type, variable});
    }
  }

  std::vector<FoundStatement> &statements_;
  const Syntax &syntax_;
  llvm::IntEqClasses groups_;
  /// The names that a statement uses and that no earlier one of its frame declares.
  llvm::StringSet<> unfollowed_;
  /// The names that are still known after the statement that declares them.
  std::vector<std::pair<unsigned, std::string>> outlasting_;
  llvm::StringSet<> writtenNames_;

  // The state of the current frame.
  const Token *brace_ = nullptr;
  llvm::StringSet<> usedNames_;
  std::vector<Scope> scopes_;
};

} // namespace

bool followSharedRegisters(std::vector<FoundStatement> &statements, const Syntax &syntax,
                           bool followsCarry) {
  return RegisterFollower(statements, syntax).run(followsCarry);
}

} // namespace musaport::ptx
