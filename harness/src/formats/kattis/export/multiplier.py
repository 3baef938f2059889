#!/usr/bin/env python3
"""Runs the output validator in original/, and turns its score multiplier into a score.

hackwood wrote this, as problemtools reads only score.txt. The last flag gives the test's points.
"""

import subprocess
import sys
from pathlib import Path

FLAG = "test_points="


def main() -> int:
    arguments = sys.argv[1:]
    points = arguments.pop()[len(FLAG) :] if arguments[-1].startswith(FLAG) else None
    original = Path(__file__).resolve().parent / "original"
    scripts = sorted(original.glob("__main__.py")) or sorted(original.glob("*.py"))
    program = [original / "run"] if (original / "run").exists() else [sys.executable, *scripts[:1]]
    code = subprocess.call([*program, *arguments])
    multiplier = Path(arguments[2], "score_multiplier.txt")
    if points is not None and multiplier.exists():
        score = float(multiplier.read_text()) * float(points)
        multiplier.unlink()
        Path(arguments[2], "score.txt").write_text(f"{score!r}\n")
    return code


sys.exit(main())
