#!/usr/bin/env python3
"""Checks that torch_musa has each name and header of rules/torch.rules where its row says.

usage: check_torch_rules.py CLONE_OF_TORCH_MUSA
"""

import re
import subprocess
import sys
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "rules/torch.rules"
EVIDENCE = re.compile(r"MooreThreads/torch_musa@([^:]+):(.+)")
NEWEST = "v2.7.1"


def has(clone: str, tag: str, path: str, word: str) -> bool:
    if word == path:
        question = ["cat-file", "-e", f"{tag}:{path}"]
    else:
        question = ["grep", "-qwF", word, tag, "--", path]
    return subprocess.run(["git", "-C", clone, *question], capture_output=True).returncode == 0


def claims() -> list[tuple[str, str, str]]:
    """Each as tag, path and word. A row must hold for its own tag and for the newest."""
    found = []
    for fields in (line.split() for line in TABLE.read_text().splitlines()):
        if fields[:1] == ["members"]:
            found += [(NEWEST, "torch_musa/csrc", name) for name in fields[2:]]
        elif len(fields) > 4 and fields[3] == "attested":
            evidence = EVIDENCE.fullmatch(fields[4])
            if evidence is None:
                sys.exit(f"{TABLE}: the row of {fields[1]} names no tag and file")
            tag, path = evidence.groups()
            found += [(tag, path, fields[2]), (NEWEST, path, fields[2])]
    return found


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    checked = claims()
    missing = [claim for claim in checked if not has(sys.argv[1], *claim)]
    for tag, path, word in missing:
        print(f"{tag}:{path} lacks {word}")
    print(f"{len(checked) - len(missing)} of {len(checked)} hold.")
    sys.exit(bool(missing))


if __name__ == "__main__":
    main()
