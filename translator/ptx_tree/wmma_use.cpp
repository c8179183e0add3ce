#include "ptx_tree/wmma_use.h"

#include "index/constants.h"
#include "syntax/expressions.h"
#include "llvm/ADT/StringSwitch.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

/// With the cursor on `fragment`: its use, three extents and type, or fewer if it is something
/// else.
std::vector<llvm::ArrayRef<Token>> readFragmentArguments(Cursor at) {
  std::vector<llvm::ArrayRef<Token>> arguments;
  for (at.advance(); arguments.size() < 5 && at->isOneOf({"<", ","});) {
    at.advance();
    arguments.push_back(expressionFrom(at).take_until(
        [&](const Token &token) { return arguments.size() == 4 && token.isOneOf({">", ">>"}); }));
    if (arguments.back().empty())
      return {};
    at.advance(std::ssize(arguments.back()));
  }
  return arguments;
}

/// The element types that CUDA has in only one shape.
llvm::StringRef onlyShapeOf(const Token &type) {
  return llvm::StringSwitch<llvm::StringRef>(type.text())
      .Case("tf32", "16x16x8")
      .Case("double", "8x8x4")
      .Cases({"s4", "u4"}, "8x8x32")
      .Case("b1", "8x8x128")
      .Default("");
}

bool isShapeOfCuda(llvm::StringRef shape) {
  return llvm::is_contained(
      {"16x16x16", "32x8x16", "8x32x16", "16x16x8", "8x8x4", "8x8x32", "8x8x128"}, shape);
}

bool isForMusa(const SourceFile &file, llvm::ArrayRef<WmmaFragment> fragments) {
  return file.source().contains("mtmusa") || llvm::any_of(fragments, [](const WmmaFragment &each) {
           return each.isShapeKnown && !isShapeOfCuda(each.shape);
         });
}

} // namespace

std::vector<WmmaFragment> findWmmaFragments(const SourceFile &file) {
  std::vector<WmmaFragment> fragments;
  if (!file.mayMention({"fragment"}) || !file.mayMention({"matrix_a", "matrix_b", "accumulator"}))
    return fragments;
  const Constants constants(file, true);
  file.tokens().forEachName(
      [](const Token &token) { return token.is("fragment"); },
      [&](const Cursor &at, const Directive *) {
        const auto arguments = readFragmentArguments(at);
        if (arguments.size() < 5 ||
            !arguments[0].back().isOneOf({"matrix_a", "matrix_b", "accumulator"}))
          return;
        WmmaFragment fragment{at->span().begin, "", true};
        for (const llvm::ArrayRef<Token> extent : llvm::ArrayRef(arguments).slice(1, 3)) {
          const auto value = constants.valueOf(extent);
          fragment.isShapeKnown &= value.has_value();
          fragment.shape +=
              (fragment.shape.empty() ? "" : "x") +
              (value ? std::to_string(*value)
                     : llvm::join(llvm::map_range(extent, std::mem_fn(&Token::text)), ""));
        }
        if (const llvm::StringRef only = onlyShapeOf(arguments[4].back());
            !fragment.isShapeKnown && !only.empty())
          fragment = {fragment.offset, only.str(), true};
        fragments.push_back(std::move(fragment));
      });
  return fragments;
}

bool needsEmulation(const WmmaFragment &fragment, const Target &target) {
  return target.wmmaShape.empty() || (fragment.isShapeKnown && fragment.shape != target.wmmaShape);
}

bool includesWmma(const Directive &directive) {
  const Token *header = directive.includedHeader();
  return header != nullptr && header->text().drop_front().drop_back() == "mma.h";
}

llvm::BitVector findWmmaEmulation(const Survey &survey, const Semantics *semantics) {
  if (!survey.options.lowersPtx)
    return {};
  SoughtNames sought;
  sought.insert("wmma");
  sought.insert("fragment");
  const llvm::BitVector users =
      survey.filesWhere([&](const FileSummary &file) { return sought.mayBeIn(file.names()); });
  llvm::BitVector wanted(users.size());
  llvm::BitVector native(users.size());
  for (const unsigned index : users.set_bits()) {
    const SourceFile file(survey, survey.tree.entries()[index]);
    const std::vector<WmmaFragment> fragments = findWmmaFragments(file);
    native[index] = isForMusa(file, fragments);
    wanted[index] = llvm::any_of(fragments, [&](const WmmaFragment &fragment) {
      return needsEmulation(fragment, survey.options.target);
    });
  }
  for (unsigned index = 0; semantics != nullptr && index < wanted.size(); ++index)
    for (const SemanticFact &shape : semantics->of(index).all(SemanticFact::Kind::WmmaShape))
      if (shape.name != survey.options.target.wmmaShape)
        (isShapeOfCuda(shape.name) ? wanted : native).set(index);
  if (wanted.none())
    return {};

  const IncludeGraph &graph = survey.includeGraph;
  llvm::BitVector includers(users.size());
  for (const llvm::BitVector mates = graph.withUnitMates(users);
       const unsigned index : mates.set_bits()) {
    if (!survey.tree.entries()[index].isCode())
      continue;
    const SourceFile file(survey, survey.tree.entries()[index]);
    for (const Directive &directive :
         llvm::make_filter_range(file.tokens().directives, includesWmma)) {
      if (!survey.includes
               .resolve(survey.includes.read(*directive.includedHeader(), file.source()),
                        file.entry())
               .empty())
        continue;
      includers.set(index);
      native[index] = native[index] || file.isKept(directive.span.begin);
    }
  }
  // The includers of <mma.h> that must go the same way as these files.
  const auto tiedTo = [&](llvm::BitVector files) {
    llvm::BitVector tied(files.size());
    for (files = graph.withUnitMates(files); (files &= includers) != tied;
         files = graph.withUnitMates(tied))
      tied = files;
    return tied;
  };
  return graph.withUnitMates(tiedTo(std::move(wanted)).reset(tiedTo(std::move(native))));
}

} // namespace musaport
