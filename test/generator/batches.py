"""The command line of the generators that put several nests in a file, each printing lines that start with its seed."""
import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path


def output_of(*command: str) -> list[str]:
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    if result.returncode:
        sys.exit(f"{' '.join(command)} ended with status {result.returncode}:\n{result.stderr}")
    return result.stdout.splitlines()


def main(description: str, program: Callable[[range], str], nests_per_file: int, default_count: int) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--accc", default="accc", help="the compiler under test")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=default_count, help="the number of nests")
    parser.add_argument("--targets", nargs="+", default=["multicore", "opencl"])
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the programs")
    options = parser.parse_args()
    wrong = set()
    with tempfile.TemporaryDirectory() as temporary:
        end = options.first + options.count
        for first in range(options.first, end, nests_per_file):
            source = (options.keep or Path(temporary)) / f"{Path(parser.prog).stem}_{first}.c"
            source.write_text(program(range(first, min(first + nests_per_file, end))))
            outputs = {}
            for target in ["sequential", *options.targets]:
                path = str(source.with_suffix("." + target))
                flag = "-noacc" if target == "sequential" else f"-ta={target}"
                output_of(options.accc, flag, "-O1", "-w", str(source), "-o", path)
                outputs[target] = output_of(path)
                pairs = zip(outputs["sequential"], outputs[target])
                wrong |= {(target, want.split(":")[0]) for want, got in pairs if want != got}
    for target, seed in sorted(wrong):
        print(f"{target}: wrong result for seed {seed}")
    print(f"{options.count} nests, {len(wrong)} differences")
    return int(bool(wrong))
