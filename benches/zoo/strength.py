#!/usr/bin/env python3
"""Measures how many of the zoo's bugs the tests of `verify --mutants --strengthen` stop.

Each package starts with a right solution, a validator and three random tests. It has no spec, no
statement and no wrong submission. A test scores only if this script finds it legal and sees the bug
fail on it.
"""

import argparse
import importlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from judge import MEMORY_LIMIT_MIB, REFERENCE_SECONDS, TIME_LIMIT_SECONDS, Program
from legality import Lines
from model import Naive, Problem
from run import PROBLEMS, build

SETTINGS = f"""problem_format_version: 2025-09
name: Zoo
limits:
  time_limit: {TIME_LIMIT_SECONDS}
  memory: {MEMORY_LIMIT_MIB}
"""
# It is as fast as a compiled validator, and its text shows no bound.
VALIDATOR = """#!/bin/sh
here=$(dirname "$0")
"$here/tools/hackwood" validate --spec "$here/tools/format" && exit 42
exit 43
"""


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def make_package(
    root: Path, folder: Path, problem: Problem, right: Program, options: argparse.Namespace
) -> None:
    write(root / "problem.yaml", SETTINGS)
    write(root / "submissions/accepted/right.cpp", right.source.read_text())
    validator = root / "input_validators/legal"
    write(validator / "run", VALIDATOR)
    (validator / "run").chmod(0o755)
    write(validator / "tools/format", (folder / "input.spec").read_text())
    shutil.copy(options.hackwood, validator / "tools/hackwood")
    random = Random(1)
    for index in range(3):
        text = problem.naive(Naive(random, large=index < options.large))
        write(root / f"data/secret/{index}.in", text)
        answer = "\n".join(right.run(text, REFERENCE_SECONDS)[1])
        write(root / f"data/secret/{index}.ans", answer + "\n")


def is_stopped(problem: Problem, solution: Program, tests: list[Path]) -> bool:
    for test in tests:
        verdict, tokens = solution.run(test.read_text(), TIME_LIMIT_SECONDS)
        if verdict != "AC" or tokens != test.with_suffix(".ans").read_text().split():
            lines = Lines(test.read_bytes().decode())
            problem.check(lines)
            lines.finish()
            return True
    return False


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hackwood", type=lambda name: Path(shutil.which(name) or name).resolve())
    parser.add_argument("--only", default="", metavar="TEXT", help="a part of a problem's name")
    parser.add_argument(
        "--large", type=int, default=1, help="how many of the three tests are large"
    )
    parser.add_argument("--budget", type=int, default=60, metavar="SECONDS")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    stopped: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for folder in sorted(spec.parent for spec in PROBLEMS.glob(f"*{options.only}*/input.spec")):
        problem: Problem = importlib.import_module(f"problems.{folder.name}").PROBLEM
        with tempfile.TemporaryDirectory() as scratch:
            root, right = Path(scratch, "package"), build(folder, None, Path(scratch, "right"))
            make_package(root, folder, problem, right, options)
            command = [options.hackwood, "verify", root, "--mutants", "--strengthen", "--json"]
            command += ["--budget", f"{options.budget}s"]
            started = time.monotonic()
            ended = subprocess.run(command, cwd=scratch, capture_output=True, check=False)
            seconds = time.monotonic() - started
            if ended.returncode != 0:
                print(json.loads(ended.stdout)["problems"][0]["findings"], file=sys.stderr)
            tests = sorted(root.glob("data/secret/*.in"), key=lambda test: test.stat().st_size)
            missed = []
            for bug in problem.bugs:
                tried[bug.part] += 1
                if is_stopped(problem, build(folder, bug, Path(scratch, "bug")), tests):
                    stopped[bug.part] += 1
                else:
                    missed.append(bug.name)
        print(
            f"{folder.name:16}{seconds:6.1f} s {len(tests):3} tests  missed: {missed}", flush=True
        )
    for part, count in tried.items():
        print(f"{part}: {stopped[part]} of {count} stopped")


if __name__ == "__main__":
    main()
