#!/usr/bin/env python3
"""Shows how the CPU time of `musaport check` grows, on inputs that invite quadratic work."""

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


SHAPES = [
    nested_includes,
    guarded_calls,
    chain_to_ptx,
    elif_by_number,
    elif_by_option,
    unresolved_includes,
]


def cpu_seconds(musaport: str, files: Files, runs: int) -> float:
    """The least of several runs, with the time of all threads added up."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            (Path(folder) / name).parent.mkdir(exist_ok=True)
            (Path(folder) / name).write_text(text)
        times = []
        for _ in range(runs):
            command = [musaport, "check", folder, "--fail-on", "never"]
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            if status != 0:
                sys.exit(f"{musaport} failed")
            times.append(usage.ru_utime + usage.ru_stime)
        return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--musaport", default=str(ROOT / "build/bin/musaport"))
    parser.add_argument("--size", type=int, default=1000, help="that of the smaller input")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    print(f"{'':22}{'small, ms':>12}{'10 times, ms':>14}{'ratio':>8}")
    for shape in SHAPES:
        small, large = (
            cpu_seconds(given.musaport, shape(size), given.runs)
            for size in (given.size, 10 * given.size)
        )
        print(f"{shape.__name__:22}{small * 1000:12.0f}{large * 1000:14.0f}{large / small:8.1f}")


if __name__ == "__main__":
    main()
