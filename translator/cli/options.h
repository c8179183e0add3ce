#pragma once

#include "pipeline/port.h"

#include <cxxopts.hpp>

namespace musaport {

/// A command's options, and those that several commands share. Everything throws UserError.
class Options {
public:
  /// Adds --exclude, --rules, -I, -D, -p and --cuda-path to a group, and -j and --help to
  /// "General".
  static void addShared(cxxopts::Options &described, const std::string &group);

  /// `arguments` starts with the command's name.
  Options(cxxopts::Options &described, const std::vector<std::string> &arguments);

  /// With --help, prints these groups and then the examples, and gives true.
  bool printHelp(llvm::raw_ostream &out, const std::vector<std::string> &groups,
                 std::initializer_list<llvm::StringRef> examples) const;

  [[nodiscard]] bool isSet(const std::string &flag) const { return parsed_[flag].as<bool>(); }
  /// What the later of two opposite flags says. Empty if neither is given.
  [[nodiscard]] std::optional<bool> choice(const std::string &on, const std::string &off) const;
  /// The last value, the default, or "".
  [[nodiscard]] std::string value(const std::string &option) const;
  /// Each value of a repeated option. cxxopts' own lists would split a path at its commas.
  [[nodiscard]] std::vector<std::string> values(const std::string &option) const;
  [[nodiscard]] const std::vector<std::string> &paths() const { return parsed_.unmatched(); }

  [[nodiscard]] unsigned number(const std::string &option, llvm::StringRef spelling,
                                unsigned most) const;
  [[nodiscard]] Target target(const std::string &option) const;

private:
  const cxxopts::Options &described_;
  cxxopts::ParseResult parsed_;
};

inline std::shared_ptr<cxxopts::Value> textValue() {
  return cxxopts::value<std::string>();
}

} // namespace musaport
