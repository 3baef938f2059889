"""Each row of the table, and what it compares."""

import os
import shutil
import time
import venv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import Bench, Command, CommandFailed

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(__file__).resolve().parent / "programs"
GENERATOR = PROGRAMS / "tree.cpp"
SOLUTION, BRUTE = PROGRAMS / "diameter.cpp", PROGRAMS / "diameter_brute.cpp"
VALIDATOR = PROGRAMS / "tree_validator.cpp"
EDITING_SECONDS = 10
TREE_TAC_TOE = ROOT / "data/tree-tac-toe/submissions/accepted/counts_degrees.cpp"
TREE = ["--spec", "n: 1..1e7; tree(n)"]


@dataclass(frozen=True)
class Line:
    """hackwood's figure, and the baseline's."""

    work: str
    unit: str
    figures: tuple[float, float]
    baseline: str

    @property
    def ratio(self) -> float:
        return self.figures[0] / self.figures[1]


def stress_rates(
    bench: Bench, ours: Command, counted: str, theirs: tuple[Path, Path, Path], their_runs: int
) -> tuple[float, float]:
    """What each tool gets through in a second, start-up included. Neither may find a failure."""

    def hackwood() -> float:
        seconds = bench.seconds([bench.hackwood, "stress", *ours, "--budget", "600s", "--json"])
        return float(str(bench.printed(counted))) / seconds

    solution, generator, brute = theirs
    peer: Command = [bench.stressed(), solution, "-s", generator, "-c", brute]

    def stressed() -> float:
        failure = bench.folder / "stressed-failure"
        options: Command = ["-n", str(their_runs), "--no-progress", "--save-failing-to", failure]
        seconds = bench.seconds([*peer, *options])
        if failure.exists():
            raise CommandFailed(f"stressed stopped early, on:\n{failure.read_text()}")
        return their_runs / seconds

    return bench.side_by_side(hackwood, stressed)


def cpp_rates(bench: Bench, inputs: Command) -> tuple[float, float]:
    ours: Command = [SOLUTION, "--ref", BRUTE, *inputs, "--runs", "100000"]
    theirs = bench.compiled(SOLUTION), bench.compiled(GENERATOR), bench.compiled(BRUTE)
    return stress_rates(bench, ours, "runs", theirs, 1000)


def cpp(bench: Bench) -> Iterator[Line]:
    rates = cpp_rates(bench, ["--gen", GENERATOR])
    yield Line("C++ solution, brute force, generator", "runs/s", rates, "stressed")


def spec(bench: Bench) -> Iterator[Line]:
    rates = cpp_rates(bench, [*TREE, "--set", "n=8"])
    yield Line("the same with `--spec`", "runs/s", rates, "stressed")


def validator(bench: Bench) -> Iterator[Line]:
    rates = cpp_rates(bench, [*TREE, "--set", "n=8", "--validator", VALIDATOR])
    yield Line("the same with `--spec` and a validator", "runs/s", rates, "stressed")


def java(bench: Bench) -> Iterator[Line]:
    source, script = PROGRAMS / "Diameter.java", bench.folder / "Diameter"
    bench.seconds(["javac", "-d", bench.folder, source])
    script.write_text(f"#!/bin/sh\nexec java -cp '{bench.folder}' Diameter\n")
    script.chmod(0o755)
    ours: Command = [source, "--ref", BRUTE, "--gen", GENERATOR, "--runs", "15000"]
    theirs = script, bench.compiled(GENERATOR), bench.compiled(BRUTE)
    rates = stress_rates(bench, ours, "runs", theirs, 100)
    yield Line("Java solution, C++ brute force", "runs/s", rates, "stressed")


def python(bench: Bench) -> Iterator[Line]:
    # A bare interpreter: a version manager's wrapper, or installed packages, would slow the peer.
    bare = bench.folder / "python"
    venv.create(bare, symlinks=True)
    os.environ["PATH"] = f"{bare / 'bin'}{os.pathsep}{os.environ['PATH']}"
    shebang = f"#!{bare / 'bin/python3'}\n"

    def executable(script: Path) -> Path:
        copy = bench.folder / script.name
        copy.write_text(shebang + script.read_text())
        copy.chmod(0o755)
        return copy

    solution, brute = SOLUTION.with_suffix(".py"), BRUTE.with_suffix(".py")
    ours: Command = [solution, "--ref", brute, "--gen", GENERATOR, "--runs", "20000"]
    theirs = executable(solution), bench.compiled(GENERATOR), executable(brute)
    rates = stress_rates(bench, ours, "runs", theirs, 200)
    yield Line("Python solution and brute force", "runs/s", rates, "stressed")


def packed(bench: Bench) -> Iterator[Line]:
    ours: Command = [TREE_TAC_TOE, "-p", "tree-tac-toe", "--max-size", "8", "--runs", "300"]
    # The solution is its own reference for the peer, since no brute force would be faster.
    solution = bench.compiled(TREE_TAC_TOE)
    theirs = solution, bench.compiled(GENERATOR, "-DTREE_TAC_TOE"), solution
    rates = stress_rates(bench, ours, "cases", theirs, 1000)
    yield Line("small tree-tac-toe cases, packed", "cases/s", rates, "stressed")


def edit(bench: Bench) -> Iterator[Line]:
    edited = bench.folder / "edited.cpp"
    cache = Path(os.environ["HACKWOOD_CACHE"])
    shutil.rmtree(cache, ignore_errors=True)

    def first_failure() -> float:
        # A mistake that no cache has seen before.
        edited.write_text(SOLUTION.read_text().replace(".first", f".first + {time.time_ns()}"))
        stress: Command = [bench.hackwood, "stress", edited, "--ref", BRUTE, *TREE, "--json"]
        seconds = bench.seconds(stress, exit_code=1)
        if (verdict := bench.printed("verdict")) != "WA":
            raise CommandFailed(f"the edited solution got {verdict}, not WA")
        return seconds

    # The very first run, and the time in which a person reads its report and edits.
    first_failure()
    time.sleep(EDITING_SECONDS)
    times = bench.side_by_side(first_failure, bench.timer(["g++", "-O2", edited, "-o", "edited"]))
    yield Line("first failure after an edit", "s", times, "`g++ -O2`")


def generating(bench: Bench, problem: Command, n: int, shape: str = "random") -> Command:
    one_test = ["--set", "t=1"] if "tree-tac-toe" in problem else []
    size = [*one_test, "--set", f"n={n}"]
    return [bench.hackwood, "gen", *problem, *size, "--shape", shape, "--seed", "1"]


def gen(bench: Bench) -> Iterator[Line]:
    ours = generating(bench, TREE, 10**6)
    theirs: Command = [bench.compiled(GENERATOR), "1", str(10**6)]
    times = bench.side_by_side(bench.timer(ours), bench.timer(theirs))
    yield Line("`gen`, 10^6 vertices", "s", times, "C++ `printf`")
    peaks = bench.peak_mib(ours), bench.peak_mib(theirs)
    yield Line("`gen`, 10^6 vertices", "MiB", peaks, "C++ `printf`")


def solve(bench: Bench) -> Iterator[Line]:
    problem = ["-p", "tree-tac-toe"]
    for shape in "random", "gadget":
        tree = bench.saved(generating(bench, problem, 500_000, shape), "tree.in")
        # Both read standard input, through the same shell.
        feed: Command = ["sh", "-c", 'exec "$@" < "$0"', tree]
        ours: Command = [*feed, bench.hackwood, "solve", *problem]
        theirs: Command = [*feed, bench.compiled(TREE_TAC_TOE)]
        bench.seconds(["cmp", bench.saved(ours, "ours.out"), bench.saved(theirs, "theirs.out")])
        times = bench.side_by_side(bench.timer(ours), bench.timer(theirs))
        yield Line(f"`solve` tree-tac-toe, {shape}, n = 500,000", "s", times, "C++ `scanf`")


def diff(bench: Bench) -> Iterator[Line]:
    # About 15.5 bytes an edge, so 50 MB.
    lines = bench.saved([bench.compiled(GENERATOR), "1", "3270000"], "expected.out")
    same = bench.saved(["cat", lines], "same.out")
    spaced = bench.saved(["sed", "s/$/ /", lines], "spaced.out")
    for what, actual in ("equal bytes", same), ("trailing spaces", spaced):
        ours = bench.timer([bench.hackwood, "diff", lines, actual])
        times = bench.side_by_side(ours, bench.timer(["cmp", lines, same]))
        yield Line(f"`diff`, 50 MB, {what}", "s", times, "`cmp` of equal bytes")


def scale(bench: Bench) -> Iterator[Line]:
    def growth(work: str, large: Command, small: Command) -> Iterator[Line]:
        times = bench.side_by_side(bench.timer(large), bench.timer(small))
        yield Line(f"{work}, 10^7 vertices", "s", times, "10^6")
        peaks = bench.peak_mib(large), bench.peak_mib(small)
        yield Line(f"{work}, 10^7 vertices", "MiB", peaks, "10^6")

    def reading(action: str, problem: Command) -> Iterator[Command]:
        for n in 10**7, 10**6:
            tree = bench.saved(generating(bench, problem, n), f"{n}.in")
            yield [bench.hackwood, action, *problem, tree]

    yield from growth("`gen`", generating(bench, TREE, 10**7), generating(bench, TREE, 10**6))
    yield from growth("`validate`", *reading("validate", TREE))
    for game in "moon", "combat", "tree-tac-toe":
        yield from growth(f"`solve` {game}", *reading("solve", ["-p", game]))


ROWS: dict[str, Callable[[Bench], Iterator[Line]]] = {
    row.__name__: row
    for row in (cpp, spec, validator, python, java, packed, edit, gen, solve, diff, scale)
}
