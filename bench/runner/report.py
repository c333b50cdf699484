"""The table of one group on one target.

A row is printed as soon as it is measured, and a benchmark's variants run back to back.
"""
import statistics

from . import measure
from .suite import OVERHEADS, STREAMING, YARDSTICK, Program


def format_time(result: measure.Result | None) -> str:
    if not result:
        return "FAILED"
    return f"{result.seconds * 1e6:.3f} us" if result.seconds < 1e-4 else f"{result.seconds * 1e3:.3f} ms"


def print_row(name: str, rate: str, cells: list[str]) -> None:
    print(f"{name:<18}{rate:>24}" + "".join(f"{cell:>13}" for cell in cells), flush=True)


class Table:
    def __init__(self, programs: list[Program]) -> None:
        self.yardsticks = [program for program in programs if program.benchmark == YARDSTICK]
        self.programs = [program for program in programs if program.benchmark != YARDSTICK]
        self.variants = list(dict.fromkeys(program.variant for program in self.programs))
        self.ratios: dict[str, dict[str, float]] = {variant.peer: {} for variant in self.variants if variant.peer}
        self.bandwidth: measure.Result | None = None

    def measure_and_print(self, title: str, size: str) -> bool:
        """Returns whether every program ran and got the right result."""
        if not self.programs:
            return True
        print(f"\n{title}")
        succeeded = True
        for program in self.yardsticks:
            self.bandwidth = measure.run(program, size)
            succeeded &= self.bandwidth is not None
        if self.bandwidth:
            print(f"measured bandwidth: {self.bandwidth.rate:.1f} GB/s")
        names = [variant.name if variant.peer else "accc" for variant in self.variants]
        print_row("", "accc's rate", names + [f"vs {peer}" for peer in self.ratios])
        for benchmark in dict.fromkeys(program.benchmark for program in self.programs):
            succeeded &= self.add_row(benchmark, size)
        self.print_summary()
        return succeeded

    def format_rate(self, benchmark: str, result: measure.Result) -> str:
        share = f" ({result.rate / self.bandwidth.rate:.0%})" if self.bandwidth and benchmark in STREAMING else ""
        return f"{result.rate:.1f} {result.unit}{share}"

    def add_row(self, benchmark: str, size: str) -> bool:
        results = {each.variant: measure.run(each, size) for each in self.programs if each.benchmark == benchmark}
        own = results[self.variants[0]]
        cells = [format_time(result) for result in results.values()]
        for peer, ratios in self.ratios.items():
            times = [result.seconds for variant, result in results.items() if result and variant.peer == peer]
            if own and times:
                ratios[benchmark] = min(times) / own.seconds
            cells.append(f"{ratios[benchmark]:.2f}x" if benchmark in ratios else "-")
        print_row(benchmark, self.format_rate(benchmark, own) if own else "-", cells)
        return all(results.values())

    def print_summary(self) -> None:
        for peer, ratios in self.ratios.items():
            if len(ratios) < 2:
                continue
            lowest = min(ratios, key=lambda name: ratios[name])
            line = f"vs {peer}: geometric mean of {len(ratios)}: {statistics.geometric_mean(ratios.values()):.2f}x"
            loops = [ratio for name, ratio in ratios.items() if name not in OVERHEADS]
            if 0 < len(loops) < len(ratios):
                line += f", of the {len(loops)} that compute: {statistics.geometric_mean(loops):.2f}x"
            print(f"{line}; lowest: {ratios[lowest]:.2f}x ({lowest})")
