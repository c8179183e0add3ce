#include "buildfiles/toolkit_names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace musaport::build {

std::optional<llvm::StringRef> findLibrary(llvm::StringRef name) {
  // Static twins are not known to exist.
  if (!name.consume_back("_static_nocallback"))
    name.consume_back("_static");
  const llvm::StringRef twin = llvm::StringSwitch<llvm::StringRef>(name)
                                   .Cases({"cudart", "cudadevrt", "culibos"}, "musart")
                                   .Cases({"cuda", "cuda_driver"}, "musa")
                                   .Case("cublas", "mublas")
                                   .Case("cublasLt", "mublasLt")
                                   .Case("curand", "murand")
                                   .Case("cufft", "mufft")
                                   .Case("cusparse", "musparse")
                                   .Case("cusolver", "musolver")
                                   .Case("nccl", "mccl")
                                   .Default("");
  const bool isNpp =
      name.starts_with("npp") && name.size() <= 7 && llvm::all_of(name, llvm::isLower);
  if (twin.empty() && !isNpp &&
      !llvm::is_contained({"cudnn", "cufftw", "cufile", "cupti", "cusparseLt", "cutensor", "cudla",
                           "nvrtc", "nvjpeg", "nvJitLink", "nvml", "nvidia-ml", "nvToolsExt",
                           "nvtx3", "nvvm", "nvinfer", "nvcuvid", "nvshmem"},
                          name))
    return std::nullopt;
  return twin;
}

bool isNvidiaTool(llvm::StringRef name) {
  return llvm::is_contained({"nvidia-smi", "cuobjdump", "nvdisasm", "ptxas", "fatbinary", "nvlink",
                             "nvprof", "nsys", "ncu", "compute-sanitizer", "cuda-gdb",
                             "cuda-memcheck"},
                            name);
}

std::optional<Span> toolkitRootAt(llvm::StringRef view, Span name) {
  constexpr llvm::StringLiteral parent = "/usr/local/";
  llvm::StringRef rest = view.drop_front(name.begin);
  if (!view.take_front(name.begin).ends_with(parent) || !rest.consume_front("cuda"))
    return std::nullopt;
  if (rest.size() > 1 && rest[0] == '-' && llvm::isDigit(rest[1]))
    rest = rest.drop_front().drop_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  if (!rest.empty() && (isNamePart(rest[0]) || rest[0] == '-'))
    return std::nullopt;
  return Span{name.begin - parent.size(), view.size() - rest.size()};
}

void portLibraryFolder(Editor &editor, std::size_t end) {
  for (const llvm::StringRef folder : {"/lib64/stubs", "/lib64", "/targets/x86_64-linux/lib"}) {
    llvm::StringRef rest = editor.view().drop_front(end);
    if (rest.consume_front(folder) &&
        (rest.empty() || (!isNamePart(rest[0]) && rest[0] != '-' && rest[0] != '.')))
      editor.replace({end, end + folder.size()}, "/lib");
  }
}

} // namespace musaport::build
