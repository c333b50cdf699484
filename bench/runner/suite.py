"""The benchmarks, and the ways of building each."""
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS = ["multicore", "opencl"]
# Each group has its own table, mean and chart, in this order.
GROUPS = {
    "applications": ["lattice", "neighbours", "lines", "columns", "walks", "centres", "gauge", "edges", "sweeps",
                     "solver", "layernorm", "channels"],
    "micro": ["triad", "dot", "jacobi", "wave", "matmul", "transpose", "nbody", "spmv", "mandelbrot", "transcendental",
              "histogram", "regions", "empty", "upload", "download"],
}
BENCHMARKS = [name for names in GROUPS.values() for name in names]
# These are also given as a share of the yardstick's bandwidth.
STREAMING = ["triad", "dot", "jacobi", "wave", "transpose", "spmv"]
TRANSFERS = ["upload", "download"]
# These time the runtime alone. Their ratios can be large, so the mean is also given without them.
OVERHEADS = ["empty", *TRANSFERS]
YARDSTICK = "bandwidth"


@dataclass(frozen=True)
class Variant:
    name: str
    target: str
    source: str
    compiler: str
    flags: str
    peer: str = ""  # accc is compared with the fastest twin of each peer; its own variants name none
    needs_gpu: bool = False
    measures_bandwidth: bool = False

    @property
    def is_cuda(self) -> bool:
        return self.compiler == "nvcc"


GCC_OFFLOAD = ("-fopenacc -foffload=nvptx-none -foffload-options=-lm -foffload-options=nvptx-none=-misa=sm_80 "
               "-fcf-protection=none -fno-stack-protector -no-pie")

VARIANTS = [
    Variant("multicore", "multicore", "openacc.c", "accc", "-ta=multicore"),
    Variant("gcc", "multicore", "openmp.c", "gcc", "-fopenmp", "OpenMP", measures_bandwidth=True),
    Variant("clang", "multicore", "openmp.c", "clang-19", "-fopenmp", "OpenMP"),
    Variant("gcc-fast", "multicore", "openmp.c", "gcc", "-fopenmp -ffast-math", "fast-math"),
    Variant("clang-fast", "multicore", "openmp.c", "clang-19", "-fopenmp -ffast-math -fveclib=libmvec", "fast-math"),
    Variant("opencl", "opencl", "openacc.c", "accc", "-ta=opencl"),
    Variant("cuda", "opencl", "cuda.cu", "nvcc", "-arch=native", "CUDA", needs_gpu=True, measures_bandwidth=True),
    Variant("gcc-openacc", "opencl", "openacc.c", "gcc-12", GCC_OFFLOAD, "GCC", needs_gpu=True),
]
DEFAULT_TWINS = ["gcc", "clang", "gcc-fast", "clang-fast", "cuda"]


@dataclass(frozen=True)
class Program:
    benchmark: str
    variant: Variant
    folder: Path

    @property
    def group(self) -> str:
        return "applications" if self.benchmark in GROUPS["applications"] else "micro"

    @property
    def sources(self) -> Path:
        return ROOT / "applications" / self.benchmark if self.group == "applications" else ROOT / self.benchmark

    @property
    def path(self) -> Path:
        return self.folder / self.variant.name / self.benchmark


def programs(folder: Path, benchmarks: list[str], targets: list[str], twins: list[str]) -> list[Program]:
    """Every chosen benchmark in every chosen variant, led by the yardstick if one of them needs it."""
    variants = [each for each in VARIANTS if each.target in targets and (not each.peer or each.name in twins)]
    wants_yardstick = any(name in STREAMING for name in benchmarks)
    yardsticks = [Program(YARDSTICK, each, folder) for each in variants if each.measures_bandwidth and wants_yardstick]
    return yardsticks + [
        Program(name, variant, folder) for name in benchmarks for variant in variants
        if variant.target != "multicore" or name not in TRANSFERS
    ]
