#!/usr/bin/env python3
"""Builds random programs with whole regions, and compares what they print with the sequential build or a model.

A variant is accc's flags and the run's environment in one string, such as "-ta=multicore -O3 ACC_NUM_CORES=3".
Variants with the same flags share a build. A refusal, a crash, or an error counts as a difference, unless the generator
knows that the program may be stopped and the message has the program's file and line. Each program depends only on its
kind and seed: `--kinds KIND --first SEED --count 1 --keep FOLDER` leaves a failing one to look at.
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
from itertools import zip_longest
from pathlib import Path

import affine
import lanes
import schedules
from hazards import kinds
from nests import indented
from programs import Device, Program
from regions import program as regions

HERE = Path(__file__).resolve().parent
# What -Minfo says of each transformation in docs/performance.md.
TRANSFORMATIONS = {
    "collapsing": r"collapse\(", "interchange of a strided loop": "Loop moved innermost",
    "interchange of a row sweep": "Interchanged", "scalar replacement": "kept in a register",
    "register tiles": "Unrolled and jammed", "reductions": r"reduction\(",
    "cache tiles of a transpose": r"Tiled \d|Tiled: work", "cache tiles of a stencil": "large planes",
    "streaming stores": "bypass the cache", "deferred atomics": "adds up its atomic", "staging": "[Ss]taged",
    "transposing": "Transposed", "prefetching": "prefetched", "tiles of dot products": "dot products",
    "lane calls": "lanes call", "teams": "suit its length", "relay": "compute the terms",
    "early loads": "iterations early", "held rows": "stays in registers", "lined-up warps": "lined up",
    "fused nests": "saves a launch", "loops in one gang": "with one launch",
}
# -Minfo is silent on these, so they are looked for in the generated code.
GENERATED = {("opencl", "chains"): "accc_open_chain(1", ("multicore", "vector libm"): "_ZGV"}
# The processor time of one program. On OpenCL, the first one also builds the kernels of the whole file.
PROGRAM_SECONDS = {Device.SHARED: 3, Device.SEPARATE: 3, Device.OPENCL: 120}
# Errors that name a line, but whose cause is accc's own code and not the program.
OWN_FAULT = "__acc|In function|internal|out_of_memory|the OpenCL compiler"

# These use the harness of the regions.
PLAIN_KINDS = {"regions": regions.make, "routines": regions.make_with_routines, "schedules": schedules.make,
               "affine": affine.make, "lanes": lanes.make}

Tally = Counter[tuple[str, str]]


@dataclass(frozen=True)
class Variant:
    text: str

    def environment(self) -> dict[str, str]:
        own = dict(word.split("=", 1) for word in shlex.split(self.text) if re.match(r"\w+=", word))
        return {"PROGRAM_SECONDS": str(PROGRAM_SECONDS[self.device()])} | own

    def flags(self) -> tuple[str, ...]:
        return tuple(word for word in shlex.split(self.text) if not re.match(r"\w+=", word))

    def device(self) -> Device:
        if re.search("opencl|nvidia", self.text):
            return Device.OPENCL
        return Device.SEPARATE if "separate" in self.text else Device.SHARED


@dataclass(frozen=True)
class Failure:
    """A program that printed no line. It was stopped if it got status 1 and an error that names one of its lines."""
    message: str
    is_stop: bool = False


class Sources:
    """The files that hold some programs, and the program that each line belongs to."""

    def __init__(self, folder: Path, title: str, programs: list[Program]) -> None:
        self.owners: dict[tuple[str, int], int] = {}
        self.paths = [folder / f"{title}.c"]
        self.write(self.paths[0], {each.seed: each.lines for each in programs},
                   ["", "const struct program programs[] = {", *(each.entry for each in programs), "{0},", "};"])
        if any(each.elsewhere for each in programs):
            self.paths.append(folder / f"{title}_routines.c")
            self.write(self.paths[1], {each.seed: each.elsewhere for each in programs if each.elsewhere}, [])

    def write(self, path: Path, parts: dict[int, list[str]], ending: list[str]) -> None:
        lines = ['#include "harness.h"']
        for seed, part in parts.items():
            self.owners |= {(path.name, len(lines) + 2 + place): seed for place in range(len(part))}
            lines += ["", *part]
        path.write_text("\n".join(indented(lines + ending)) + "\n")

    def stops(self, result: subprocess.CompletedProcess[str]) -> dict[int, Failure]:
        if result.returncode != 1 or re.search(OWN_FAULT, result.stderr):
            return {}
        errors = re.finditer(r"([\w.]+):(\d+)(?::\d+)?: error: .*", result.stderr)
        return {self.owners[error[1], int(error[2])]: Failure(error[0], is_stop=True)
                for error in reversed(list(errors)) if (error[1], int(error[2])) in self.owners}


@dataclass
class Executable:
    path: Path
    sources: Sources
    seeds: list[int]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("variants", nargs="*", type=Variant,
                        default=[Variant("-ta=multicore"), Variant("-ta=opencl")], help="after --")
    parser.add_argument("--accc", default="accc", help="the compiler under test")
    parser.add_argument("--kinds", nargs="+", choices=[*PLAIN_KINDS, *kinds.KINDS], default=["regions"])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=200, help="the number of programs of each kind")
    parser.add_argument("--batch", type=int, default=25, help="the number of programs in a source file")
    parser.add_argument("--jobs", type=int, default=1, help="the number of files in progress")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no file after this long")
    parser.add_argument("--timeout", type=float, default=600, help="for each command, in seconds")
    parser.add_argument("--stops", action="store_true", help="print the messages of the allowed stops too")
    parser.add_argument("--keep", type=lambda path: Path(path).resolve(), help="a folder to leave the programs in")
    return parser.parse_args()


def harness_folder(kind: str) -> Path:
    return HERE / ("regions" if kind in PLAIN_KINDS else "hazards")


def first_difference(line: str, expected: str) -> str:
    got, wanted = next(pair for pair in zip_longest(line.split(" "), expected.split(" ")) if pair[0] != pair[1])
    return f"printed {got}\n  expected {wanted}"


class Batch:
    """Programs that share a source file. The tally's keys are a variant or a device, and what is counted."""

    def __init__(self, options: argparse.Namespace, kind: str, folder: Path, harness: Path) -> None:
        self.options, self.kind, self.folder, self.harness = options, kind, folder, harness
        self.tally: Tally = Counter()
        self.transformed: set[tuple[str, str, int]] = set()
        self.builds = 0

    def execute(self, command: list[str], environment: dict[str, str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(["timeout", str(self.options.timeout), *command], capture_output=True, text=True,
                              errors="replace", check=False, env=os.environ | {"ACCC_VERIFY": "1"} | environment)

    def build(self, programs: list[Program], flags: tuple[str, ...], failures: dict[int, Failure]) -> list[Executable]:
        """A program that does not build is set apart, by the line in the message or else by halving the file."""
        if not programs:
            return []
        self.builds += 1
        sources = Sources(self.folder, f"{self.kind}_{programs[0].seed}_{len(programs)}", programs)
        path = sources.paths[0].with_suffix(f".{self.builds}")
        has_trials = any(flag.startswith("-steps=") for flag in flags + programs[0].flags)
        is_reported = self.kind in ("regions", "routines")
        report = ["-dump=schedule"] if has_trials else ["-Minfo=json", "-keep"] if is_reported else []
        result = self.execute([self.options.accc, "-w", *report, f"-I{harness_folder(self.kind)}",
                               *map(str, sources.paths), str(self.harness), *flags, *programs[0].flags,
                               "-o", str(path), "-lm"], {})
        if not result.returncode:
            (self.note_steps if has_trials else self.note_transformations)(result.stdout)
            self.note_generated(sources.paths[0].with_suffix(".acc.c"))
            return [Executable(path, sources, [each.seed for each in programs])]
        refused = sources.stops(result)
        if not refused and len(programs) == 1:
            refused = {programs[0].seed: Failure(f"the build ended with status {result.returncode}: {result.stderr}")}
        failures |= refused
        half = len(programs) // 2
        parts = [[each for each in programs if each.seed not in refused]] if refused else [programs[:half],
                                                                                           programs[half:]]
        return [executable for part in parts for executable in self.build(part, flags, failures)]

    def note_transformations(self, report: str) -> None:
        for message in json.loads(report.splitlines()[0])["messages"] if report else []:
            seed = int(message["function"].split("_")[1])
            self.transformed |= {(message["target"], name, seed) for name, pattern in TRANSFORMATIONS.items()
                                 if message.get("target") and re.search(pattern, message["message"])}

    def note_steps(self, dump: str) -> None:
        steps = ("collapse|reorder|interchange|fuse|reschedule|split|jam|keep|stream|prefetch|stage|transpose|defer|"
                 "free|fetch|hold|unroll|select|relay|refill|rotate|spread|share")
        self.tally.update(("steps refused" if refusal else "steps taken", step)
                          for refusal, step in re.findall(rf"(?m)^    (refused: )?({steps})\b", dump))
        self.tally.update(("SIMD lanes", why or "given") for why in re.findall(r"at a time|no SIMD lanes: (.*)", dump))

    def note_generated(self, path: Path) -> None:
        seed = None
        for line in path.read_text().splitlines() if path.exists() else []:
            heading = re.match(r"static .*?(?:program|routine|row)_(\d+)", line)
            seed = int(heading[1]) if heading else seed
            if seed is not None:
                self.transformed |= {(*key, seed) for key, word in GENERATED.items() if word in line}

    def outputs(self, executable: Executable, environment: dict[str, str]) -> dict[int, str | Failure]:
        """Each program's line, or what went wrong. After a crash or a stop, the rest are run in a new process."""
        seeds = executable.seeds
        lines: list[str | Failure] = []
        while len(lines) < len(seeds):
            result = self.execute([str(executable.path), str(len(lines))], environment)
            finished = result.stdout.split("\n")[:-1]
            # Only the regions are sure to give no cause for a warning, such as one about a loop that stays sequential.
            complaints = re.sub(r"(?m)^.*: (warning|note): .*\n", "", result.stderr)
            if result.returncode or complaints or not finished or (result.stderr and self.kind == "regions"):
                lines += finished[:len(seeds) - len(lines) - 1]
                lines.append(executable.sources.stops(result).get(seeds[len(lines)]) or
                             Failure(f"status {result.returncode}: {result.stderr}"))
            else:
                lines += finished
        return dict(zip(seeds, lines))

    def results(self, programs: list[Program], variants: list[Variant]) -> dict[Variant, dict[int, str | Failure]]:
        """Of variants that have the same flags."""
        failures: dict[int, Failure] = {}
        programs = [each for each in programs if all(variant.device() in each.devices for variant in variants)]
        executables = self.build(programs, variants[0].flags(), failures)
        results: dict[Variant, dict[int, str | Failure]] = {variant: dict(failures) for variant in variants}
        for variant in variants:
            for executable in executables:
                results[variant] |= self.outputs(executable, variant.environment())
        return results

    def judge(self, program: Program, variant: Variant, got: str | Failure, sequential: str | Failure) -> None:
        heading, where = f"{self.kind}, {variant.text}", f"{self.kind} {program.seed}, {variant.text}"
        excuse = program.may_stop.get(variant.device())
        complaint = ""
        if isinstance(sequential, Failure):
            complaint = f"the sequential build failed: {sequential.message}"
        elif sequential != program.modelled.get(Device.SHARED, sequential):
            complaint = "the sequential build " + first_difference(sequential, program.modelled[Device.SHARED])
        elif isinstance(got, str):
            expected = program.modelled.get(variant.device(), sequential)
            complaint = first_difference(got, expected) if got != expected else ""
        elif not (got.is_stop and excuse):
            complaint = got.message
        self.tally.update({(heading, "programs"): 1, (heading, "differences"): int(bool(complaint))})
        if excuse:
            has_stopped = isinstance(got, Failure) and not complaint
            self.tally.update({(heading, "may stop"): 1, (heading, "stopped"): int(has_stopped)})
            where += f" (may stop: {excuse})"
        if complaint:
            print(f"{where}: {complaint[:1000].rstrip()}", flush=True)
        elif isinstance(got, Failure) and self.options.stops:
            print(f"{where}: stopped: {got.message}", flush=True)

    def check(self, programs: list[Program]) -> None:
        reference = Variant("-noacc -O0")
        expected = self.results(programs, [reference])[reference]
        for flags in dict.fromkeys(each.flags() for each in self.options.variants):
            variants = [each for each in self.options.variants if each.flags() == flags]
            for variant, results in self.results(programs, variants).items():
                for program in programs:
                    if program.seed in results:
                        self.judge(program, variant, results[program.seed], expected[program.seed])
        self.tally.update((f"transformed for {target}", name) for target, name, _ in self.transformed)


def check_seeds(options: argparse.Namespace, kind: str, harness: Path, seeds: range, deadline: float) -> Tally:
    tally: Tally = Counter()
    if time.monotonic() > deadline:
        return tally
    programs = [PLAIN_KINDS[kind](seed) if kind in PLAIN_KINDS else kinds.make(kind, seed) for seed in seeds]
    for flags in dict.fromkeys(each.flags for each in programs):
        with tempfile.TemporaryDirectory() as temporary:
            batch = Batch(options, kind, options.keep or Path(temporary), harness)
            batch.check([each for each in programs if each.flags == flags])
        tally.update(batch.tally)
    if options.count > options.batch:
        print(f"finished {kind} {seeds[0]} to {seeds[-1]}", file=sys.stderr, flush=True)
    return tally


def main() -> int:
    options = parse_arguments()
    deadline = time.monotonic() + options.seconds
    seeds = range(options.first, options.first + options.count)
    tally: Tally = Counter()
    with tempfile.TemporaryDirectory() as temporary, ProcessPoolExecutor(options.jobs) as pool:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        harnesses = {kind: folder / f"{harness_folder(kind).name}_harness.o" for kind in options.kinds}
        for source, harness in {(harness_folder(kind) / "harness.c", path) for kind, path in harnesses.items()}:
            subprocess.run([options.accc, "-O2", "-c", str(source), "-o", str(harness)], check=True)
        for job in [pool.submit(check_seeds, options, kind, harnesses[kind], seeds[at:at + options.batch], deadline)
                    for at in range(0, len(seeds), options.batch) for kind in options.kinds]:
            tally.update(job.result())
    for heading in sorted({heading for heading, _ in tally}):
        print(f"{heading}: " + ", ".join(f"{count} {what}" for (own, what), count in tally.items() if own == heading))
    return int(any(count for (_, what), count in tally.items() if what == "differences"))


if __name__ == "__main__":
    sys.exit(main())
