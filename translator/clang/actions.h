#pragma once

#include "clang/collector.h"

#include "clang/Frontend/FrontendAction.h"

namespace musaport::semantic {

/// What the passes over one unit share.
struct Run {
  Request request;
  FactList facts;
  Listener listener;
  DevicePass device;
  /// Whether the host pass may read other text of the tree's than the device pass.
  bool testsForDevice = false;
};

/// One pass that collects facts. `precompiled` is a header to start from, or empty.
std::unique_ptr<clang::FrontendAction> makeParseAction(Run &run, std::string precompiled);
/// Only preprocesses, and gives a fact of the kind Parsed for each file that it reads.
std::unique_ptr<clang::FrontendAction> makeIncludesAction(Run &run);
std::unique_ptr<clang::FrontendAction> makePrecompileAction(Run &run, std::string output);

} // namespace musaport::semantic
