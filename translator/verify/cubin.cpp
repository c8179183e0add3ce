#include "base/user_error.h"
#include "verify/machine_code.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"

#include <set>

namespace musaport::verify {
namespace {

using Elf = llvm::object::ELF64LEFile;
using Section = Elf::Elf_Shdr;

template <typename T>
T checked(llvm::Expected<T> value) {
  if (!value)
    throw UserError("cannot read nvcc's device code: " + llvm::toString(value.takeError()));
  return std::move(*value);
}

/// A function's launch bounds, parameters and the like, without the two attributes that hold
/// indexes of symbols.
std::string attributesIn(llvm::StringRef info) {
  constexpr char hasPayload = 4;
  constexpr char parameterBank = 0x0A;
  constexpr char externs = 0x0F;
  std::string kept;
  while (info.size() >= 4) {
    const std::size_t size =
        4U + (info[0] == hasPayload ? llvm::support::endian::read16le(info.data() + 2) : 0U);
    if (info[1] != parameterBank && info[1] != externs)
      kept += info.take_front(size);
    info = info.substr(size);
  }
  return kept;
}

bool isText(llvm::StringRef bytes) {
  return bytes.size() > 1 && bytes.back() == '\0' && llvm::all_of(bytes.drop_back(), [](char c) {
           return llvm::isPrint(c) || llvm::isSpace(c);
         });
}

class CubinReader {
public:
  CubinReader(llvm::StringRef bytes, Canonicalise canonicalise, MachineCode &code)
      : elf_(checked(Elf::create(bytes))), sections_(checked(elf_.sections())),
        canonicalise_(canonicalise), code_(code) {}

  void run() {
    const Section *table = llvm::find_if(
        sections_, [](const Section &section) { return section.sh_type == llvm::ELF::SHT_SYMTAB; });
    if (table == sections_.end())
      return;
    symbols_ = checked(elf_.symbols(table));
    names_ = checked(elf_.getStringTableForSymtab(*table));
    for (const Section &section : sections_) {
      if (section.sh_type == llvm::ELF::SHT_RELA) {
        const auto relocations = checked(elf_.relas(section));
        for (const auto &relocation : relocations)
          addRelocation(section, relocation, relocation.r_addend);
      } else if (section.sh_type == llvm::ELF::SHT_REL) {
        const auto relocations = checked(elf_.rels(section));
        for (const auto &relocation : relocations)
          addRelocation(section, relocation, 0);
      }
    }
    for (const auto &symbol : symbols_)
      addSymbol(symbol);
    for (const Section &section : sections_)
      addSection(section);
  }

private:
  /// A literal goes by its text, since its number varies with the path.
  [[nodiscard]] std::string nameOf(const Elf::Elf_Sym &symbol) const {
    const llvm::StringRef name = checked(symbol.getName(names_));
    if ((!name.starts_with("$str") && !name.starts_with("__unnamed_")) ||
        symbol.st_shndx >= sections_.size() ||
        checked(elf_.getSectionName(sections_[symbol.st_shndx])) != ".nv.global.init")
      return withoutFileIds(name);
    const llvm::StringRef bytes =
        llvm::toStringRef(checked(elf_.getSectionContents(sections_[symbol.st_shndx])));
    return '"' +
           canonicalise_(
               withoutFileIds(bytes.substr(symbol.st_value, symbol.st_size).rtrim('\0'))) +
           '"';
  }

  /// Thrust's and libcu++'s empty objects have no order that matters, and hashes of the path
  /// decide it.
  [[nodiscard]] std::string targetOf(const Elf::Elf_Sym &symbol) const {
    const std::string name = nameOf(symbol);
    const bool isTag = symbol.st_size == 1 && (name.starts_with("_ZN8internal6thrust") ||
                                               name.starts_with("_ZN8internal4cuda"));
    return isTag ? "(tag)" : name;
  }

  void addRelocation(const Section &holder, const Elf::Elf_Rel &relocation, std::int64_t addend) {
    if (const std::size_t symbol = relocation.getSymbol(false); symbol < symbols_.size())
      relocations_[holder.sh_info].emplace(
          relocation.r_offset, std::to_string(relocation.getType(false)) + " " +
                                   targetOf(symbols_[symbol]) + "+" + std::to_string(addend));
  }

  /// The bytes of a range, and what its relocations name.
  [[nodiscard]] std::string contents(const Section &section, std::uint64_t begin,
                                     std::uint64_t size) {
    // Besides NOBITS, relocatable code has types of its own for memory that takes no room in the
    // file.
    const llvm::StringRef name = checked(elf_.getSectionName(section));
    if (section.sh_type == llvm::ELF::SHT_NOBITS || name.starts_with(".nv.shared") ||
        name == ".nv_debug.shared" || name.starts_with(".nv.local") || name == ".nv.global")
      return std::to_string(size) + " bytes";
    std::string text =
        llvm::toStringRef(checked(elf_.getSectionContents(section))).substr(begin, size).str();
    const auto &all = relocations_[static_cast<std::size_t>(&section - sections_.data())];
    for (auto at = all.lower_bound({begin, ""}); at != all.end() && at->first < begin + size; ++at)
      text += "\n" + std::to_string(at->first - begin) + " " + at->second;
    return text;
  }

  void addSymbol(const Elf::Elf_Sym &symbol) {
    constexpr unsigned entryPoint = 0x10;
    if (symbol.st_shndx == 0 || symbol.st_shndx >= sections_.size() ||
        symbol.getType() == llvm::ELF::STT_SECTION)
      return;
    const Section &section = sections_[symbol.st_shndx];
    const llvm::StringRef home = checked(elf_.getSectionName(section));
    if (home.starts_with(".text.") && (symbol.st_other & entryPoint) != 0)
      kernels_.insert(nameOf(symbol));
    if (home == ".nv.constant3" || home.starts_with(".nv.global") || home == ".nv_debug.shared") {
      const std::string bytes = contents(section, symbol.st_value, symbol.st_size);
      code_[{Part::DeviceData, nameOf(symbol)}] +=
          isText(bytes) ? canonicalise_(withoutFileIds(bytes)) : bytes;
    }
  }

  void addSection(const Section &section) {
    const std::string whole = withoutFileIds(checked(elf_.getSectionName(section)));
    if (whole == ".nv.constant4")
      code_[{Part::DeviceData, "(table of addresses)"}] = contents(section, 0, section.sh_size);
    for (const llvm::StringRef prefix :
         {".text.", ".nv.constant0.", ".nv.constant2.", ".nv.shared.", ".nv.local.", ".nv.info."}) {
      if (llvm::StringRef function = whole;
          function.consume_front(prefix) && !function.starts_with("reserved.")) {
        const std::string bytes = contents(section, 0, section.sh_size);
        code_[{kernels_.contains(function.str()) ? Part::Kernel : Part::DeviceFunction,
               function.str()}] +=
            prefix.str() + (prefix == ".nv.info." ? attributesIn(bytes) : bytes);
      }
    }
  }

  Elf elf_;
  llvm::ArrayRef<Section> sections_;
  Canonicalise canonicalise_;
  MachineCode &code_;
  llvm::ArrayRef<Elf::Elf_Sym> symbols_;
  llvm::StringRef names_;
  std::set<std::string> kernels_;
  /// By section, with their offsets.
  std::map<std::size_t, std::set<std::pair<std::uint64_t, std::string>>> relocations_;
};

} // namespace

void addCubin(llvm::StringRef cubin, Canonicalise canonicalise, MachineCode &code) {
  CubinReader(cubin, canonicalise, code).run();
}

} // namespace musaport::verify
