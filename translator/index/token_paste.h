#pragma once

// A macro such as `#define RT(name) cuda##name` forms toolkit names that are written nowhere. To
// port it, each call is expanded, and each formed name votes on how its written parts must be
// spelled. A part is respelled only if all votes agree. PyTorch's dispatch keys go the same way,
// since only the expansion shows that a macro's argument `CUDA` is one.

#include "index/survey.h"

namespace musaport {

/// What becomes of a token that `##` joins to others.
struct PastedToken {
  /// One for each spelling that some use needs. None: no use was found. Several: a conflict.
  /// The value is a name that the use forms.
  std::map<std::string, std::string> wanted;
};

/// A name that exists only after pasting.
struct FormedName {
  std::size_t offset;
  std::string name;
};

/// What pastes mean for one file.
struct PasteFacts {
  std::map<std::size_t, PastedToken> tokensByOffset;
  std::vector<FormedName> formedNames;
  /// Macro calls too large to follow.
  std::vector<FormedName> abandonedCalls;
};

/// Reads the code again that may paste tokens, and settles how they are spelled. The result goes by
/// entry index. Throws UserError.
std::map<std::size_t, PasteFacts> followPastes(const Survey &survey, unsigned jobs);

} // namespace musaport
