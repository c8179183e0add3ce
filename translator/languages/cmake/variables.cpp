#include "languages/cmake/variables.h"

#include "languages/editor.h"

namespace musaport::build {

CMakeVariables::CMakeVariables(llvm::StringRef view, const CMakeFile &file) : view_(view) {
  for (const Command &command : file.commands) {
    const auto place = placeOfVariable(command);
    if (!place)
      continue;
    const auto endsValues = [&](const Word &word) {
      return llvm::is_contained({"CACHE", "PARENT_SCOPE"},
                                view.slice(word.outer.begin, word.outer.end));
    };
    definitions_[command.argument(view, *place)].push_back(
        {&command,
         llvm::ArrayRef(command.arguments).drop_front(*place + 1).take_until(endsValues)});
  }
}

std::optional<std::size_t> CMakeVariables::placeOfVariable(const Command &command) const {
  if ((command.name == "set" || command.name == "foreach") && !command.arguments.empty())
    return 0;
  const bool hasMode = llvm::is_contained({"list", "string", "file"}, command.name) &&
                       llvm::is_contained({"APPEND", "PREPEND", "INSERT", "CONCAT", "REMOVE_ITEM",
                                           "GLOB", "GLOB_RECURSE"},
                                          command.argument(view_, 0));
  return hasMode && command.arguments.size() > 1 &&
                 (command.name != "file" || command.argument(view_, 0) != "APPEND")
             ? std::optional<std::size_t>(1)
             : std::nullopt;
}

llvm::StringRef CMakeVariables::variableSetBy(const Command &command) const {
  const auto place = placeOfVariable(command);
  return place ? command.argument(view_, *place) : "";
}

llvm::ArrayRef<CMakeVariables::Definition>
CMakeVariables::definitionsOf(llvm::StringRef variable) const {
  const auto found = definitions_.find(variable);
  return found != definitions_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Definition>();
}

std::vector<llvm::StringRef> CMakeVariables::readIn(Span span) const {
  std::vector<llvm::StringRef> names;
  forEachName(view_, span, [&](Span name) {
    const llvm::StringRef before = view_.take_front(name.begin);
    if (before.ends_with("${") || before.rtrim().ends_with("IN LISTS"))
      names.push_back(view_.slice(name.begin, name.end));
  });
  return names;
}

void CMakeVariables::addSourcesOf(Span span, llvm::StringSet<> &variables) const {
  for (std::vector<Span> pending{span}; !pending.empty();) {
    const Span next = pending.back();
    pending.pop_back();
    for (const llvm::StringRef name : readIn(next))
      if (variables.insert(name).second)
        for (const Definition &definition : definitionsOf(name))
          for (const Word &value : definition.values)
            pending.push_back(value.inner);
  }
}

std::vector<Span> CMakeVariables::withTheirSources(Span span) const {
  llvm::StringSet<> names;
  addSourcesOf(span, names);
  std::vector<Span> spans{span};
  for (const llvm::StringRef name : names.keys())
    for (const Definition &definition : definitionsOf(name))
      for (const Word &value : definition.values)
        spans.push_back(value.inner);
  return spans;
}

} // namespace musaport::build
