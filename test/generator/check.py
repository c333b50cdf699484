#!/usr/bin/env python3
"""Builds random loop nests with accc, and compares what they print with the sequential build.

Each nest depends only on its seed: `--first SEED --count 1 --keep FOLDER` leaves a failing one to look at.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import nests

HERE = Path(__file__).resolve().parent
NESTS_PER_FILE = 40
BACKWARD_GANGS = [f"-I{HERE.parent.parent / 'runtime/include'}", str(HERE / "backward_gangs.c"),
                  "-Wl,--wrap=accc_launch"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accc", default="accc", help="the compiler under test")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=2000, help="the number of nests")
    parser.add_argument("--targets", nargs="+", default=["multicore", "multicore:separate", "opencl"])
    parser.add_argument("--level", default="1", help="accc's -O level")
    parser.add_argument("--threads", action="store_true", help="use the thread pool instead of running gangs backward")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the programs")
    return parser.parse_args()


def execute(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False,
                          env=os.environ | {"ACCC_VERIFY": "1"})


def output_of(command: list[str]) -> str:
    result = execute(command)
    if result.returncode:
        sys.exit(f"{' '.join(command)} ended with status {result.returncode}:\n{result.stderr}")
    return result.stdout


def count_verdicts(messages: list[dict[str, str]], tally: Counter[str]) -> None:
    words = {"yes": "parallel", "no": "sequential", "tested": "tested at run time"}
    tally.update(f"loops {words[message['parallel']]}" for message in messages if "parallel" in message)


def check_target(options: argparse.Namespace, source: Path, seeds: range, target: str, expected: str,
                 tally: Counter[str]) -> None:
    program = str(source.with_suffix("." + target.replace(":", "-")))
    order = BACKWARD_GANGS if target.startswith("multicore") and not options.threads else []
    report = output_of([options.accc, f"-ta={target}", f"-O{options.level}", "-w", "-Minfo=json", f"-I{HERE}",
                        str(source), *order, "-o", program, "-lm"])
    messages = json.loads(report.splitlines()[0])["messages"]
    count_verdicts(messages, tally)
    unbounded = {message["function"] for message in messages if "implicit present" in message["message"]}
    tally["nests whose data must be present"] += len(unbounded)
    result = execute([program, "".join("d" if f"nest_{seed}" in unbounded else "-" for seed in seeds)])
    actual = result.stdout.splitlines()
    wrong = [want for want, got in zip(expected.splitlines(), actual) if want != got]
    if result.returncode:
        wrong += expected.splitlines()[len(actual):][:1] or ["all"]
        print(f"{target}: {program} ended with status {result.returncode}: {result.stderr}")
    for line in wrong:
        print(f"{target}: wrong result for seed {line.split(':')[0]}", flush=True)
    tally["nests"] += len(seeds)
    tally["differences"] += len(wrong)


def main() -> int:
    options = parse_arguments()
    tallies: dict[str, Counter[str]] = {target: Counter() for target in options.targets}
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        end = options.first + options.count
        for first in range(options.first, end, NESTS_PER_FILE):
            seeds = range(first, min(first + NESTS_PER_FILE, end))
            source = folder / f"nests_{first}.c"
            source.write_text(nests.program(seeds))
            reference = str(source.with_suffix(".sequential"))
            output_of([options.accc, "-noacc", "-O0", "-w", f"-I{HERE}", str(source), "-o", reference, "-lm"])
            expected = output_of([reference])
            for target in options.targets:
                check_target(options, source, seeds, target, expected, tallies[target])
    for target, tally in tallies.items():
        print(f"{target}: " + ", ".join(f"{count} {what}" for what, count in sorted(tally.items())))
    return int(any(tally["differences"] for tally in tallies.values()))


if __name__ == "__main__":
    sys.exit(main())
