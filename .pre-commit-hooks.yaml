# It uses the musaport that is installed, since building one takes LLVM and several minutes.
- id: musaport-check
  name: musaport check
  description: Fails on CUDA code that will not port to MUSA.
  entry: musaport check --no-semantic
  language: system
  args: ["."]
  # How a file ports depends on others, so the whole tree is checked, once.
  pass_filenames: false
  files: '\.(cu|cuh|mu|muh|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|py|cmake|mk|rules)$|(^|/)(CMakeLists\.txt|[Mm]akefile|musaport\.json)$'
