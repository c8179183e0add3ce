// CMake knows CUDA's standard, architectures and separable compilation as properties. For a
// language that it does not ship, only flags are certain to work.

#include "languages/cmake/porter.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::build {

std::optional<std::string> CMakePorter::flagFor(llvm::StringRef property,
                                                llvm::StringRef value) const {
  if (property == "CUDA_STANDARD")
    return "-std=c++" + value.str();
  if (property == "CUDA_ARCHITECTURES")
    return editor_.context().archFlag();
  if (property == "CUDA_SEPARABLE_COMPILATION") {
    if (value.contains('$'))
      return "$<$<BOOL:" + value.str() + ">:-fgpu-rdc>";
    return llvm::is_contained({"ON", "TRUE", "YES", "Y", "1"}, value.upper()) ? "-fgpu-rdc" : "";
  }
  if (property.starts_with("CUDA_USE_RESPONSE_FILE") ||
      llvm::is_contained({"CUDA_STANDARD_REQUIRED", "CUDA_EXTENSIONS", "CUDA_RUNTIME_LIBRARY",
                          "CUDA_RESOLVE_DEVICE_SYMBOLS", "CUDA_HOST_COMPILER"},
                         property))
    return "";
  return std::nullopt;
}

bool CMakePorter::portSetting(const Command &command) {
  llvm::StringRef property = argument(command, 0);
  const bool isOfLanguage = property.consume_front("CMAKE_");
  if (!isOfLanguage && property != "CUDA_SEPARABLE_COMPILATION")
    return false;
  const auto flag = flagFor(property, argument(command, 1));
  if (!flag || command.arguments.size() < 2 || !editor_.isOpen(command.span))
    return false;
  if (property == "CUDA_ARCHITECTURES" && readsArchitectures_) {
    editor_.replace(command.span, "set(MUSA_ARCHITECTURES " +
                                      editor_.context().target.name.drop_front(3).str() + ")");
  } else if (flag->empty()) {
    editor_.remove(command.span);
  } else if (!isOfLanguage) {
    editor_.replace(command.span, "list(APPEND MUSA_MCC_FLAGS " + *flag + ")");
  } else {
    editor_.replace(command.span, "add_compile_options(" + forMusa(*flag) + ")");
    if (llvm::StringRef(*flag).contains("-fgpu-rdc"))
      editor_.addAfter(command.span, {"add_link_options($<$<LINK_LANGUAGE:MUSA>:" + *flag + ">)"});
  }
  return true;
}

void CMakePorter::portProperties(const Command &command) {
  const bool isSingle = command.name == "set_property";
  const Word *keyword = findArgument(command, isSingle ? "PROPERTY" : "PROPERTIES");
  if (keyword == nullptr || (isSingle && argument(command, 0) != "TARGET") ||
      !editor_.isOpen(command.nameSpan))
    return;
  const auto first = static_cast<std::size_t>(keyword - command.arguments.data()) + 1;
  std::string targets;
  for (std::size_t i = isSingle ? 1 : 0; i + 1 < first; ++i)
    if (!argument(command, i).starts_with("APPEND"))
      targets += editor_.text(command.arguments[i].outer).str() + " ";

  std::vector<std::string> lines;
  std::vector<Span> pairs;
  bool keepsAny = false;
  for (std::size_t i = first; i + 1 < command.arguments.size();
       i += isSingle ? command.arguments.size() : 2) {
    const auto flag = flagFor(argument(command, i), argument(command, i + 1));
    keepsAny |= !flag;
    if (!flag)
      continue;
    pairs.push_back({command.arguments[i].outer.begin, command.arguments[i + 1].outer.end});
    const std::string start = "set_property(TARGET " + targets + "APPEND PROPERTY ";
    if (!flag->empty())
      lines.push_back(start + "COMPILE_OPTIONS " + forMusa(*flag) + ")");
    if (llvm::StringRef(*flag).contains("-fgpu-rdc"))
      lines.push_back(start + "LINK_OPTIONS $<$<LINK_LANGUAGE:MUSA>:" + *flag + ">)");
  }
  if (pairs.empty())
    return;
  if (keepsAny) {
    for (const Span pair : pairs)
      editor_.remove(pair);
  } else if (lines.empty()) {
    editor_.remove(command.span);
  } else {
    editor_.replace(command.span, lines.front());
    lines.erase(lines.begin());
  }
  editor_.addAfter(command.span, lines);
}

void CMakePorter::portFeatures(const Command &command) {
  llvm::StringRef scope;
  for (const Word &word : command.arguments) {
    llvm::StringRef text = editor_.text(word.inner);
    if (llvm::is_contained({"PRIVATE", "PUBLIC", "INTERFACE"}, text))
      scope = text;
    // CUDA sources take a target's C++ standard where they have none of their own.
    const bool isInherited = editor_.context().enablesCuda && countMentions("cuda_std_") == 0 &&
                             countMentions("CUDA_STANDARD") == 0 &&
                             !editor_.context().hasCudaStandard(editor_.entry()) &&
                             text.consume_front("cxx_std_");
    if (!(isInherited || text.consume_front("cuda_std_")) || !editor_.isOpen(word.outer))
      continue;
    if (!isInherited)
      editor_.remove(word.outer);
    // A feature is a minimum, so an old one must not lower the standard.
    if (!llvm::is_contained({"98", "03", "11", "14"}, text))
      editor_.addAfter(command.span,
                       {("target_compile_options(" + editor_.text(command.arguments[0].outer) +
                         " " + scope + " " + forMusa("-std=c++" + text.str()) + ")")
                            .str()});
  }
}

} // namespace musaport::build
