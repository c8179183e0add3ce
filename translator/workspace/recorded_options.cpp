#include "workspace/recorded_options.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

struct Switch {
  llvm::StringLiteral key;
  bool RecordedOptions::*member;
  /// The option that departs from the default. Null if the others decide it.
  const char *word;
};

constexpr std::array<Switch, 11> switches{{
    {"back", &RecordedOptions::isBack, "-d m2c"},
    {"keepExtensions", &RecordedOptions::keepExtensions, "--keep-extensions"},
    {"lowerPtx", &RecordedOptions::lowersPtx, "--no-lower-ptx"},
    {"buildFiles", &RecordedOptions::portsBuildFiles, "--no-build-files"},
    {"polyfill", &RecordedOptions::polyfills, nullptr},
    {"noPolyfill", &RecordedOptions::refusesPolyfills, "--no-polyfill"},
    {"semantic", &RecordedOptions::isSemantic, nullptr},
    {"noSemantic", &RecordedOptions::refusesSemantic, "--no-semantic"},
    {"clearMapping", &RecordedOptions::clearsMapping, "--clear-mapping"},
    {"portsCutlass", &RecordedOptions::portsCutlass, nullptr},
    {"trapUnported", &RecordedOptions::trapsUnported, "--trap-unported"},
}};

struct List {
  llvm::StringLiteral key;
  std::vector<std::string> RecordedOptions::*member;
  const char *word;
};

constexpr std::array<List, 5> lists{{
    {"exclude", &RecordedOptions::excludes, "--exclude"},
    {"define", &RecordedOptions::macros, "-D"},
    {"rules", &RecordedOptions::ruleFiles, "--rules"},
    {"mappings", &RecordedOptions::mappingFiles, "-m"},
    {"include", &RecordedOptions::includeFolders, "-I"},
}};

} // namespace

void RecordedOptions::changePaths(
    llvm::function_ref<std::filesystem::path(const std::filesystem::path &)> change) {
  for (std::string &path : llvm::concat<std::string>(ruleFiles, mappingFiles, includeFolders))
    path = change(path);
  for (std::string *folder : {&buildFolder, &cutlassFolder})
    if (!folder->empty())
      *folder = change(*folder);
}

std::vector<std::string> RecordedOptions::words() const {
  std::vector<std::string> all;
  if (target && isTargetGiven)
    all.push_back("--target " + target->name.str());
  if (like)
    all.push_back("--like " + like->name());
  for (const auto &[key, member, word] : switches)
    if (word != nullptr && this->*member != RecordedOptions().*member)
      all.emplace_back(word);
  for (const auto &[key, member, word] : lists)
    for (const std::string &value : this->*member)
      all.push_back(word + (" " + value));
  if (!buildFolder.empty())
    all.push_back("-p " + buildFolder);
  if (!cutlassFolder.empty())
    all.push_back("--cutlass " + cutlassFolder);
  return all;
}

bool RecordedOptions::operator==(const RecordedOptions &other) const {
  return toJSON(*this) == toJSON(other);
}

llvm::json::Value toJSON(const RecordedOptions &options) {
  llvm::json::Object fields;
  if (options.target)
    fields = llvm::json::Object{{"target", options.target->name},
                                {"targetIsGiven", options.isTargetGiven}};
  if (options.like)
    fields["like"] = options.like->name();
  for (const auto &[key, member, word] : switches)
    fields[key] = options.*member;
  for (const auto &[key, member, word] : lists)
    if (!(options.*member).empty())
      fields[key] = llvm::json::Array(llvm::map_range(options.*member, toJsonText));
  if (!options.buildFolder.empty())
    fields["buildFolder"] = toJsonText(options.buildFolder);
  if (!options.cutlassFolder.empty())
    fields["cutlassFolder"] = toJsonText(options.cutlassFolder);
  return fields;
}

bool fromJSON(const llvm::json::Value &json, RecordedOptions &options, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(json, path);
  std::string target;
  std::string like;
  if (!fields || !fields.mapOptional("like", like) || !fields.mapOptional("target", target) ||
      !fields.mapOptional("targetIsGiven", options.isTargetGiven) ||
      !fields.mapOptional("buildFolder", options.buildFolder) ||
      !fields.mapOptional("cutlassFolder", options.cutlassFolder))
    return false;
  options.cutlassFolder = fromJsonText(options.cutlassFolder);
  options.buildFolder = fromJsonText(options.buildFolder);
  for (const auto &[key, member, word] : switches)
    if (!fields.mapOptional(key, options.*member))
      return false;
  for (const auto &[key, member, word] : lists) {
    if (!fields.mapOptional(key, options.*member))
      return false;
    llvm::transform(options.*member, (options.*member).begin(), fromJsonText);
  }
  if (const auto *found = llvm::find_if(targets, [&](Target each) { return each.name == target; });
      found != targets.end())
    options.target = *found;
  options.like = findCard(like);
  return (target.empty() || options.target) && (like.empty() || options.like);
}

llvm::json::Value toJSON(const CardChoice &choice) {
  llvm::json::Object fields{{"cuda", choice.newestCuda}};
  for (const auto [generation, card] : llvm::zip_equal(generations, choice.cards))
    fields[generation.name] = card.name();
  return fields;
}

bool fromJSON(const llvm::json::Value &json, CardChoice &choice, llvm::json::Path path) {
  const llvm::json::Object *fields = json.getAsObject();
  if (fields == nullptr)
    return false;
  for (auto [generation, card] : llvm::zip_equal(generations, choice.cards)) {
    const std::optional<Card> found = findCard(fields->getString(generation.name).value_or(""));
    if (!found)
      return false;
    card = *found;
  }
  return llvm::json::ObjectMapper(json, path).map("cuda", choice.newestCuda);
}

std::string toJsonText(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : "/" + llvm::toHex(bytes);
}

std::string fromJsonText(llvm::StringRef text) {
  std::string bytes;
  const bool isHex = text.starts_with("/") && llvm::tryGetFromHex(text.drop_front(), bytes) &&
                     !llvm::json::isUTF8(bytes);
  return isHex ? bytes : text.str();
}

} // namespace musaport
