#!/usr/bin/env python3
"""Shows how musaport's CPU time and memory grow, on inputs that invite quadratic work."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NVIDIA_ONLY = 'asm volatile("wgmma.fence.sync.aligned;");'
LOWERED = 'asm("add.s32 %0, %0, 1;" : "+r"(x));'

Files = dict[str, str]


def nested_includes(size: int) -> Files:
    """Many sources include many headers with PTX, inside `extern "C"`, and call one of them."""
    files = {"all.h": "".join(f'#include "h{i}.h"\n' for i in range(size))}
    for i in range(size):
        call = f"__device__ void g(int x) {{\n#if __CUDA_ARCH__ >= 800\nf{i}(x);\n#endif\n}}\n"
        files[f"h{i}.h"] = f"__device__ inline int f{i}(int x) {{ {LOWERED} return x; }}\n"
        files[f"s{i}.cu"] = 'extern "C" {\n#include "all.h"\n}\n' + call
    return files


def guarded_calls(size: int) -> Files:
    """Each function calls the one before it, in both branches of a guard."""
    text = "__device__ void f0(int *p) { *p = 0; }\n"
    for i in range(1, size):
        text += (
            f"__device__ void f{i}(int *p) {{\n#if __CUDA_ARCH__ >= 900\n{NVIDIA_ONLY}\n"
            f"f{i - 1}(p);\n#else\nf{i - 1}(p + 1);\n#endif\n}}\n"
        )
    return {"a.cu": text}


def chain_to_ptx(size: int) -> Files:
    """A chain of guarded calls ends in PTX that no card avoids, so that a guard must depart."""
    text = f"__device__ void f0(int *p) {{ {NVIDIA_ONLY} }}\n"
    for i in range(1, size):
        text += (
            f"__device__ void f{i}(int *p) {{\n#if __CUDA_ARCH__ >= {800 if i % 2 else 530}\n"
            f"f{i - 1}(p);\n#else\n*p += {i};\n#endif\n}}\n"
        )
    return {"a.cu": text + f"__global__ void k(int *p) {{ f{size - 1}(p); }}\n"}


def one_conditional(size: int, test: Callable[[int], str]) -> Files:
    branches = "".join(f"#elif {test(i)}\n{NVIDIA_ONLY}\n*p = {i};\n" for i in range(size))
    return {"a.cu": f"__device__ void f(int *p) {{\n#if 0\n{branches}#else\n*p = 0;\n#endif\n}}\n"}


def elif_by_number(size: int) -> Files:
    """One conditional has a branch for each architecture."""
    return one_conditional(size, lambda i: f"__CUDA_ARCH__ >= {size + 500 - i}")


def elif_by_option(size: int) -> Files:
    """Each branch also tests a macro of the build, so that any of them may be taken."""
    return one_conditional(size, lambda i: f"defined(OPTION_{i}) && __CUDA_ARCH__ >= 800")


def unresolved_includes(size: int) -> Files:
    """Many headers have one name, and no include folder says which is meant."""
    files = {}
    for i in range(size):
        files[f"lib{i}/common.cuh"] = f"int value{i};\n"
        files[f"src/s{i}.cu"] = f'#include "common.cuh"\n#include <lib{i}/common.cuh>\n'
    return files


def shared_method(size: int) -> Files:
    """Each kernel has a class of its own, and all classes have a method of one name."""
    return {
        "a.cu": "".join(
            f"template <class B> struct Stage{i} {{\n"
            f"B below; __device__ int load() {{ return below.load() + {i}; }} }};\n"
            f"template <class B> __global__ void k{i}(Stage{i}<B> s, int *p) {{ *p = s.load(); }}\n"
            for i in range(size)
        )
    }


def lambdas(size: int) -> Files:
    """Each kernel calls its parameter, and is launched with a lambda of its own."""
    return {
        "a.cu": "".join(
            f"template <class F> __global__ void k{i}(F f) {{ f(); }}\n"
            f"void go{i}(int *p) {{ k{i}<<<1, 1>>>([=] __device__() {{ *p = {i}; }}); }}\n"
            for i in range(size)
        )
    }


def kernels_calling(function: str, size: int) -> str:
    return "".join(f"__global__ void k{i}(int *p) {{ {function}(p); }}\n" for i in range(size))


def deep_library(size: int) -> Files:
    """All kernels call one long chain of functions, which ends in PTX that stays."""
    text = f"__device__ void f0(int *p) {{ {NVIDIA_ONLY} }}\n"
    text += "".join(f"__device__ void f{i}(int *p) {{ f{i - 1}(p); }}\n" for i in range(1, size))
    return {"a.cu": text + kernels_calling(f"f{size - 1}", size)}


def many_errors(size: int) -> Files:
    """All kernels call one function, which has as many errors as there are kernels."""
    body = f"{NVIDIA_ONLY}\n" * size
    return {"a.cu": f"__device__ void f(int *p) {{\n{body}}}\n" + kernels_calling("f", size)}


def appending_makefile(size: int) -> Files:
    """Each target of a makefile adds to the flags that all of them give to nvcc."""
    return {
        "Makefile": "".join(
            f"FLAGS += -DPART{i} -lineinfo\nt{i}.o: t{i}.cu\n\tnvcc $(FLAGS) -c $< -o $@\n"
            for i in range(size)
        )
    }


def python_data(size: int) -> Files:
    """A Python file is one large table."""
    rows = "".join(f"    ({i}, {i * 0.37}, 'cuda {i}', [{i}, 2, 3]),\n" for i in range(15 * size))
    return {"table.py": f"import torch\nROWS = [\n{rows}]\n"}


def moved_folder(size: int) -> Files:
    """The folder `old` is ported, edited by hand in the port, and then renamed; see prepare()."""
    return {
        f"old/s{i}.cu": "".join(f"void f{i}_{j}(void *p) {{ cudaFree(p); }}\n" for j in range(10))
        for i in range(size)
    }


Shape = Callable[[int], Files]
SHAPES: list[Shape] = [
    nested_includes,
    guarded_calls,
    chain_to_ptx,
    elif_by_number,
    elif_by_option,
    unresolved_includes,
    shared_method,
    lambdas,
    deep_library,
    many_errors,
    appending_makefile,
    python_data,
    moved_folder,
]
# These have a unit for each step of their size, and any compiler reads all of each unit's headers.
BY_TOKENS_ALONE = [nested_includes, unresolved_includes]


def prepare(musaport: str, shape: Shape, size: int, folder: Path) -> list[str]:
    """Writes the input, and gives the command to measure."""
    tree = folder / "in"
    for name, text in shape(size).items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(text)
    if shape is not moved_folder:
        return [musaport, "check", str(tree), "--fail-on", "never"]
    command = [musaport, "translate", str(tree), "-o", str(folder / "out")]
    subprocess.run([*command, "--no-semantic"], check=True, capture_output=True)
    for port in (folder / "out/old").iterdir():
        port.write_text(port.read_text() + "// A hand edit.\n")
    (tree / "old").rename(tree / "new")
    for source in (tree / "new").iterdir():
        source.write_text("// An upstream change.\n" + source.read_text())
    return [*command, "--merge"]


def measure(musaport: str, shape: Shape, size: int, options: list[str]) -> tuple[float, float]:
    """Gives the milliseconds of all threads and processes, and the largest process's megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        command = prepare(musaport, shape, size, Path(folder)) + options
        # No run finds Clang's results of an earlier one.
        cache = os.environ | {"XDG_CACHE_HOME": f"{folder}/cache"}
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(command, stdout=quiet, stderr=quiet, env=cache)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{musaport} failed on {shape.__name__}")
        return (usage.ru_utime + usage.ru_stime) * 1000, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help="names of shapes; all by default")
    parser.add_argument("--musaport", default=str(ROOT / "build/bin/musaport"))
    parser.add_argument("--size", type=int, default=1000, help="that of the smaller input")
    parser.add_argument("--runs", type=int, default=3, help="of which the fastest counts")
    parser.add_argument("--no-semantic", action="store_true", help="pass it to musaport")
    given = parser.parse_args()
    print(f"{'':22}{'ms':>9}{'10 times':>9}{'ratio':>7}{'MB':>9}{'10 times':>9}{'ratio':>7}")
    for shape in SHAPES:
        if given.shapes and shape.__name__ not in given.shapes:
            continue
        options = ["--no-semantic"] if given.no_semantic or shape in BY_TOKENS_ALONE else []
        small, large = (
            min(measure(given.musaport, shape, size, options) for _ in range(given.runs))
            for size in (given.size, 10 * given.size)
        )
        columns = (f"{a:9.0f}{b:9.0f}{b / a:7.1f}" for a, b in zip(small, large, strict=True))
        print(f"{shape.__name__:22}{''.join(columns)}", flush=True)


if __name__ == "__main__":
    main()
