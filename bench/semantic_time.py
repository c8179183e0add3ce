#!/usr/bin/env python3
"""Gives the CPU time of `musaport check` with Clang, first and again, beside that of `nvcc -c`."""

import argparse
import os
import resource
import subprocess
import tempfile
from pathlib import Path


def cpu_seconds(commands: list[list[str]], cache: str) -> tuple[float, int]:
    """Gives the time of all the commands with their children, and how many have succeeded."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"XDG_CACHE_HOME": cache}
    succeeded = sum(
        subprocess.run(command, capture_output=True, check=False, env=environment).returncode == 0
        for command in commands
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, succeeded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("-I", action="append", default=[], dest="folders")
    parser.add_argument("--musaport", default="build/bin/musaport")
    parser.add_argument("--earlier", help="another release's musaport, to time as well")
    given = parser.parse_args()
    flags = [f"-I{folder}" for folder in given.folders]
    check = ["check", str(given.tree), "--semantic", "--fail-on", "never", *flags]
    units = [*given.tree.rglob("*.cu"), *given.tree.rglob("*.cpp")]
    runs = {
        "first run": [[given.musaport, *check]],
        "second run": [[given.musaport, *check]],
        "nvcc -c": [["nvcc", "-c", str(unit), "-o", os.devnull, *flags] for unit in units],
    }
    if given.earlier:
        runs["earlier release"] = [[given.earlier, *check]]

    with tempfile.TemporaryDirectory() as cache:
        times = {name: cpu_seconds(commands, cache) for name, commands in runs.items()}
    first = times["first run"][0]
    for name, (seconds, succeeded) in times.items():
        print(
            f"{name:16}{seconds:7.1f} s{seconds / first:7.2f} times the first run; "
            f"{succeeded} of {len(runs[name])} succeeded"
        )


if __name__ == "__main__":
    main()
