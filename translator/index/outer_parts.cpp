#include "index/outer_parts.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

/// What stands before a brace, from its `struct` or the like on. Empty if it opens no class.
llvm::ArrayRef<Token> fromClassKeyword(llvm::ArrayRef<Token> head) {
  for (Cursor at(head, 0); !at.atEnd() && !at->isOneOf({"enum", "="}); at.advance()) {
    while (at->is("template") && at[1].is("<")) {
      at.advance();
      skipTemplateArguments(at);
    }
    if (at->isOneOf({"struct", "class", "union"}))
      return head.drop_front(at.index());
  }
  return {};
}

/// The last name before the bases, past attributes and macros. Null for a class without one.
const Token *findClassName(llvm::ArrayRef<Token> head) {
  const Token *name = nullptr;
  for (std::size_t i = 1; i < head.size() && !head[i].isOneOf({":", "<", "final"});
       i = findClosing(head, i) + 1)
    if (head[i].isIdentifier() && !Cursor(head, i)[1].is("("))
      name = &head[i];
  return name;
}

class OuterPartFinder {
public:
  explicit OuterPartFinder(const Syntax &syntax) : syntax_(syntax), code_(syntax.tokens().code) {}

  std::vector<OuterPart> run() && {
    for (const std::size_t separator : syntax_.tokens().separators) {
      if (separator < start_)
        continue;
      const Function *function = syntax_.functionAt(code_[separator].span().begin);
      if (function != nullptr)
        readFunction(*function, separator);
      else if (code_[separator].is("{"))
        open(separator);
      else if (code_[separator].is("}"))
        close(separator);
      else if (scopes_.back().initialisers == 0)
        addStatement(separator + 1);
      afterSeparator_ = std::max(start_, separator + 1);
    }
    addStatement(code_.size());
    return std::move(parts_);
  }

private:
  struct Scope {
    llvm::StringRef name;
    std::optional<std::size_t> owner;
    /// How many braces are open in it that belong to a statement.
    unsigned initialisers = 0;
  };

  void add(OuterPart::Kind kind, std::size_t end, const Token *name = nullptr) {
    if (end > start_)
      parts_.push_back({kind, code_.slice(start_, end - start_), name, scopes_.back().name,
                        scopes_.back().owner});
    start_ = std::max(start_, end);
  }

  /// Such a call often has no semicolon, and so runs into the next declaration.
  void addMacroCalls(std::size_t end) {
    for (Cursor at(code_, start_); at[1].is("(") && looksLikeMacro(at->text());
         at = Cursor(code_, start_)) {
      const std::size_t after = syntax_.brackets().closing(start_ + 1) + 1;
      if (after > end || Cursor(code_, after)->is("{"))
        return;
      add(OuterPart::Kind::MacroCall, after);
    }
  }

  void addStatement(std::size_t end) {
    addMacroCalls(end);
    // A name alone declares nothing, so it is a macro without parameters.
    const bool isLoneName = end == start_ + 2 && looksLikeMacro(code_[start_].text());
    add(isLoneName ? OuterPart::Kind::MacroCall : OuterPart::Kind::Statement, end);
  }

  void readFunction(const Function &function, std::size_t brace) {
    addStatement(afterSeparator_);
    addMacroCalls(brace);
    const llvm::ArrayRef<Token> body = syntax_.codeIn(function.body);
    const bool hasName = start_ < code_.size() && function.name >= &code_[start_];
    add(hasName ? OuterPart::Kind::Function : OuterPart::Kind::Statement,
        static_cast<std::size_t>(body.end() - code_.begin()), function.name);
  }

  void open(std::size_t brace) {
    if (scopes_.back().initialisers > 0) {
      ++scopes_.back().initialisers;
      return;
    }
    addMacroCalls(brace);
    const llvm::ArrayRef<Token> head = code_.slice(start_, brace - start_);
    const Cursor at(code_, brace);
    if (at[-2].is("extern") ||
        llvm::any_of(head, [](const Token &token) { return token.is("namespace"); })) {
      scopes_.push_back(
          {at[-1].isIdentifier() && !at[-1].is("namespace") ? at[-1].text() : scopes_.back().name});
    } else if (const llvm::ArrayRef<Token> type = fromClassKeyword(head); !type.empty()) {
      const Token *name = findClassName(type);
      add(OuterPart::Kind::ClassHead, brace, name);
      scopes_.push_back({name != nullptr ? name->text() : "", parts_.size() - 1});
    } else {
      ++scopes_.back().initialisers;
      return;
    }
    start_ = brace + 1;
  }

  void close(std::size_t brace) {
    if (scopes_.back().initialisers > 0) {
      --scopes_.back().initialisers;
      return;
    }
    addStatement(brace);
    // The brace stays with what follows it, for the name in `typedef struct {...} name;`.
    if (!scopes_.back().owner)
      start_ = brace + 1;
    if (scopes_.size() > 1)
      scopes_.pop_back();
  }

  const Syntax &syntax_;
  llvm::ArrayRef<Token> code_;
  std::vector<OuterPart> parts_;
  std::vector<Scope> scopes_{{}};
  /// The first token that is in no part yet.
  std::size_t start_ = 0;
  std::size_t afterSeparator_ = 0;
};

} // namespace

std::vector<OuterPart> findOuterParts(const Syntax &syntax) {
  return OuterPartFinder(syntax).run();
}

bool skipTemplateArguments(Cursor &at) {
  constexpr std::size_t longest = 400;
  const std::size_t last = at.index() + longest;
  int angles = 0;
  int brackets = 0;
  for (; !at.atEnd() && at.index() < last && at->kind() != TokenKind::Separator; at.advance()) {
    brackets += bracketStep(*at);
    if (brackets < 0)
      return false;
    if (brackets == 0 && at->is("<"))
      ++angles;
    else if (brackets == 0 && at->isOneOf({">", ">>", ">>>"}))
      angles -= static_cast<int>(at->text().size());
    if (angles <= 0) {
      at.advance();
      return true;
    }
  }
  return false;
}

bool looksLikeMacro(llvm::StringRef name) {
  return llvm::any_of(name, llvm::isUpper) && llvm::none_of(name, llvm::isLower);
}

} // namespace musaport
