// Prints "header, kind, name" for the public names of CUDA headers; see docs/rules.md.

#include "devtools/public_names.h"

#include <exception>
#include <iostream>

int main(int argc, char **argv) try {
  if (argc < 3) {
    std::cerr << "usage: list-cuda-names INCLUDE_FOLDER HEADER...\n";
    return 2;
  }
  std::set<musaport::PublicName> names;
  for (int i = 2; i < argc; ++i)
    names.merge(musaport::listPublicNames(argv[1], argv[i]));
  for (const auto &[header, kind, name] : names)
    std::cout << header << '\t' << kind << '\t' << name << '\n';
  return 0;
} catch (const std::exception &error) {
  std::cerr << "list-cuda-names: error: " << error.what() << '\n';
  return 2;
}
