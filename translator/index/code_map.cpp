#include "index/code_map.h"

#include "index/outer_parts.h"
#include "index/uses.h"

#include "llvm/Support/xxhash.h"

namespace musaport {
namespace {

using Kind = Definition::Kind;

Span spanOf(llvm::ArrayRef<Token> code) {
  return {code.front().span().begin, code.back().span().end};
}

/// The headers, among those that an include can mean, that share most folders with its file. Taking
/// all would make one unit of two libraries that each have a utils.h.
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
  Mapper(const SourceFile &file, const Branches &branches)
      : file_(file), branches_(branches), reader_(file, branches_), map_{.file = file.index()} {}

  CodeMap run() && {
    const std::vector<OuterPart> parts = findOuterParts(file_.syntax());
    for (const auto [index, part] : llvm::enumerate(parts))
      read(part, index);
    readDeviceLambdas();
    for (const Directive &directive : file_.tokens().directives)
      if (!branches_.isSkipped(directive.span.begin))
        read(directive);
    for (Definition &definition : map_.definitions) {
      std::ranges::sort(definition.uses);
      definition.uses.erase(llvm::unique(definition.uses), definition.uses.end());
      definition.uses.shrink_to_fit();
    }
    map_.definitions.shrink_to_fit();
    map_.macros = findMacros(file_.tokens(), file_.index(), [&](llvm::ArrayRef<Token> body) {
      return body.empty() || !branches_.isSkipped(body.front().span().begin);
    });
    return std::move(map_);
  }

private:
  Definition &define(Kind kind, const Token &name, const OuterPart *part = nullptr) {
    return map_.definitions.emplace_back(Definition{
        .kind = kind,
        .place = {name.text().str(), map_.file, file_.source().positionOf(name.span().begin).line},
        .scope = part != nullptr && !part->scope.empty() ? keyOf(part->scope) : 0,
        .isMember = part != nullptr && part->owner.has_value(),
        .isUnseen = branches_.isUnseen(name.span().begin)});
  }

  void fill(std::size_t definition, const OuterPart &part) {
    reader_.readCode(part.tokens, part.name, map_.definitions[definition]);
    map_.definitions[definition].texts.push_back(spanOf(part.tokens));
    map_.codeTexts.push_back({spanOf(part.tokens), definition});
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
    if (branches_.isSkipped(offset) && findSpan(branches_.offDevice, offset) == nullptr)
      return;
    Definition &function = define(Kind::Function, *part.name, &part);
    readHeading(part.tokens, *part.name, function);
    if (branches_.isSkipped(offset)) {
      function.kind = Kind::OffDevice;
      function.texts.push_back(spanOf(part.tokens));
      return;
    }
    fill(last(), part);
    // `DEFINE_KERNEL(name) { ... }`
    if (const Cursor at(part.tokens, *part.name); looksLikeMacro(at->text()) && at[1].is("("))
      noteMacroCall(part.tokens.take_front(findClosing(part.tokens, at.index() + 1) + 2));
  }

  void readPrototype(const OuterPart &part, const Token &name) {
    const bool isDevice =
        llvm::any_of(part.tokens, [](const Token &token) { return token.is("__device__"); });
    // `= 0` and `= delete` need no definition.
    if (!isDevice || isToolkitsName(file_.rules(), name.text()) ||
        !Cursor(part.tokens, part.tokens.size())[-2].isOneOf({")", "const", "noexcept"}))
      return;
    readHeading(part.tokens, name, define(Kind::Prototype, name, &part));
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

  /// Reads the lambdas of host functions, which hand them to kernels.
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
      lambda.texts.push_back(body);
    }
  }

  void read(const Directive &directive) {
    if (const auto macro = parseDefine(directive)) {
      Definition &defined = define(Kind::Macro, *macro->name);
      defined.keys.push_back(keyOf(macro->name->text()));
      UseReader::readMacro(*macro, defined);
      defined.texts.push_back(directive.span);
      map_.macroTexts.push_back({directive.span, last()});
    } else if (directive.isInclude()) {
      for (const Entry *included : closestOf(file_.sourcesIncludedBy(directive), file_.entry()))
        map_.includes.push_back({file_.tree().indexOf(*included),
                                 file_.source().positionOf(directive.span.begin).line,
                                 branches_.isOptional(directive.span.begin)});
    }
  }

  const SourceFile &file_;
  const Branches &branches_;
  UseReader reader_;
  CodeMap map_;
  /// The definitions of classes, by the indexes of their heads among the outer parts.
  std::map<std::size_t, std::size_t> classes_;
  std::optional<std::size_t> lastClass_;
};

} // namespace

/// The top bit stays clear, since DenseMap reserves the largest keys.
Key keyOf(llvm::StringRef name) {
  return llvm::xxh3_64bits(name) >> 1U;
}

const Definition *CodeMap::definitionAt(std::size_t offset) const {
  for (const std::vector<Holder> *holders : {&macroTexts, &codeTexts})
    if (const auto found = std::ranges::upper_bound(
            *holders, offset, {}, [](const Holder &each) { return each.span.end; });
        found != holders->end() && found->span.contains(offset))
      return &definitions[found->definition];
  return nullptr;
}

CodeMap mapCode(const SourceFile &file, const Branches &branches) {
  return Mapper(file, branches).run();
}

bool isToolkitsName(const RuleSet &rules, llvm::StringRef name) {
  return name.starts_with("__") || name.starts_with("atomic") || rules.findName(name) != nullptr;
}

} // namespace musaport
