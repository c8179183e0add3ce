"""Runs one fault case: run_case.py MUSAPORT FOLDER

A case is a folder with the input in in/, and a case.json. All keys but "why" are optional:
  why       what is right, in a sentence
  args      options for translate and check
  works     a shell command that must succeed in the port's folder. It has $MUSAPORT, $IN, $CASE,
            and $MUSA_PATH (the NVIDIA stand-in)
  finding   places, {"file", "line"}, that need a warning or an error. Without "line", any line
            does. A note will do where the line was rewritten and the note is not mapped-api.
  either    true where "works" or "finding" is enough; otherwise all that is given must hold
  no_error  true where an error finding would be false
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def run(argv, **options):
    return subprocess.run(argv, capture_output=True, text=True, errors="replace", **options)


def was_rewritten(source, port, file, line):
    text = (source / file).read_text(errors="replace").splitlines()[line - 1].strip()
    ported = [path for path in (port / file, port / file.replace(".cu", ".mu")) if path.exists()]
    return bool(ported) and text not in ported[0].read_text(errors="replace")


def is_reported(place, findings, source, port):
    return any(
        finding["severity"] != "note"
        or (
            "line" in place
            and finding["id"] != "mapped-api"
            and was_rewritten(source, port, place["file"], place["line"])
        )
        for finding in findings
        if finding["file"] == place["file"]
        and finding["line"] == place.get("line", finding["line"])
    )


def failure(musaport, folder, case, scratch):
    """Why the case fails, or None."""
    args = case.get("args", [])
    source, port = scratch / "in", scratch / "out"
    shutil.copytree(folder / "in", source, symlinks=True)
    done = run([musaport, "translate", ".", "-o", port, *args], cwd=source)
    if done.returncode:
        return f"translate exited {done.returncode}: {done.stderr}"
    report = run([musaport, "check", ".", "--format", "json", *args], cwd=source)
    findings = json.loads(report.stdout)["findings"]
    if case.get("no_error") and (errors := [f for f in findings if f["severity"] == "error"]):
        return "false error: " + errors[0]["message"]
    results = []
    if "finding" in case:
        silent = [p for p in case["finding"] if not is_reported(p, findings, source, port)]
        results.append(f"no finding at {silent[0]}" if silent else None)
    if "works" in case:
        names = {
            "MUSAPORT": musaport,
            "MUSA_PATH": run([musaport, "toolkit"]).stdout.strip(),
            "IN": str(source),
            "CASE": str(folder),
        }
        done = run(["bash", "-e", "-c", case["works"]], cwd=port, env=os.environ | names)
        results.append(f"does not work: {done.stdout}{done.stderr}" if done.returncode else None)
    if case.get("either") and None in results:
        return None
    return "\n".join(filter(None, results)) or None


def main():
    musaport, folder = (Path(argument).resolve() for argument in sys.argv[1:])
    case = json.loads((folder / "case.json").read_text())
    with tempfile.TemporaryDirectory() as scratch:
        why = failure(str(musaport), folder, case, Path(scratch))
    if why:
        sys.exit(f"{case['why']}\n{why}")


if __name__ == "__main__":
    main()
