// Checks the results of each family of the MUSA Math API on a toolkit. Run it with run.sh.

// With ONLY_FLOAT, it does without the headers of the small formats, which an SDK may lack.
#ifndef ONLY_FLOAT
#include "half_precision.muh"
#include "integers.muh"
#endif
#include "pow_table.muh"

int main() {
  musaDeviceProp card{};
  hasGpu = musaGetDeviceProperties(&card, 0) == musaSuccess;
  if (hasGpu)
    std::printf("Device: %s (%d.%d)\n", card.name, card.major, card.minor);
  else
    std::puts("SKIPPED: no GPU, so only the host's results are checked");

#ifndef ONLY_FLOAT
  checkSmallFormats();
  checkHalf();
  checkBfloat16();
  checkIntegers();
  checkQuad();
#endif
  checkFloatAndDouble();
  checkPowTable();

  std::printf("conformance: %d passed, %d failed, %d skipped\n", passed, failed, skipped);
  if (failed != 0)
    return EXIT_FAILURE;
  return hasGpu ? EXIT_SUCCESS : 77;
}
