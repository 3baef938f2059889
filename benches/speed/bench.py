"""Running and timing the commands of a comparison."""

import json
import shlex
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

Command = Sequence[str | Path]


class CommandFailed(Exception):
    pass


@dataclass(frozen=True)
class Bench:
    hackwood: Path
    stressed: Callable[[], Path]
    """Installs the peer when it is first needed."""
    folder: Path
    rounds: int

    @property
    def output(self) -> Path:
        """Holds what the last command printed."""
        return self.folder / "stdout"

    def seconds(self, command: Command, exit_code: int = 0) -> float:
        """The wall time of a whole command, whose output goes to a file."""
        with self.output.open("wb") as output:
            started = time.perf_counter()
            ended = subprocess.run(
                command, stdout=output, stderr=subprocess.PIPE, cwd=self.folder, check=False
            )
            seconds = time.perf_counter() - started
        if ended.returncode != exit_code:
            raise CommandFailed(
                f"{shlex.join(map(str, command))} exited with {ended.returncode}, not {exit_code}\n"
                + ended.stderr.decode(errors="replace")
            )
        return seconds

    def timer(self, command: Command) -> Callable[[], float]:
        return lambda: self.seconds(command)

    def peak_mib(self, command: Command) -> float:
        # A child of this interpreter would start from the interpreter's own peak; GNU time is tiny.
        report = self.folder / "peak"
        self.seconds(["time", "--format=%M", "--output", report, *command])
        return int(report.read_text()) / 1024

    def saved(self, command: Command, name: str) -> Path:
        """A file of that name with the command's output."""
        self.seconds(command)
        return self.output.replace(self.folder / name)

    def printed(self, key: str) -> object:
        """A field of the JSON object that the last command printed."""
        return json.loads(self.output.read_bytes())[key]

    def compiled(self, source: Path, *flags: str) -> Path:
        binary = self.folder / (source.stem + "".join(flags))
        if not binary.exists():
            self.seconds(["g++", "-O2", *flags, source, "-o", binary])
        return binary

    def side_by_side(
        self, first: Callable[[], float], second: Callable[[], float]
    ) -> tuple[float, float]:
        """The medians of alternating rounds, after one round that only warms the caches."""
        _, *rounds = [(first(), second()) for _ in range(1 + self.rounds)]
        return median(pair[0] for pair in rounds), median(pair[1] for pair in rounds)
