#pragma once

#include "base/translation_options.h"
#include "base/tree.h"

namespace musaport::verify {

/// The options that a port was made with, as its manifest records them. Throws UserError.
TranslationOptions findOptionsOf(const Tree &ported);

} // namespace musaport::verify
