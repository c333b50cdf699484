#!/usr/bin/env python3
"""Builds random programs with whole regions, and compares what they print with the sequential build.

A variant is accc's flags and the run's environment in one string, such as "-ta=multicore -O3 ACC_NUM_CORES=3".
Variants with the same flags share a build. A refusal, a crash, or anything on standard error counts as a difference.
Each program depends only on its seed: `--first SEED --count 1 --keep FOLDER` leaves a failing one to look at.
"""
import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from nests import indented
from regions import program

HARNESS = Path(__file__).resolve().parent / "regions"
# What -Minfo says of each transformation in docs/performance.md.
TRANSFORMATIONS = {
    "collapsing": r"collapse\(", "interchange of a strided loop": "Loop moved innermost",
    "interchange of a row sweep": "Interchanged", "scalar replacement": "kept in a register",
    "register tiles": "Unrolled and jammed", "outer-loop SIMD": "as SIMD lanes", "reductions": r"reduction\(",
    "cache tiles of a transpose": r"Tiled \d|Tiled: work", "cache tiles of a stencil": "large planes",
    "streaming stores": "bypass the cache", "deferred atomics": "adds up its atomic", "staging": "[Ss]taged",
    "prefetching": "prefetched", "tiles of dot products": "dot products",
}
# -Minfo is silent on these, so they are looked for in the generated code.
GENERATED = {("opencl", "chains"): "__acc_chain", ("multicore", "vector libm"): "__acc_simd_"}


@dataclass(frozen=True)
class Variant:
    text: str

    def environment(self) -> dict[str, str]:
        return dict(word.split("=", 1) for word in shlex.split(self.text) if re.match(r"\w+=", word))

    def flags(self) -> tuple[str, ...]:
        return tuple(word for word in shlex.split(self.text) if not re.match(r"\w+=", word))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("variants", nargs="*", type=Variant,
                        default=[Variant("-ta=multicore"), Variant("-ta=opencl")], help="after --")
    parser.add_argument("--accc", default="accc", help="the compiler under test")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=200, help="the number of programs")
    parser.add_argument("--batch", type=int, default=25, help="the number of programs in a source file")
    parser.add_argument("--jobs", type=int, default=1, help="the number of files in progress")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no file after this long")
    parser.add_argument("--timeout", type=float, default=600, help="for each command, in seconds")
    parser.add_argument("--keep", type=lambda path: Path(path).resolve(), help="a folder to leave the programs in")
    return parser.parse_args()


class Batch:
    """The programs of one source file. The tally's keys are a variant or a device, and what is counted."""

    def __init__(self, options: argparse.Namespace, folder: Path, harness: Path, seeds: list[int]) -> None:
        self.options, self.folder, self.harness, self.seeds = options, folder, harness, seeds
        self.tally: Counter[tuple[str, str]] = Counter()
        self.transformed: set[tuple[str, str, int]] = set()
        self.builds = 0

    def execute(self, command: list[str], environment: dict[str, str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(["timeout", str(self.options.timeout), *command], capture_output=True, text=True,
                              errors="replace", check=False, env=os.environ | environment)

    def build(self, seeds: list[int], flags: tuple[str, ...]) -> list[tuple[list[int], Path | str]]:
        """Executables with their seeds. A program that does not build is set apart, with the message."""
        self.builds += 1
        source = self.folder / f"programs_{seeds[0]}_{len(seeds)}.c"
        path = source.with_suffix(f".{self.builds}")
        if not source.exists():
            source.write_text("\n".join(indented(program.source(seeds))) + "\n")
        result = self.execute([self.options.accc, "-w", "-Minfo=json", "-keep", f"-I{HARNESS}", str(source),
                               str(self.harness), *flags, "-o", str(path), "-lm"], {})
        if not result.returncode:
            self.note_transformations(result.stdout)
            self.note_generated(source.with_suffix(".acc.c"))
            return [(seeds, path)]
        if len(seeds) == 1:
            return [(seeds, f"the build ended with status {result.returncode}: {result.stderr}")]
        return self.build(seeds[:len(seeds) // 2], flags) + self.build(seeds[len(seeds) // 2:], flags)

    def note_transformations(self, report: str) -> None:
        for message in json.loads(report.splitlines()[0])["messages"] if report else []:
            seed = int(message["function"].split("_")[1])
            self.transformed |= {(message["target"], name, seed) for name, pattern in TRANSFORMATIONS.items()
                                 if message.get("target") and re.search(pattern, message["message"])}

    def note_generated(self, path: Path) -> None:
        seed = None
        for line in path.read_text().splitlines() if path.exists() else []:
            heading = re.match(r"static .*?(?:program|routine|row)_(\d+)", line)
            seed = int(heading[1]) if heading else seed
            if seed is not None:
                self.transformed |= {(*key, seed) for key, word in GENERATED.items() if word in line}

    def outputs(self, seeds: list[int], path: Path | str, environment: dict[str, str]) -> dict[int, str]:
        """Each program's line, or what went wrong. After a crash, the rest are run in a new process."""
        if isinstance(path, str):
            return {seeds[0]: path}
        lines: list[str] = []
        while len(lines) < len(seeds):
            result = self.execute([str(path), str(len(lines))], environment)
            finished = result.stdout.split("\n")[:-1]
            if result.returncode or result.stderr:
                complaint = f"status {result.returncode}: {result.stderr}"
                finished = finished[:len(seeds) - len(lines) - 1] + [complaint]
            lines += finished or ["no output"]
        return dict(zip(seeds, lines))

    def check(self) -> None:
        expected: dict[int, str] = {}
        for seeds, path in self.build(self.seeds, ("-noacc", "-O0")):
            expected |= self.outputs(seeds, path, {})
        builds = {flags: self.build(self.seeds, flags) for flags in {each.flags() for each in self.options.variants}}
        for variant in self.options.variants:
            for seeds, path in builds[variant.flags()]:
                for seed, line in self.outputs(seeds, path, variant.environment()).items():
                    differs = line != expected[seed] or not line.startswith(f"{seed}: ")
                    self.tally.update({(variant.text, "programs"): 1, (variant.text, "differences"): int(differs)})
                    if differs:
                        print(f"{variant.text}: seed {seed}: {line[:1000]}\n  expected {expected[seed]}", flush=True)
        self.tally.update((f"transformed for {target}", name) for target, name, _ in self.transformed)


def check_batch(options: argparse.Namespace, harness: Path, seeds: list[int],
                deadline: float) -> Counter[tuple[str, str]]:
    if time.monotonic() > deadline:
        return Counter()
    with tempfile.TemporaryDirectory() as temporary:
        batch = Batch(options, options.keep or Path(temporary), harness, seeds)
        batch.check()
    if options.count > options.batch:
        print(f"finished seeds {seeds[0]} to {seeds[-1]}", file=sys.stderr, flush=True)
    return batch.tally


def main() -> int:
    options = parse_arguments()
    deadline = time.monotonic() + options.seconds
    seeds = list(range(options.first, options.first + options.count))
    tally: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as temporary, ProcessPoolExecutor(options.jobs) as pool:
        harness = (options.keep or Path(temporary)) / "harness.o"
        harness.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([options.accc, "-O2", "-c", str(HARNESS / "harness.c"), "-o", str(harness)], check=True)
        for job in [pool.submit(check_batch, options, harness, seeds[at:at + options.batch], deadline)
                    for at in range(0, len(seeds), options.batch)]:
            tally.update(job.result())
    for heading in sorted({heading for heading, _ in tally}):
        print(f"{heading}: " + ", ".join(f"{count} {what}" for (own, what), count in tally.items() if own == heading))
    return int(any(count for (_, what), count in tally.items() if what == "differences"))


if __name__ == "__main__":
    sys.exit(main())
