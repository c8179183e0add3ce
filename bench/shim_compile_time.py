#!/usr/bin/env python3
"""Time nvcc on each sample and on its port through the shim, in alternation."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHIM = ["-I", str(ROOT / "shim/include"), "-include", "musaport/prelude.h"]


def seconds_to_compile(source: Path, flags: list[str], output: Path) -> float:
    start = time.perf_counter()
    subprocess.run(
        ["nvcc", "-x", "cu", "-arch=sm_90", *flags, "-c", source, "-o", output], check=True
    )
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        port = Path(folder)
        translate = [ROOT / "build/bin/musaport", "translate", ROOT / "samples", "-o", port]
        subprocess.run([str(word) for word in translate], check=True, capture_output=True)
        # The worst case: nothing but the shim to compile.
        (port / "empty.cu").touch()
        (port / "empty.mu").touch()
        for source in [port / "empty.cu", *sorted((ROOT / "samples").glob("*.cu"))]:
            ratios = [
                seconds_to_compile(port / f"{source.stem}.mu", SHIM, port / "a.o")
                / seconds_to_compile(source, [], port / "a.o")
                for _ in range(runs)
            ]
            print(f"{source.name:24} {statistics.median(ratios):.3f} times as long with the shim")


if __name__ == "__main__":
    main()
