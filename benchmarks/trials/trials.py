"""Each trial prints its figures, and says whether they meet their goal."""

import csv
import json
import os
import shutil
import statistics
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

from course import Answer, Course, Timing, timing_in

MOST_VARIATION = 0.02
MOST_VARIATION_OF_LOOK_BACK = 0.03
MOST_DISAGREEMENT = 0.03
LOADS = ("copies", "bursts", "arithmetic")
HARNESS_KERNELS = "poison|cool_cache|find_changed|find_different|find_far|find_pauses|linger"


def print_verdict(timing: Timing) -> None:
    share = "" if timing.share is None else f"{timing.share:.3f}"
    print(f"  {timing.answer.label:28}{timing.status:12}{share}")


def repeats(course: Course, runs: int) -> bool:
    """On an idle GPU, a reference always passes, and its share hardly varies."""
    references = course.references()
    timings = course.time_all(answer for answer in references for _ in range(runs))
    met = True
    for answer in references:
        own = list(islice(timings, runs))
        shares = [it.share for it in own if it.share is not None] or [float("nan")]
        variation = (max(shares) - min(shares)) / statistics.median(shares)
        passes = sum(it.status == "pass" for it in own)
        print(f"  {answer.label:28}{min(shares):.3f} to {max(shares):.3f} {variation:6.1%}, "
              f"passes {passes} of {runs}")
        most = MOST_VARIATION_OF_LOOK_BACK if answer.lesson.startswith("12") else MOST_VARIATION
        met &= passes == runs and variation < most
    return met


def mistakes(course: Course, runs: int) -> bool:
    """On an idle GPU, a mistake that the profile counts as slow always fails."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = {pool.submit(course.failures, answer, runs): answer for answer in course.slow_mistakes()}
        for job in as_completed(jobs):
            print(f"  {jobs[job].label:28}fails {job.result()} of {runs}")
    return all(job.result() == runs for job in jobs)


def load(course: Course, _runs: int) -> bool:
    """While another process uses the GPU, a verdict is right or `unmeasured`."""
    met = True
    for kind in LOADS:
        print(f" beside {kind}")
        with course.neighbour(kind):
            for timing in course.time_all(course.references() + course.slow_mistakes(True)):
                print_verdict(timing)
                met &= timing.status in (timing.answer.due, "unmeasured")
    return met


def profiled_milliseconds(course: Course, answer: Answer) -> float:
    """The medians of Nsight Compute's durations for the answer's kernels, added up."""
    log = course.scratch / f"{answer.lesson}.csv"
    course.time(answer, under=[
        "ncu", "--clock-control=none", "--cache-control=none", "--target-processes=application-only",
        "--metrics=gpu__time_duration.sum", f"--kernel-name=regex:^(?!{HARNESS_KERNELS})",
        "--launch-skip=4", "--launch-count=12", "--csv", "--print-units=base", f"--log-file={log}"])
    durations = defaultdict(list)
    for row in csv.DictReader(line for line in log.read_text().splitlines() if line[:1] == '"'):
        durations[row["Kernel Name"]].append(float(row["Metric Value"].replace(",", "")) / 1e6)
    if not durations:
        raise SystemExit(f"ncu timed nothing of {answer.file}: {log.read_text()}")
    return sum(map(statistics.median, durations.values()))


def profiler(course: Course, _runs: int) -> bool:
    """The time of a call is that of its kernels in Nsight Compute."""
    met = True
    for timing in list(course.time_all(course.references())):
        theirs = profiled_milliseconds(course, timing.answer)
        excess = timing.milliseconds / theirs - 1
        print(f"  {timing.answer.label:28}{1e3 * timing.milliseconds:7.1f} us, and in ncu "
              f"{1e3 * theirs:7.1f} us {excess:+6.1%}")
        met &= abs(excess) <= MOST_DISAGREEMENT
    return met


def memory(course: Course, _runs: int) -> bool:
    """With no profile and 2 GB free, `check` calibrates, and its verdicts are right."""
    bare = course.scratch / "course with no profiles"
    for part in ("lessons", "exercises", "solutions"):
        shutil.copytree(course.root / part, bare / part)

    def check(answer: Answer) -> Timing:
        run = subprocess.run([course.root / "warplab", "check", answer.lesson, "--file", answer.file,
                              "--device=gpu", "--json"], stdout=subprocess.PIPE,
                             env=os.environ | {"WARPLAB_COURSE": str(bare)})
        return timing_in(answer, json.loads(run.stdout)["lessons"][0])

    with course.neighbour("leave", "2048"), ThreadPoolExecutor(os.cpu_count()) as pool:
        timings = list(pool.map(check, course.references()))
        timings += pool.map(check, course.slow_mistakes(True))
    for timing in timings:
        print_verdict(timing)
    calibrated = json.loads(next(bare.glob(".warplab/profiles/*.json")).read_text())["lessons"]
    print("  thresholds:", {name[:2]: figures["threshold"] for name, figures in calibrated.items()})
    return calibrated.keys() == course.profile.keys() and all(
        timing.status == timing.answer.due for timing in timings)
