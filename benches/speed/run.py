#!/usr/bin/env python3
"""Measures hackwood beside its baselines, and prints a Markdown table of ratios.

Needs cargo, g++, Java and GNU time, and an otherwise idle machine. Exits with 2 if a command fails.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from bench import Bench, CommandFailed
from rows import ROOT, ROWS, Line

STRESSED_VERSION = "1.1.2"
TARGET = ROOT / "target"


def build_hackwood() -> Path:
    build = ["cargo", "build", "--release", "--locked", "--target-dir", str(TARGET)]
    subprocess.run(build, cwd=ROOT, check=True)
    return TARGET / "release/hackwood"


@cache
def install_stressed() -> Path:
    root = TARGET / "peers"
    install = ["cargo", "install", "stressed", "--version", STRESSED_VERSION, "--root", str(root)]
    subprocess.run(install, check=True)
    return root / "bin/stressed"


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    compiler = subprocess.check_output(["g++", "-dumpfullversion"], text=True).strip()
    python = subprocess.check_output(["python3", "--version"], text=True).strip()
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{gib:.0f} GiB, Linux {platform.release()}, g++ {compiler}, {python}"
    )


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table_row(line: Line) -> str:
    ours, theirs = (f"{number(figure)} {line.unit}" for figure in line.figures)
    return f"| {line.work} | {ours} | {line.baseline}: {theirs} | {number(line.ratio)} |"


def measure(options: argparse.Namespace, folder: Path) -> None:
    """Prints the table as it grows."""
    hackwood = options.hackwood.resolve() if options.hackwood else build_hackwood()
    stressed = options.stressed.resolve if options.stressed else install_stressed
    # The user's own cache and settings are neither used nor changed.
    os.environ["HACKWOOD_CACHE"] = str(folder / "cache")
    os.environ["XDG_CONFIG_HOME"] = str(folder / "config")
    os.environ.pop("HACKWOOD_CONFIG", None)
    bench = Bench(hackwood, stressed, folder, options.rounds)
    print(f"{hardware()}. Medians of {options.rounds} alternating rounds.\n")
    print("| work | hackwood | baseline | ratio |")
    print("| --- | --- | --- | --- |")
    for name in options.only or ROWS:
        for line in ROWS[name](bench):
            print(table_row(line), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hackwood", type=Path, metavar="PATH", help="instead of a release build")
    parser.add_argument("--stressed", type=Path, metavar="PATH", help="instead of installing it")
    parser.add_argument("--only", action="append", choices=ROWS, help="one row; may be repeated")
    parser.add_argument("--rounds", type=int, default=5, help="timed rounds for each figure")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        with tempfile.TemporaryDirectory() as folder:
            measure(options, Path(folder))
            return 0
    except (CommandFailed, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
