"""An unpacked bundle on a machine with a GPU: its answers, and how to time one."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Answer:
    lesson: str
    file: Path
    due: str  # The verdict that its bandwidth deserves.

    @property
    def label(self) -> str:
        return f"{self.lesson[:2]} {'reference' if self.due == 'pass' else self.file.stem}"


@dataclass(frozen=True)
class Timing:
    answer: Answer
    status: str
    share: float | None
    milliseconds: float | None


class Course:
    def __init__(self, root: Path, lessons: Sequence[int], scratch: Path) -> None:
        self.root, self.scratch = root, scratch
        self.gpu = subprocess.check_output(
            ["nvidia-smi", "--id=0", "--query-gpu=name", "--format=csv,noheader"], text=True).strip()
        profiles = [json.loads(file.read_text()) for file in root.glob("profiles/*.json")]
        own = [profile["lessons"] for profile in profiles if profile["gpu"] == self.gpu]
        if not own:
            raise SystemExit(f"{root} has no profile of the {self.gpu}. Run `warplab calibrate`.")
        self.profile = {name: figures for name, figures in sorted(own[0].items())
                        if not lessons or int(name[:2]) in lessons}

    def references(self) -> list[Answer]:
        return [Answer(name, self.root / "solutions" / f"{name}.cu", "pass") for name in self.profile]

    def slow_mistakes(self, nearest_only: bool = False) -> list[Answer]:
        """Those that the profile counts as slow, or in each lesson the fastest of them."""
        answers = []
        for name, figures in self.profile.items():
            files = sorted(figures["slow"], key=figures["slow"].get, reverse=True)
            answers += [Answer(name, self.root / "solutions/mistakes" / name / file, "fail")
                        for file in (files[:1] if nearest_only else files)]
        return answers

    def command(self, answer: Answer) -> list[str]:
        return [str(self.root / "lib/warplab" / f"{answer.lesson}-suite"), f"--file={answer.file}",
                "--gtest_filter=Bandwidth/*"]

    def failures(self, answer: Answer, runs: int) -> int:
        """How many of so many runs in one process find it too slow."""
        printed = subprocess.run([*self.command(answer), f"--gtest_repeat={runs}"],
                                 capture_output=True, text=True).stdout
        return sum("too-slow" in run for run in printed.split("Repeating all tests"))

    def time(self, answer: Answer, under: Sequence[str] = ()) -> Timing:
        """Runs the lesson's bandwidth cases in a new process, with a new seed."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            result = Path(folder) / "result.json"
            run = subprocess.run([*under, *self.command(answer), f"--result={result}"],
                                 capture_output=True, text=True)
            if not result.exists():
                raise SystemExit(f"{answer.file}: {run.stdout}{run.stderr}")
            return timing_in(answer, json.loads(result.read_text()))

    def time_all(self, answers: Iterable[Answer]) -> Iterator[Timing]:
        """The suites prepare side by side, and take turns to sample."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            yield from pool.map(self.time, answers)

    @contextmanager
    def neighbour(self, *arguments: str) -> Iterator[None]:
        """Runs neighbour.cu meanwhile."""
        program = self.scratch / "neighbour"
        if not program.exists():
            source = Path(__file__).with_name("neighbour.cu")
            subprocess.run(["nvcc", "-O2", "-arch=native", source, "-o", program], check=True)
        with subprocess.Popen([program, *arguments], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, text=True) as process:
            if (line := process.stdout.readline()) != "started\n":
                raise SystemExit(f"the neighbour did not start: {line}")
            yield
            if process.poll() is not None:
                raise SystemExit("the neighbour stopped early")


def timing_in(answer: Answer, result: dict) -> Timing:
    check = result["checks"]["bandwidth"]
    return Timing(answer, check["status"], check.get("share"), check.get("milliseconds"))
