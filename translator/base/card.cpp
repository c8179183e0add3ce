#include "base/card.h"

#include "base/finding.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

/// The macros of support/guards.h that hold a choice, and where each has its number.
constexpr std::array choiceMacros{"MUSAPORT_CARD_MP21", "MUSAPORT_CARD_MP22", "MUSAPORT_CARD_MP31",
                                  "MUSAPORT_CARD_SPECIFIC", "MUSAPORT_NEWEST_CUDA"};

llvm::StringRef numberOf(llvm::StringRef macro, llvm::StringRef header) {
  return header.split(("#define " + macro + " ").str()).second.take_while(llvm::isDigit);
}

} // namespace

std::string Card::name() const {
  return "sm_" + std::to_string(arch / 10) + (isSpecific ? "a" : "");
}

std::string Card::capability() const {
  return std::to_string(arch / 100) + "." + std::to_string(arch / 10 % 10);
}

bool Card::isEmbedded() const {
  return llvm::is_contained({620, 720, 870, 1100}, arch);
}

int Card::firstCuda() const {
  if (arch == 1100)
    return 13000;
  if (arch >= 1000)
    return arch == 1030 ? 12090 : 12080;
  if (arch >= 890)
    return isSpecific ? 12000 : 11080;
  if (arch >= 860)
    return arch == 870 ? 11040 : 11010;
  return 11000;
}

llvm::ArrayRef<Card> realCards() {
  static constexpr auto cards = std::to_array<Card>(
      {{600},  {610},        {620},  {700},        {720},       {750},       {800},
       {860},  {870},        {890},  {900},        {900, true}, {1000},      {1000, true},
       {1030}, {1030, true}, {1100}, {1100, true}, {1200},      {1200, true}});
  return cards;
}

std::optional<Card> findCard(llvm::StringRef name) {
  const auto *found = llvm::find_if(realCards(), [&](Card card) { return card.name() == name; });
  return found != realCards().end() ? std::optional(*found) : std::nullopt;
}

Card parseCard(llvm::StringRef name, const std::string &setting) {
  if (const std::optional<Card> card = findCard(name))
    return *card;
  throw UserError(setting + " does not take " + cite(name) + "; the cards are " +
                  llvm::join(llvm::map_range(realCards(), std::mem_fn(&Card::name)), ", "));
}

std::size_t CardChoice::generationOf(const Target &target) {
  return static_cast<std::size_t>(
      llvm::count_if(generations, [&](const Target &each) { return each.arch <= target.arch; }) -
      1);
}

std::string CardChoice::writtenInto(llvm::StringRef header) const {
  int specific = 0;
  for (const Card card : cards)
    specific = card.isSpecific ? card.arch : specific;
  const std::array numbers{cards[0].arch, cards[1].arch, cards[2].arch, specific, newestCuda};
  std::string text = header.str();
  for (const auto [macro, number] : llvm::zip_equal(choiceMacros, numbers))
    if (const llvm::StringRef old = numberOf(macro, text); !old.empty())
      text.replace(static_cast<std::size_t>(old.begin() - text.data()), old.size(),
                   std::to_string(number));
  return text;
}

std::optional<CardChoice> CardChoice::readFrom(llvm::StringRef header) {
  CardChoice choice;
  int specific = 0;
  const std::array numbers{&choice.cards[0].arch, &choice.cards[1].arch, &choice.cards[2].arch,
                           &specific, &choice.newestCuda};
  for (const auto [macro, number] : llvm::zip_equal(choiceMacros, numbers))
    if (numberOf(macro, header).getAsInteger(10, *number))
      return std::nullopt;
  for (Card &card : choice.cards) {
    card.isSpecific = card.arch == specific;
    if (!llvm::is_contained(realCards(), card))
      return std::nullopt;
  }
  return choice;
}

std::string PortedAs::cudaText() const {
  return std::to_string(cuda / 1000) + "." + std::to_string(cuda % 1000 / 10);
}

std::string PortedAs::sentence() const {
  return "Ported as " + card.name() + (hasOlderCuda ? " with CUDA " + cudaText() : "") +
         ", because " + reason;
}

} // namespace musaport
