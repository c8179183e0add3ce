#include "checks/checks.h"
#include "preprocess/constant_expression.h"
#include "syntax/expressions.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

enum class Part : std::uint8_t { None, Major, Minor };

class CapabilityChecker {
public:
  CapabilityChecker(const FileView &file, FindingSink &findings)
      : file_(file), findings_(findings) {}

  void run() {
    const auto mayTeach = [](const Token &token) {
      return token.startsWithOneOf({"cud", "cuD", "CU_", "hip"}) ||
             token.isOneOf({"major", "minor"});
    };
    file_.tokens().forEachName(
        [&](const Token &token) { return mayTeach(token) || isVariable(token); },
        [&](const Cursor &at, const Directive *) { learn(at); });
    const auto mayBePart = [&](const Token &token) {
      return token.is("major") || isVariable(token);
    };
    file_.tokens().forEachName(mayBePart, [&](const Cursor &at, const Directive *) {
      if (!covered_.contains(at->span().begin) && partAt(at) == Part::Major && !at[-1].is("&") &&
          !at[1].is("="))
        check(at);
    });
  }

private:
  [[nodiscard]] bool isVariable(const Token &token) const {
    return !variables_.empty() && variables_.contains(token.text());
  }

  /// Finds the variables that hold device properties or a compute capability.
  void learn(const Cursor &at) {
    if (at->isOneOf({"cudaDeviceProp", "hipDeviceProp_t"})) {
      properties_.insert(at[at[1].isOneOf({"*", "&"}) ? 2 : 1].text());
    } else if (at->isOneOf({"cudaDevAttrComputeCapabilityMajor",
                            "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR"})) {
      variables_[at[-2].text()] = Part::Major;
    } else if (at->isOneOf({"cudaDevAttrComputeCapabilityMinor",
                            "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR"})) {
      variables_[at[-2].text()] = Part::Minor;
    } else if (at->is("cuDeviceComputeCapability") && at[2].is("&") && at[5].is("&")) {
      variables_[at[3].text()] = Part::Major;
      variables_[at[6].text()] = Part::Minor;
    } else if (at.isMemberAccess() && at[-3].is("=") && at[-4].isIdentifier() &&
               at[1].isOneOf({";", ","}) && partAt(at) != Part::None) {
      variables_[at[-4].text()] = partAt(at);
    }
  }

  [[nodiscard]] Part partAt(const Cursor &at) const {
    if (!at->isIdentifier())
      return Part::None;
    if (!at.isMemberAccess() || !at->isOneOf({"major", "minor"}))
      return variables_.lookup(at->text());
    const Token &object = at[startOfOperand(at)];
    const Token &nearest = at[-2].is(")") ? at[-4] : at[-2];
    const bool isDevices = properties_.contains(object.text()) ||
                           object.text().contains_insensitive("prop") ||
                           nearest.text().contains_insensitive("prop");
    if (!isDevices)
      return Part::None;
    return at->is("major") ? Part::Major : Part::Minor;
  }

  /// A comparison or a sum, with "@major" and "@minor" for the capability's parts.
  struct Formula {
    std::vector<llvm::StringRef> words;
    Span span;
  };

  [[nodiscard]] Formula formulaAround(const Cursor &at) const {
    constexpr std::ptrdiff_t farthest = 48;
    const auto extend = [&](std::ptrdiff_t from, std::ptrdiff_t step) {
      for (int depth = 0; from * step < farthest; from += step) {
        const Token &next = at[from + step];
        depth += bracketStep(next) * static_cast<int>(step);
        if (depth < 0 || next.isOneOf({"", ";", "{", "}"}) ||
            (depth == 0 && (next.isOneOf({"&&", "||", "?", ":", ",", "=", "+=", "return"}) ||
                            next.kind() == TokenKind::String)))
          break;
      }
      return from;
    };
    std::ptrdiff_t first = extend(startOfOperand(at), -1);
    std::ptrdiff_t last = extend(0, 1);
    // Out of parentheses that only group.
    while (at[first - 1].is("(") && at[last + 1].is(")") && !at[first - 2].isIdentifier() &&
           -first < farthest) {
      first = extend(first - 1, -1);
      last = extend(last + 1, 1);
    }
    Formula formula{.span = {at[first].span().begin, at[last].span().end}};
    for (std::ptrdiff_t i = last; i >= first; --i) {
      Cursor here = at;
      here.advance(i);
      const Part part = partAt(here);
      formula.words.insert(formula.words.begin(), part == Part::None    ? here->text()
                                                  : part == Part::Major ? "@major"
                                                                        : "@minor");
      i += part == Part::None ? 0 : startOfOperand(here);
      if (part != Part::None && at[i - 1].is("*") &&
          (i - 1 == first || at[i - 2].isOneOf({"int", "<", ">", "<=", ">=", "==", "+", "("})))
        --i; // Through a pointer.
    }
    return formula;
  }

  static std::optional<std::int64_t> valueFor(const Formula &formula, int majorPart,
                                              int minorPart) {
    const std::array numbers{std::to_string(majorPart), std::to_string(minorPart)};
    std::vector<llvm::StringRef> words = formula.words;
    llvm::replace(words, llvm::StringRef("@major"), llvm::StringRef(numbers[0]));
    llvm::replace(words, llvm::StringRef("@minor"), llvm::StringRef(numbers[1]));
    return evaluateConstant(words);
  }

  /// `f(p.major, p.minor)`, where f does not print.
  static bool isLookedUp(const Cursor &at) {
    const std::ptrdiff_t start = startOfOperand(at);
    return at[start - 1].is("(") && at[1].is(",") && at[start - 2].isIdentifier() &&
           !at[2].text().contains("CAPABILITY_M") && !at[2].text().contains("CapabilityM") &&
           llvm::none_of(
               std::array{"print", "log", "format", "string", "name", "pair", "tuple", "tie"},
               [&](const char *part) { return at[start - 2].text().contains_insensitive(part); });
  }

  void check(const Cursor &at) {
    const Formula formula = formulaAround(at);
    const auto has = [&](std::initializer_list<llvm::StringRef> operators) {
      return std::ranges::find_first_of(formula.words, operators) != formula.words.end();
    };
    if (!has({"<", ">", "<=", ">=", "==", "!=", "*"}) && !(has({"<<"}) && has({"+", "|"})) &&
        !isLookedUp(at) && !at[startOfOperand(at) - 2].is("switch"))
      return;
    const Target &target = file_.options().target;
    const auto onTarget = valueFor(formula, target.majorVersion(), target.minorVersion());
    // A test for cards older than any in use gives the same answer on MUSA's.
    if (onTarget && llvm::all_of(std::array{6, 7, 8, 9, 10, 12},
                                 [&](int card) { return valueFor(formula, card, 0) == onTarget; }))
      return;
    // Tests for single cards come in runs, and MUSA's is none of them.
    const Function *function = file_.syntax().functionAt(at->span().begin);
    if (onTarget == 0 && has({"=="}) && function != nullptr &&
        !withCardTests_.insert(function).second)
      return;
    const Span line = file_.source().lineAt(at->span().begin);
    covered_ = {line.begin, std::max(line.end, formula.span.end)};
    if (isLookedUp(at) && !lookups_.insert(at[startOfOperand(at) - 2].text()).second)
      return;
    findings_.reportHazard(
        at->span().begin, FindingId::CapabilityTest, at->text(),
        target.name.str() + " reports compute capability " + std::to_string(target.majorVersion()) +
            "." + std::to_string(target.minorVersion()) +
            ", so this takes it for an old NVIDIA card, while its device code is compiled as for " +
            std::to_string(target.level / 100) +
            ".0. Test for MUSA's numbers, or for the feature itself");
  }

  const FileView &file_;
  FindingSink &findings_;
  llvm::StringSet<> properties_;
  llvm::StringMap<Part> variables_;
  /// The functions whose call has been reported.
  llvm::StringSet<> lookups_;
  std::set<const Function *> withCardTests_;
  Span covered_;
};

} // namespace

void checkCapabilityTests(const FileView &file, FindingSink &findings) {
  if (file.mayMention({"major", "cudaDevAttrComputeCapabilityMajor",
                       "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR",
                       "cuDeviceComputeCapability"}))
    CapabilityChecker(file, findings).run();
}

} // namespace musaport
