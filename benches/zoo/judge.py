"""Builds and judges the zoo's programs without hackwood, so that its claims can be checked."""

import resource
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from model import Verdict

TIME_LIMIT_SECONDS = 1
MEMORY_LIMIT_MIB = 256
REFERENCE_SECONDS = 10


@dataclass(frozen=True)
class Program:
    source: Path
    command: list[str]

    @staticmethod
    def build(source: Path) -> "Program":
        if source.suffix == ".py":
            return Program(source, [sys.executable, str(source)])
        binary = source.with_suffix("")
        subprocess.run(["g++", "-O2", "-std=c++17", "-w", source, "-o", binary], check=True)
        return Program(source, [str(binary)])

    def run(self, text: str, seconds: int) -> tuple[Verdict, list[str]]:
        """The way it failed, or AC if it ended well; and its tokens."""

        def set_limits() -> None:
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            for kind in resource.RLIMIT_DATA, resource.RLIMIT_STACK:
                resource.setrlimit(kind, (MEMORY_LIMIT_MIB << 20,) * 2)

        ended = subprocess.run(
            self.command,
            input=text,
            text=True,
            capture_output=True,
            preexec_fn=set_limits,
            check=False,
        )
        if ended.returncode == 0:
            return "AC", ended.stdout.split()
        if ended.returncode == -signal.SIGXCPU:
            return "TLE", []
        return "MLE" if "bad_alloc" in ended.stderr or "MemoryError" in ended.stderr else "RE", []

    def judge(self, right: "Program", text: str, seconds: int = TIME_LIMIT_SECONDS) -> Verdict:
        verdict, expected = right.run(text, REFERENCE_SECONDS)
        if verdict != "AC":
            raise RuntimeError(f"{right.source} is not right: it got {verdict}")
        verdict, actual = self.run(text, seconds)
        return "WA" if verdict == "AC" and actual != expected else verdict
