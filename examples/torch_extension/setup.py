from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

nvcc_flags = ["-O3", "--expt-relaxed-constexpr", "-gencode", "arch=compute_80,code=sm_80"]

setup(
    name="row_norm",
    ext_modules=[
        CUDAExtension("row_norm", ["row_norm.cu"], extra_compile_args={"nvcc": nvcc_flags})
    ],
    cmdclass={"build_ext": BuildExtension.with_options(no_python_abi_suffix=True)},
)
