#pragma once

#include <stdexcept>
#include <string>

namespace musaport {

/// Wrong usage, unreadable input or a refused write. The message names the file and the cause.
class UserError : public std::runtime_error {
public:
  explicit UserError(const std::string &message) : std::runtime_error(message) {}
  UserError(const std::string &where, const std::string &cause)
      : std::runtime_error(where + ": " + cause) {}
};

} // namespace musaport
