#include "guards/choice.h"

#include "guards/listed_cards.h"
#include "guards/reason.h"

#include <map>

namespace musaport::guards {
namespace {

/// CUDA's releases that a tree may be given, the newest first.
constexpr std::array releases{12080, 12060, 12050, 12040, 12030, 12020, 12010, 12000, 11080,
                              11070, 11060, 11050, 11040, 11030, 11020, 11010, 11000};

/// What speaks against a card. The members stand in the order in which they count.
struct Score {
  /// The units that do not compile, before and after guards depart.
  unsigned failingUnits = 0;
  unsigned stillFailingUnits = 0;
  bool isUnlisted = false;
  /// The kernels that give up or do not compile, whichever overloads their calls mean.
  unsigned kernelsLost = 0;
  /// In units that fail on every card: the regions that do not compile, and what reaches them.
  unsigned errors = 0;
  unsigned blocked = 0;
  std::size_t departures = 0;
  /// The kernels and operators that give up if their calls mean the worst overloads, and the gaps
  /// that they reach.
  unsigned mayGiveUp = 0;
  unsigned gapsReached = 0;
  unsigned kernelsEmulated = 0;
  /// A library's functions may have their kernels outside the tree.
  unsigned othersGivingUp = 0;
  unsigned othersEmulated = 0;

  [[nodiscard]] auto notCompiling() const { return std::tuple(failingUnits, stillFailingUnits); }
  [[nodiscard]] auto givingUp() const {
    return std::tuple(kernelsLost, mayGiveUp, gapsReached, othersGivingUp);
  }
  auto operator<=>(const Score &) const = default;
};

class Chooser {
public:
  Chooser(const Survey &survey, Program &program, const WeakSpots &spots, CompilerPass level)
      : survey_(survey), options_(survey.options), target_(options_.target), program_(program),
        spots_(spots), level_(level), cuda_(level.cuda), listed_(findListedCards(survey.tree)) {}

  Choice run() && {
    const std::optional<CardChoice> &kept = options_.keptCards;
    const std::optional<Card> like = options_.like;
    if (kept && (!like || like->firstCuda() <= kept->newestCuda))
      cuda_ = std::min(cuda_, kept->newestCuda);
    else
      chooseRelease();
    mayDepart_ = options_.isEmbedded || hasGuardedErrors(bestFor(target_));
    PortedAs result{.cuda = cuda_, .hasOlderCuda = cuda_ < level_.cuda};
    result.card = like.value_or(kept ? kept->cardFor(target_) : bestFor(target_));
    result.reason = explain(result.card);
    result.alternative = findAlternative(result.card);
    if (mayDepart_)
      departures_ = findDepartures(program_, spots_, passFor(target_, result.card));
    mayDepart_ = false;
    for (auto [generation, card] : llvm::zip_equal(generations, result.choice.cards))
      if (generation.level == target_.level)
        card = result.card;
      else if (like && like->arch <= generation.newestCard)
        card = *like;
      else
        card = kept ? kept->cardFor(generation) : bestFor(generation);
    if (result.hasOlderCuda)
      result.choice.newestCuda = cuda_;
    return {std::move(result), std::move(departures_)};
  }

private:
  [[nodiscard]] CompilerPass passFor(const Target &target, Card card) const {
    return {target.arch, card, cuda_, &departures_.guards};
  }

  [[nodiscard]] std::vector<Card> cardsFor(const Target &target) const {
    std::vector<Card> cards;
    llvm::copy_if(realCards(), std::back_inserter(cards), [&](Card card) {
      return card.arch <= target.newestCard && (cuda_ == level_.cuda || card.firstCuda() <= cuda_);
    });
    return cards;
  }

  Score scoreOf(const Target &target, Card card) {
    CompilerPass pass = passFor(target, card);
    Score score = tryOut(target, pass);
    if (mayDepart_) {
      const Departures departures = findDepartures(program_, spots_, pass);
      pass.departed = &departures.guards;
      const unsigned failingUnits = score.failingUnits;
      score = tryOut(target, pass);
      score.failingUnits = failingUnits;
      score.departures = departures.guards.size();
    }
    score.isUnlisted = !listed_.empty() && !llvm::is_contained(listed_, card);
    return score;
  }

  [[nodiscard]] unsigned countFailingUnits(const Trial &trial) const {
    llvm::BitVector files(static_cast<unsigned>(survey_.files.size()));
    for (const auto &[region, cause] : trial.blocked.regions)
      if (cause.callee == nullptr)
        files.set(static_cast<unsigned>(region->branch->file->index));
    const IncludeGraph &graph = survey_.includeGraph;
    files = graph.withIncluders(files);
    return static_cast<unsigned>(
        llvm::count_if(files.set_bits(), [&](unsigned file) { return !graph.isIncluded(file); }));
  }

  /// Most cards get the same branches as some other, and so need no trial of their own.
  Score tryOut(const Target &target, CompilerPass pass) {
    BranchEvaluator evaluator(program_, pass);
    std::vector<Truth> branches;
    for (const Conditional *conditional : spots_.guarded)
      for (const Branch *branch : conditional->branches)
        branches.push_back(evaluator.isTaken(*branch));
    const auto [known, isNew] = scores_.try_emplace({target.level, std::move(branches)});
    if (isNew) {
      const Trial trial(program_, spots_, pass);
      const unsigned failingUnits = countFailingUnits(trial);
      known->second = {.failingUnits = failingUnits,
                       .stillFailingUnits = failingUnits,
                       .kernelsLost = trial.surelyGivingUp.kernels + trial.blocked.kernels,
                       .errors = trial.errors,
                       .blocked = trial.blocked.entries(),
                       .mayGiveUp = trial.givingUp.kernels + trial.givingUp.implicit,
                       .gapsReached = trial.gapsInKernels,
                       .kernelsEmulated = trial.emulated.kernels + trial.emulated.implicit,
                       .othersGivingUp = trial.givingUp.others,
                       .othersEmulated = trial.emulated.others};
    }
    return known->second;
  }

  Score scoreOf(Card card) {
    const auto [known, isNew] = targetScores_.try_emplace({card, cuda_, mayDepart_});
    return isNew ? known->second = scoreOf(target_, card) : known->second;
  }

  /// The card with the least `rank(card)`, and of several the nearest to the target's level.
  template <typename Rank>
  Card best(const Target &target, Rank rank) {
    std::vector<std::pair<std::tuple<decltype(rank(Card())), bool, bool, int, bool>, Card>> ranked;
    for (const Card card : cardsFor(target))
      ranked.push_back(
          {{rank(card), card.isEmbedded(), card.isSpecific && !llvm::is_contained(listed_, card),
            std::abs(card.arch - target.level), card.isSpecific},
           card});
    return std::ranges::min(ranked).second;
  }

  Card bestFor(const Target &target) {
    return best(target, [&](Card card) {
      return target.level == target_.level ? scoreOf(card) : scoreOf(target, card);
    });
  }

  bool hasGuardedErrors(Card card) {
    return scoreOf(card).errors > 0 &&
           llvm::any_of(
               Trial(program_, spots_, passFor(target_, card)).blocked.regions,
               [&](const auto &each) { return spots_.guardedBranch(*each.first->branch); });
  }

  /// Code for an older toolkit is taken only where the newer does not compile, or gives up.
  void chooseRelease() {
    const Card card = options_.like.value_or(bestFor(target_));
    const auto harmWith = [&](int release) {
      cuda_ = release;
      Card tried = card;
      if (!options_.like && release < level_.cuda && card.firstCuda() > release)
        tried = bestFor(target_);
      const Score score = scoreOf(tried);
      return std::tuple(score.notCompiling(), score.kernelsLost, score.errors, score.givingUp());
    };
    int chosen = level_.cuda;
    auto least = harmWith(chosen);
    for (const int release : releases) {
      if (least == decltype(least)() || release >= level_.cuda || !hasVersionGuards() ||
          (options_.like && card.firstCuda() > release))
        continue;
      if (const auto harm = harmWith(release); harm < least) {
        least = harm;
        chosen = release;
      }
    }
    cuda_ = chosen;
  }

  [[nodiscard]] bool hasVersionGuards() const {
    return llvm::any_of(program_.symbols.outlines(), [](const auto &file) {
      return llvm::any_of(file->guards,
                          [](const Guard &guard) { return guard.family == GuardFamily::Version; });
    });
  }

  std::string explain(Card card) {
    const std::string target = target_.name.str();
    if (options_.like)
      return card.arch > target_.newestCard
                 ? "it was asked for, though " + target + " lacks some of its number formats"
                 : "it was asked for";
    if (options_.keptCards && (card != bestFor(target_) || cuda_ < level_.cuda))
      return "the last port was; --like auto chooses again";
    if (card == level_.card && cuda_ == level_.cuda)
      return "that is " + target + "'s level" +
             (spots_.guarded.empty() ? "" : ", and no card does better");
    const bool isByList = !listed_.empty() && !llvm::is_contained(listed_, level_.card) &&
                          llvm::is_contained(listed_, card);
    return reasonAgainstLevel(survey_.tree, program_, spots_, level_, passFor(target_, card),
                              isByList);
  }

  std::string findAlternative(Card card) {
    const Score own = scoreOf(card);
    const auto with = [](Card other) { return "With --like " + other.name() + ", "; };
    const Card working = best(target_, [&](Card each) {
      Score score = scoreOf(each);
      score.isUnlisted = false;
      return score;
    });
    if (scoreOf(working).notCompiling() < own.notCompiling())
      return with(working) + "more of the tree compiles";
    const Card plain = best(target_, [&](Card each) {
      const Score score = scoreOf(each);
      return std::tuple(score.notCompiling(), score.errors, score.kernelsEmulated,
                        score.givingUp());
    });
    if (const Score score = scoreOf(working); score.givingUp() < own.givingUp())
      return with(working) + "fewer kernels trap or do nothing" +
             (score.kernelsEmulated > own.kernelsEmulated ? ", and more are emulated" : "");
    if (const Score score = scoreOf(plain);
        score.notCompiling() == own.notCompiling() && score.kernelsEmulated < own.kernelsEmulated)
      return with(plain) + "fewer kernels are emulated" +
             (score.givingUp() > own.givingUp() ? ", and more trap or do nothing" : "");
    return {};
  }

  const Survey &survey_;
  const TranslationOptions &options_;
  Target target_;
  Program &program_;
  const WeakSpots &spots_;
  CompilerPass level_;
  int cuda_;
  std::vector<Card> listed_;
  /// Whether each card is tried with the departures that it needs.
  bool mayDepart_ = false;
  Departures departures_;
  std::map<std::pair<int, std::vector<Truth>>, Score> scores_;
  std::map<std::tuple<Card, int, bool>, Score> targetScores_;
};

} // namespace

Choice chooseCard(const Survey &survey, Program &program, const WeakSpots &spots,
                  CompilerPass level) {
  return Chooser(survey, program, spots, level).run();
}

} // namespace musaport::guards
