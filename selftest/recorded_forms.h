// Runs one group of lowered PTX forms on the inputs of values.txt, and compares the results with
// those beside them, which a model of the ISA has computed. selftest/ptx/record.cpp writes that
// file.
#pragma once

#include "runner.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

extern "C" int runForm(int form, Word *words, int count);

/// How the numbers in a form's result compare. A width of 0 asks for the same bits.
struct Lanes {
  unsigned first, end, width, exponentBits, fractionBits;
  Word largestNumber;
  bool isApproximate, isInMemory;

  Word size(Word bits) const { return bits & ((Word{1} << (exponentBits + fractionBits)) - 1); }

  double valueOf(Word bits) const {
    const int field = int(size(bits) >> fractionBits);
    const Word fraction = bits & ((Word{1} << fractionBits) - 1);
    const double value =
        std::ldexp(double(fraction + (field > 0 ? Word{1} << fractionBits : 0)),
                   std::max(field, 1) - ((1 << (exponentBits - 1)) - 1) - int(fractionBits));
    return size(bits) == bits ? value : -value;
  }

  /// All NaNs are the same, and an approximate instruction has its error bound.
  bool areAlike(Word want, Word got) const {
    if (size(want) > largestNumber || size(got) > largestNumber)
      return size(want) > largestNumber && size(got) > largestNumber;
    if (want == got || !isApproximate)
      return want == got;
    return std::max(want, got) - std::min(want, got) <= 2 ||
           std::abs(valueOf(want) - valueOf(got)) <=
               (std::abs(valueOf(want)) + 0.01) / (width == 16 ? 64 : 1024);
  }

  bool agree(int word, Word want, Word got) const {
    if (width == 0 || !(word == wordsPerThread / 2 || (word == 0 && isInMemory)))
      return want == got;
    for (unsigned at = first; at < end; at += width) {
      const Word mask = ~Word{0} >> (64 - width) << at;
      if (!areAlike((want & mask) >> at, (got & mask) >> at))
        return false;
      got = (got & ~mask) | (want & mask);
    }
    return want == got;
  }
};

/// A count, and then as many places with their new values.
inline void readChanges(std::istream &in, Word *words) {
  int count = 0;
  in >> count;
  for (int place = 0; count-- > 0 && in >> place;)
    in >> words[place % wordsPerThread];
}

inline int checkRecordedForms(int formCount) {
  std::ifstream in("values.txt");
  in >> std::hex;
  int passed = 0;
  std::string text;
  for (int form = 0; form < formCount && std::getline(in >> std::ws, text); ++form) {
    Lanes lanes{};
    int rows = 0;
    in >> lanes.first >> lanes.end >> lanes.width >> lanes.exponentBits >> lanes.fractionBits >>
        lanes.largestNumber >> lanes.isApproximate >> lanes.isInMemory >> rows;
    std::vector<Word> inputs(rows * wordsPerThread), want(inputs);
    for (std::size_t at = 0; at < inputs.size(); at += wordsPerThread) {
      readChanges(in, &inputs[at]);
      std::copy_n(&inputs[at], wordsPerThread, &want[at]);
      readChanges(in, &want[at]);
    }
    if (!in || rows == 0)
      break;
    std::vector<Word> got = inputs;
    const int status = runForm(form, got.data(), rows);
    if (status == 77)
      return status;
    std::size_t at = 0;
    while (at < got.size() && lanes.agree(int(at % wordsPerThread), want[at], got[at]))
      ++at;
    const std::size_t row = at - at % wordsPerThread;
    if (status != 0)
      std::printf("FAILED to run %s\n", text.c_str());
    else if (at < got.size())
      std::printf("FAILED %s: from %llx %llx %llx, want %llx, got %llx\n", text.c_str(),
                  inputs[row], inputs[row + 1], inputs[row + 2], want[at], got[at]);
    else
      ++passed;
  }
  std::printf("%d of %d forms passed\n", passed, formCount);
  return passed == formCount ? 0 : 1;
}
