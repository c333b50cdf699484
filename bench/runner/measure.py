"""Runs one program, with OpenMP's threads placed as accc places its own: one pinned to each physical core."""
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .suite import Program

TIME_LIMIT = 60  # seconds
FEWEST_CORES_FOR_FULL_SIZE = 8


@dataclass(frozen=True)
class Result:
    seconds: float
    rate: float
    unit: str


def core_count() -> int:
    if "ACC_NUM_CORES" in os.environ:
        return int(os.environ["ACC_NUM_CORES"])
    topologies = [Path(f"/sys/devices/system/cpu/cpu{cpu}/topology") for cpu in os.sched_getaffinity(0)]
    siblings = [topology / "thread_siblings_list" for topology in topologies]
    return len({path.read_text() if path.exists() else str(path) for path in siblings})


def nvidia_gpu_name() -> str:
    if not shutil.which("nvidia-smi"):
        return ""
    finished = subprocess.run(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"], capture_output=True,
                              text=True)
    return finished.stdout.partition("\n")[0] if finished.returncode == 0 else ""


def has_nvidia_gpu() -> bool:
    return bool(nvidia_gpu_name())


def default_size(target: str, has_gpu: bool) -> str:
    if target == "opencl":
        return "gpu" if has_gpu else "small"
    return "cpu" if core_count() >= FEWEST_CORES_FOR_FULL_SIZE else "small"


def describe(target: str, has_gpu: bool) -> str:
    if target == "opencl":
        return nvidia_gpu_name() if has_gpu else "the default OpenCL device"
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{core_count()} cores" + (f" of {model[1]}" if model else "")


def environment(program: Program, size: str) -> dict[str, str]:
    libraries = [str(program.folder / "lib"), os.environ.get("LD_LIBRARY_PATH", "")]
    settings = {**os.environ, "BENCH_SIZE": size, "LD_LIBRARY_PATH": os.pathsep.join(filter(None, libraries))}
    if program.variant.source == "openmp.c":
        settings.update(OMP_NUM_THREADS=str(core_count()), OMP_PLACES="cores", OMP_PROC_BIND="close")
    if program.variant.name == "gcc-openacc":
        settings.update(ACC_DEVICE_TYPE="nvidia")  # or it would fall back to the host without a word
    return settings


def run(program: Program, size: str) -> Result | None:
    """Returns None, after a message, if the program is missing, fails or gets a wrong result."""
    try:
        finished = subprocess.run([program.path], env=environment(program, size), capture_output=True, text=True,
                                  timeout=TIME_LIMIT)
    except (OSError, subprocess.TimeoutExpired) as error:
        print(error, file=sys.stderr)
        return None
    sys.stderr.write(finished.stderr)
    if finished.returncode:
        print(f"{program.path} ended with status {finished.returncode}", file=sys.stderr)
        return None
    seconds, _, rate, unit = finished.stdout.split()[-4:]
    return Result(float(seconds), float(rate), unit)
