#!/usr/bin/env python3
"""Times kernels on the CPU toolkit beside threaded C++ loops and, if given, HIP-CPU.

All three are compiled by the same Clang at -O2, and take turns, so that the ratios are fair.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_suffix(".mu")
TASKS = {"add": 1 << 24, "matmul": 512, "reduce": 1 << 21}
BLOCK_COUNTS = (100, 100_000)
ROUNDS = 5


def build(musaport: str, hip_cpu: Path | None, folder: Path) -> dict[str, Path]:
    toolkit = subprocess.check_output([musaport, "toolkit", "--cpu"], text=True).strip()
    as_cxx = ["-std=c++17", "-pthread", "-x", "c++"]
    ways = {"toolkit": [str(SOURCE)], "loops": [*as_cxx, "-DPLAIN_LOOPS", str(SOURCE)]}
    if hip_cpu is not None:
        ways["HIP-CPU"] = [*as_cxx, "-DWITH_HIP_CPU", f"-I{hip_cpu}", str(SOURCE), "-ltbb"]
    for name, words in ways.items():
        mcc = [f"{toolkit}/bin/mcc", "-O2", "-DNDEBUG", "-w"]
        subprocess.run([*mcc, *words, "-o", folder / name], check=True)
    return {name: folder / name for name in ways}


def seconds(program: Path, task: str) -> float:
    return float(subprocess.check_output([program, task, str(TASKS[task])]))


def peak_kib(program: Path, blocks: int) -> int:
    child = subprocess.Popen([program, "blocks", str(blocks)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status != 0:
        raise SystemExit(f"{program} failed with {blocks} blocks")
    return usage.ru_maxrss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--musaport", default="build/bin/musaport")
    parser.add_argument("--hip-cpu", type=Path, metavar="DIR", help="HIP-CPU's include folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        programs = build(options.musaport, options.hip_cpu, Path(folder))
        for task in TASKS:
            rounds = [[seconds(path, task) for path in programs.values()] for _ in range(ROUNDS)]
            ours, *others = map(min, zip(*rounds, strict=True))
            ratios = [
                f"{ours / time:.2f} times {name}"
                for name, time in zip(list(programs)[1:], others, strict=True)
            ]
            print(f"{task}: {ours * 1000:.1f} ms, {', '.join(ratios)}")
        few, many = (peak_kib(programs["toolkit"], blocks) for blocks in BLOCK_COUNTS)
        print(f"peak memory with {BLOCK_COUNTS[1]} blocks: {many / few:.2f} times that with 100")


if __name__ == "__main__":
    main()
