#pragma once

#include "guards/departures.h"
#include "index/survey.h"

namespace musaport::guards {

struct Choice {
  PortedAs portedAs;
  Departures departures;
};

/// Tries each card and CUDA release, and says why it takes the one that it does. `level` is the
/// pass for the card that the run's target is most like.
Choice chooseCard(const Survey &survey, Program &program, const WeakSpots &spots,
                  CompilerPass level);

} // namespace musaport::guards
