modules = [CUDAExtension("a", ["a.cpp"])]
