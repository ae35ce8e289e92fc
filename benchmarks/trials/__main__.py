"""Puts the bandwidth verdicts on trial. It needs Python 3.11, nvcc, ncu and an idle GPU."""

import argparse
import sys
import tempfile
from pathlib import Path

from course import Course
from trials import load, memory, mistakes, profiler, repeats


def main() -> int:
    trials = {trial.__name__: trial for trial in (repeats, mistakes, load, profiler, memory)}
    parser = argparse.ArgumentParser(prog="python3 benchmarks/trials", description=__doc__)
    parser.add_argument("bundle", type=Path, help="an unpacked bundle, with a profile of this GPU")
    parser.add_argument("--only", nargs="+", choices=trials, default=list(trials))
    parser.add_argument("--lessons", nargs="+", type=int, default=[])
    parser.add_argument("--runs", type=int, default=20, help="of each answer, in `repeats` and `mistakes`")
    job = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)

    missed = []
    with tempfile.TemporaryDirectory() as scratch:
        course = Course(job.bundle.resolve(), job.lessons, Path(scratch))
        for name in job.only:
            print(f"{name}, on the {course.gpu}: {trials[name].__doc__}")
            if not trials[name](course, job.runs):
                missed.append(name)
    print(f"Goals missed: {', '.join(missed)}" if missed else "All goals are met.")
    return 1 if missed else 0


sys.exit(main())
