// Macros hide much of what makes a function a kernel: `KERNEL void f()`, or `UNARY_OP(float, neg)`
// for a whole one. The macro may stand in any file, so this runs once all have been mapped.

#include "index/code_map.h"
#include "preprocess/expander.h"
#include "preprocess/macro_table.h"

namespace musaport {
namespace {

using Spaces = llvm::DenseMap<Key, Space>;

/// The spaces of the macros that hold `__global__` or `__device__`, themselves or through other
/// macros.
Spaces findMarkerMacros(const std::vector<CodeMap> &maps) {
  llvm::DenseMap<Key, llvm::SmallVector<Key, 1>> usersOf;
  std::vector<std::pair<Key, Space>> pending;
  for (const CodeMap &map : maps)
    for (const Definition &macro : map.definitions) {
      if (macro.kind != Definition::Kind::Macro)
        continue;
      pending.emplace_back(macro.keys.front(), macro.space);
      for (const Use &use : macro.uses)
        usersOf[use.name].push_back(macro.keys.front());
    }
  Spaces spaces;
  while (!pending.empty()) {
    const auto [macro, space] = pending.back();
    pending.pop_back();
    if (space <= spaces.lookup(macro))
      continue;
    spaces[macro] = space;
    for (const Key user : usersOf[macro])
      pending.emplace_back(user, space);
  }
  return spaces;
}

class MacrosAtCall : public MacroEnvironment {
public:
  MacrosAtCall(const MacroTable &table, std::size_t file, std::size_t offset)
      : table_(table), file_(file), offset_(offset) {}

  Definitions definitionsOf(const Use &use) override {
    return Definitions(table_.definitionsAt(use.name.text, file_, offset_).take_front());
  }

private:
  const MacroTable &table_;
  std::size_t file_;
  std::size_t offset_;
};

/// The name of the function that the tokens define, which start in its heading. Empty if they
/// declare it only, or are no function's.
llvm::StringRef findDefinedName(llvm::ArrayRef<ExpandedToken> tokens) {
  llvm::StringRef name;
  llvm::StringRef latest;
  int depth = 0;
  for (const ExpandedToken &token : tokens) {
    if (depth == 0 && (token.text == ";" || token.text == "{"))
      return token.text == "{" ? name : "";
    if (depth == 0 && token.text == "(" && name.empty() && !latest.ends_with("__"))
      name = latest;
    if (depth == 0 && token.isName())
      latest = token.text;
    depth += static_cast<int>(token.text == "(" || token.text == "<") -
             static_cast<int>(token.text == ")" || token.text == ">");
    depth -= token.text == ">>" ? 2 : 0;
  }
  return "";
}

/// Each function of the expansion is taken to use all that the call does.
void addDefinedFunctions(const MacroCall &call, const MacroTable &macros, CodeMap &map) {
  constexpr std::size_t budget = 200'000;
  std::vector<WrittenToken> written;
  written.reserve(call.words.size());
  for (const std::string &word : call.words)
    written.push_back({word});
  MacrosAtCall environment(macros, map.file, call.offset);
  Expander expander(environment);
  const Expander::Tokens tokens = expander.expand(written, {.budget = budget}).tokens;
  Definition whole = map.definitions[call.definition];
  whole.uses.push_back({.name = keyOf(whole.place.name)});
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (token.text != "__global__" && token.text != "__device__")
      continue;
    const llvm::StringRef name = findDefinedName(llvm::ArrayRef(tokens).drop_front(index + 1));
    if (name.empty())
      continue;
    map.definitions[call.definition].kind = Definition::Kind::Data;
    map.definitions[call.definition].keys.clear();
    map.definitions.push_back({.kind = Definition::Kind::Function,
                               .place = {name.str(), map.file, whole.place.line},
                               .keys = {keyOf(name)},
                               .space = token.text == "__global__" ? Space::Kernel : Space::Device,
                               .isTemplate = true,
                               .callsValue = whole.callsValue,
                               .uses = whole.uses,
                               .pastes = whole.pastes,
                               .texts = whole.texts,
                               .isUnseen = whole.isUnseen});
  }
}

} // namespace

void applyMacros(std::vector<CodeMap> &maps, const Tree &tree) {
  const Spaces markers = findMarkerMacros(maps);
  MacroTable macros(tree);
  for (CodeMap &map : maps)
    macros.add(std::move(map.macros));
  for (CodeMap &map : maps) {
    for (Definition &each : map.definitions) {
      if (each.isMacro())
        each.space = markers.lookup(each.keys.front());
      for (const Key marker : std::exchange(each.markers, {}))
        each.space = std::max(each.space, markers.lookup(marker));
    }
    for (const MacroCall &call : std::exchange(map.macroCalls, {}))
      if (llvm::any_of(call.words, [&](const std::string &word) {
            return word == "__global__" || markers.lookup(keyOf(word)) != Space::Host;
          }))
        addDefinedFunctions(call, macros, map);
  }
}

} // namespace musaport
