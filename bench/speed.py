#!/usr/bin/env python3
"""Times `musaport translate` beside `cp -r` and any peers, or makes a tree to time them on."""

import argparse
import itertools
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def generate(folder: Path, megabytes: int, seed: Path) -> None:
    """Fills `folder` with whole copies of the seed, as near to the size as they get."""
    size = sum(path.stat().st_size for path in seed.rglob("*") if path.is_file())
    if size == 0:
        sys.exit(f"{seed}: holds no text to copy")
    for index in range(max(1, round(megabytes * 1e6 / size))):
        shutil.copytree(seed, folder / f"{index // 100}/{index}", symlinks=True)


def run(command: str, tree: Path, output: Path) -> tuple[float, int]:
    """Seconds and peak KiB. A command without {in} gets a copy at {out} to change in place."""
    if "{in}" not in command:
        subprocess.run(["cp", "-r", tree, output], check=True)
    words = [
        word.replace("{in}", str(tree)).replace("{out}", str(output))
        for word in shlex.split(command)
    ]
    os.sync()
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read()[-2000:].decode(errors='replace')}")
    return seconds, usage.ru_maxrss


def compare(trees: list[Path], commands: dict[str, str], runs: int, keeps: bool) -> None:
    results: dict[tuple[Path, str], list[tuple[float, int]]] = {
        job: [] for job in itertools.product(trees, commands)
    }
    with tempfile.TemporaryDirectory() as scratch:
        for index, (_, (tree, name)) in enumerate(itertools.product(range(runs), results)):
            output = Path(scratch) / str(index)
            results[tree, name].append(run(commands[name], tree, output))
            if not keeps:
                shutil.rmtree(output)
    medians = {job: statistics.median(s for s, _ in each) for job, each in results.items()}
    for tree in trees:
        print(f"{tree}\n{'':14}{'ms':>10}{'x cp -r':>10}{'x musaport':>12}", end="")
        print(f"{'x first tree':>14}{'peak MB':>10}")
        for name in commands:
            median = medians[tree, name]
            peak = max(kib for _, kib in results[tree, name]) * 1024 / 1e6
            print(
                f"{name:14}{median * 1000:10.1f}{median / medians[tree, 'cp -r']:10.2f}"
                f"{median / medians[tree, 'musaport']:12.2f}"
                f"{median / medians[trees[0], name]:14.2f}{peak:10.0f}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)
    making = actions.add_parser("generate", help="make a tree")
    making.add_argument("tree", type=Path)
    making.add_argument("--megabytes", type=int, default=100, help="such as 10, 100 or 1000")
    making.add_argument("--seed", type=Path, default=ROOT / "samples", help="the tree to copy")
    timing = actions.add_parser("time", help="give medians, from commands run in alternation")
    timing.add_argument("trees", type=Path, nargs="+", metavar="tree")
    timing.add_argument("--musaport", default=str(ROOT / "build/bin/musaport"))
    timing.add_argument("--runs", type=int, default=5)
    timing.add_argument(
        "--remove-at-once",
        action="store_true",
        help="saves room, but a disk is slow to reuse inodes just freed; for TMPDIR=/dev/shm",
    )
    timing.add_argument(
        "--peer",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "COMMAND"),
        help="reads {in} and writes {out}, or changes a copy at {out}",
    )
    given = parser.parse_args()
    if given.action == "generate":
        generate(given.tree, given.megabytes, given.seed)
        return
    ours = f"{shlex.quote(given.musaport)} translate --no-semantic {{in}} -o {{out}}"
    commands = {"cp -r": "cp -r {in} {out}", "musaport": ours, **dict(given.peer)}
    compare(given.trees, commands, given.runs, keeps=not given.remove_at_once)


if __name__ == "__main__":
    main()
