#!/usr/bin/env python3
"""Rewrites the generated part of rules/cutlass.rules from the two libraries' headers.

usage: update_cutlass_rules.py VERSION --cutlass INCLUDE... --mutlass INCLUDE...

It reads tokens and compiles nothing, so it sees every preprocessor branch. A twin is a name that
both libraries declare in the same namespace; template parameters are not compared.
"""

import argparse
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "rules/cutlass.rules"
MARK = "# scripts/update_cutlass_rules.py writes all that follows.\n"
SKIPPED = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'')
DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
ALIGNMENT = re.compile(r"\b(\w+_ALIGNAS|alignas|__align__)\s*\((?:[^()]|\([^()]*\))*\)")
TOKEN = re.compile(r"\w+|::|->|[<>=!]=|<<|\S")
NOT_NAMES = {"operator", "decltype", "static_assert", "alignas", "noexcept", "const", "final"}


def to_musa(name: str) -> str:
    return re.sub(r"(?<![A-Za-z])(c(?=utlass|ute\b|ute_)|C(?=UTLASS|UTE_))", flip, name)


def flip(letter: re.Match[str]) -> str:
    return "m" if letter[0] == "c" else "M"


def names_in(statement: list[str]) -> list[str]:
    """What a declaration declares. Its bracketed parts are empty."""
    if statement[:2] == ["using", "namespace"]:
        return []
    for before, name, after in zip(
        ["", *statement], statement, [*statement[1:], ";"], strict=False
    ):
        follows_tag = before in ("struct", "class", "union", "enum", "using") and after != "::"
        is_plain = name.isidentifier() and name not in NOT_NAMES | {"class", "struct"}
        if name == "operator":
            break
        is_declared = follows_tag or (before and after in ("(", "=", ";", "{", "["))
        if is_plain and is_declared and not re.match(r"__|[CM]UT(E|LASS)_", name):
            return [name]
    return []


def declarations(text: str) -> Iterator[tuple[str, str]]:
    """Yields namespace and name for what stands directly in a namespace."""
    scopes: list[list[str]] = []
    statement: list[str] = []
    depth = angles = 0
    is_plain_enum = False
    previous = ""
    for token in TOKEN.findall(text):
        scope = "::".join(part for parts in scopes for part in parts)
        if depth > 0:
            if is_plain_enum and depth == 1 and previous in "{," and token.isidentifier():
                yield scope, token
            depth += (token in "([{") - (token in ")]}")
        elif token == "{" and "namespace" in statement:
            parts = [word for word in statement[statement.index("namespace") + 1 :] if word != "::"]
            for part in parts:
                yield scope, part
                scope += "::" * bool(scope) + part
            scopes.append(parts)
            statement = []
        elif token in (";", "{", "}") and (angles == 0 or token != "{"):
            yield from ((scope, name) for name in names_in(statement))
            is_plain_enum = "enum" in statement and "class" not in statement
            statement, angles, depth = [], 0, int(token == "{")
            if token == "}" and scopes:
                scopes.pop()
        elif token in "([{":
            depth, is_plain_enum = 1, False
            statement += [token] * (angles == 0)
        elif token == "<" and "operator" not in statement:
            angles += 1
        elif token == ">" and angles > 0:
            angles -= 1
        elif angles == 0:
            statement.append(token)
        previous = token


@dataclass
class Library:
    headers: set[str] = field(default_factory=set)
    macros: set[str] = field(default_factory=set)
    members: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def read(self, folder: Path) -> None:
        for path in folder.glob("[cm]ut*/**/*.*"):
            self.headers.add(path.relative_to(folder).as_posix())
            text = SKIPPED.sub(" ", path.read_text(errors="replace"))
            for directive in DIRECTIVE.findall(text):
                self.macros.update(re.findall(r"\b[CM]UT(?:E|LASS)_\w+", directive))
            for scope, name in declarations(ALIGNMENT.sub("", DIRECTIVE.sub("", text))):
                self.members[scope].add(name)


def rows(cutlass: Library, mutlass: Library, evidence: str, written: str) -> Iterator[str]:
    for kind, names, twins in (
        ("header", cutlass.headers, mutlass.headers),
        ("macro", cutlass.macros, mutlass.macros),
    ):
        for name in sorted(names):
            if to_musa(name) in twins and f"\t{name}\t" not in written:
                yield f"{kind}\t{name}\t{to_musa(name)}\tattested\t{evidence}"
    for scope, names in sorted(cutlass.members.items()):
        twins = mutlass.members.get(to_musa(scope), set())
        if not scope.startswith("cut") or not twins:
            continue
        for name in sorted(names):
            if to_musa(name) != name and to_musa(name) in twins:
                yield f"function\t{name}\t{to_musa(name)}\tattested\t{evidence}\tin={scope}"
        for line in textwrap.wrap(" ".join(sorted(twins)), 100, break_long_words=False):
            yield f"members\t{scope}\t{line}"
    # CuTe is mostly used without its qualifier. Everyday words could be anyone's.
    patterns = re.findall(r"^pattern\t(SM\S+)", written, re.MULTILINE)
    advices = re.findall(r"^pattern\t(cute::\S+)\t.*\t(.*)", written, re.MULTILINE)
    anywhere = set().union(*mutlass.members.values())
    for name in sorted(cutlass.members["cute"]):
        is_covered = f"\t{name}\t" in written or any(fnmatchcase(name, p) for p in patterns)
        if to_musa(name) not in anywhere and not is_covered and re.search(r"^[^_].+[_A-Z]", name):
            advice = next(text for glob, text in advices if fnmatchcase(f"cute::{name}", glob))
            yield f"type\t{name}\t-\tunsupported\tother-library\tin=cute of=CUTLASS\t{advice}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="MUTLASS's commit")
    parser.add_argument("--cutlass", type=Path, nargs="+", required=True)
    parser.add_argument("--mutlass", type=Path, nargs="+", required=True)
    given = parser.parse_args()
    cutlass, mutlass = Library(), Library()
    for library, folders in ((cutlass, given.cutlass), (mutlass, given.mutlass)):
        for folder in folders:
            library.read(folder)
        if not library.headers:
            parser.error(f"{folders[0]}: no headers; name the folder that holds cute/ or mute/")
    written = TABLE.read_text().split(MARK)[0]
    lines = rows(cutlass, mutlass, f"MooreThreads/mutlass@{given.version}", written)
    TABLE.write_text(written + MARK + "".join(line + "\n" for line in lines))


if __name__ == "__main__":
    main()
