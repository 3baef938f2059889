#!/usr/bin/env python3
"""Measures the power of `hackwood hack` on bugs that survive naive random testing.

A hack scores only if this script finds the input legal and sees the solution fail on it.
Exit 0 means that every line came out as hoped.
"""

import argparse
import importlib
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import get_args

from judge import MEMORY_LIMIT_MIB, TIME_LIMIT_SECONDS, Program
from legality import IllegalInput, Lines
from model import Bug, Naive, Part, Problem, Verdict

PROBLEMS = Path(__file__).resolve().parent / "problems"
NAIVE_SMALL, NAIVE_LARGE = 300, 3
# What hackwood may spend beside its budget, on compiling, confirming and shrinking.
GRACE_SECONDS = 180

# Whether a trial came out as hoped, and how.
Result = tuple[bool, str]


@dataclass(frozen=True)
class Entry:
    """A solution to try, with its problem."""

    problem: Problem
    spec: Path
    right: Program
    solution: Program

    def verdict(self, text: str, seconds: int = TIME_LIMIT_SECONDS) -> Verdict:
        lines = Lines(text)
        self.problem.check(lines)
        lines.finish()
        return self.solution.judge(self.right, text, seconds)


def build(folder: Path, bug: Bug | None, target: Path) -> Program:
    """The problem's solution with that bug, as a source that stands alone, named like `target`."""
    if bug and (script := folder / f"{bug.name}.py").exists():
        return Program.build(Path(shutil.copy(script, target.with_suffix(".py"))))
    source = target.with_suffix(".cpp")
    lines = (folder / "solution.cpp").read_text().splitlines(keepends=True)
    source.write_text("".join(with_switch(lines, bug.name.upper() if bug else "")))
    return Program.build(source)


def with_switch(lines: list[str], name: str) -> Iterator[str]:
    """The code that `#ifdef NAME` selects. The search reads the source, so the rest must go."""
    # For each open `#if`: whether this branch is selected, and whether an earlier one was.
    branches: list[tuple[bool, bool]] = []
    for line in lines:
        directive, *words = re.findall(r"#?\w+", line) or [""]
        holds = (name in words) != (directive == "#ifndef" or "!" in line)
        if directive in ("#if", "#ifdef", "#ifndef"):
            branches.append((holds, False))
        elif directive in ("#elif", "#else"):
            is_taken = any(branches.pop())
            branches.append((not is_taken and (holds or directive == "#else"), is_taken))
        elif directive == "#endif":
            branches.pop()
        elif all(is_selected for is_selected, _ in branches):
            yield line


def entries(options: argparse.Namespace) -> Iterator[tuple[str, Entry, Bug | None]]:
    for spec in sorted(PROBLEMS.glob("*/input.spec")):
        folder = spec.parent
        problem: Problem = importlib.import_module(f"problems.{folder.name}").PROBLEM
        bugs: list[Bug | None] = [bug for bug in problem.bugs if options.part in (None, bug.part)]
        if options.right:
            bugs = [None] * bool(bugs)
        named = {f"{folder.name}/{bug.name if bug else 'right'}": bug for bug in bugs}
        chosen = [name for name in named if options.only in name]
        if not chosen:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            right = build(folder, None, Path(scratch, "reference"))
            for name in chosen:
                solution = build(folder, named[name], Path(scratch, "solution"))
                yield name, Entry(problem, spec, right, solution), named[name]


def try_witness(entry: Entry, bug: Bug) -> Result:
    text = bug.witness()
    # Twice the limit, so that a TLE holds on a faster machine too.
    verdict = entry.verdict(text, 2 * TIME_LIMIT_SECONDS)
    if verdict != bug.verdict:
        return False, f"{verdict} INSTEAD OF {bug.verdict}"
    if entry.right.run(text, TIME_LIMIT_SECONDS)[0] != "AC":
        return False, "THE RIGHT SOLUTION IS TOO SLOW"
    return True, f"{verdict}, {len(text.split())} tokens"


def try_naive(entry: Entry, seed: int) -> Result:
    random = Random(seed)
    for index in range(NAIVE_SMALL + NAIVE_LARGE):
        verdict = entry.verdict(entry.problem.naive(Naive(random, large=index >= NAIVE_SMALL)))
        if verdict != "AC":
            return False, f"{verdict} ON INPUT {index + 1}"
    return True, "survives"


def try_hack(entry: Entry, bug: Bug | None, options: argparse.Namespace) -> Result:
    found = entry.solution.source.with_name("hack.in")
    found.unlink(missing_ok=True)
    command = [options.hackwood, "hack", entry.solution.source, "--out", found]
    command += ["--spec", entry.spec, "--ref", entry.right.source, "--seed", str(options.seed)]
    command += ["--time-limit", f"{TIME_LIMIT_SECONDS}s", "--budget", f"{options.budget}s"]
    command += ["--memory-limit", f"{MEMORY_LIMIT_MIB}M"]
    ended = subprocess.run(
        command,
        cwd=found.parent,
        capture_output=True,
        text=True,
        timeout=options.budget + GRACE_SECONDS,
        check=False,
    )
    if ended.returncode == 1:
        return (False, "MISSED") if bug else (True, "not hacked")
    if ended.returncode != 0 or not found.exists():
        return False, f"NO INPUT, EXIT {ended.returncode}: {ended.stderr.strip()}"
    # Bytes, so that Python does not mend a line ending.
    text = found.read_bytes().decode()
    verdict = entry.verdict(text)
    if verdict == "AC":
        return False, "FALSE HACK: the solution passes it"
    return bug is not None, f"{verdict}, {len(text.split())} tokens"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_mutually_exclusive_group(required=True)
    modes.add_argument("hackwood", nargs="?", help="the binary to score")
    modes.add_argument("--witnesses", action="store_true", help="prove each bug breakable")
    modes.add_argument("--naive", action="store_true", help="show that each survives random tests")
    parser.add_argument("--right", action="store_true", help="hack the right solutions instead")
    parser.add_argument("--only", default="", metavar="TEXT", help="a part of PROBLEM/BUG")
    parser.add_argument("--part", choices=get_args(Part), help="only these bugs")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--budget", type=int, default=20, metavar="SECONDS", help="for each bug")
    options = parser.parse_args()
    if options.hackwood is not None:
        if not (binary := shutil.which(options.hackwood)):
            parser.error(f"{options.hackwood} is not an executable")
        options.hackwood = Path(binary).resolve()
    elif options.right:
        parser.error("--right needs the hackwood binary")
    return options


def main() -> int:
    options = parse_options()
    outcomes = []
    for name, entry, bug in entries(options):
        started = time.monotonic()
        try:
            if options.witnesses and bug:
                good, detail = try_witness(entry, bug)
            elif options.naive:
                good, detail = try_naive(entry, options.seed)
            else:
                good, detail = try_hack(entry, bug, options)
        except IllegalInput as cause:
            good, detail = False, f"ILLEGAL INPUT: {cause}"
        except subprocess.TimeoutExpired as late:
            good, detail = False, f"STILL RUNNING after {late.timeout} s"
        outcomes.append(good)
        print(f"{name:44}{time.monotonic() - started:6.1f} s  {detail}", flush=True)
    if not outcomes:
        sys.exit(f"no PROBLEM/BUG contains {options.only!r}")
    hoped = "survive" if options.naive else "left standing" if options.right else "broken"
    print(f"{sum(outcomes)} of {len(outcomes)} {hoped}")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
