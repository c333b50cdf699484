"""Compiles the programs. All variants of a benchmark link the same objects for set-up, timing and checking."""
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .suite import ROOT, Program

# These belong to the C library, which the machine that runs the programs supplies.
SYSTEM_LIBRARY = re.compile(r"lib(c|m|mvec|dl|rt|pthread|gcc_s)\.so")


def run_compiler(command: list[str]) -> bool:
    try:
        finished = subprocess.run(command, capture_output=True, text=True)
    except FileNotFoundError:
        print(f"{command[0]} is not installed; --twins chooses what to build", file=sys.stderr)
        return False
    if finished.returncode:
        print(shlex.join(command), finished.stderr, sep="\n", file=sys.stderr)
    return finished.returncode == 0


def run_all(commands: list[list[str]]) -> bool:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(run_compiler, commands)))


@dataclass
class Builder:
    folder: Path
    accc: Path
    accc_flags: str
    march: str

    def object_path(self, name: str) -> str:
        return str(self.folder / "objects" / f"{name}.o")

    def object_command(self, name: str, source: Path) -> list[str]:
        return ["gcc", "-O2", "-fPIC", "-D_GNU_SOURCE", "-I", str(ROOT / "common"), "-c", str(source),
                "-o", self.object_path(name)]

    def program_command(self, program: Program) -> list[str]:
        variant = program.variant
        command = [str(self.accc) if variant.compiler == "accc" else variant.compiler, "-O3", *variant.flags.split()]
        if not variant.is_cuda:
            command += [f"-march={self.march}", "-pthread"]
        if variant.compiler == "accc":
            command += shlex.split(self.accc_flags)
        return command + ["-I", str(ROOT / "common"), str(program.sources / variant.source),
                          self.object_path(program.benchmark), self.object_path("harness"), "-lm",
                          "-o", str(program.path)]

    def build(self, programs: list[Program]) -> bool:
        for program in programs:
            program.path.parent.mkdir(parents=True, exist_ok=True)
            program.path.unlink(missing_ok=True)
        return run_all([self.program_command(program) for program in programs])

    def build_portable(self, programs: list[Program]) -> bool:
        """Builds all but the CUDA twins. It does make their objects, which a later build of those twins links."""
        (self.folder / "objects").mkdir(parents=True, exist_ok=True)
        sources = {program.benchmark: program.sources / "main.c" for program in programs}
        sources["harness"] = ROOT / "common/harness.c"
        if not run_all([self.object_command(name, source) for name, source in sources.items()]):
            return False
        programs = [program for program in programs if not program.variant.is_cuda]
        succeeded = self.build(programs)
        for program in {each.variant: each for each in programs if each.path.exists()}.values():
            self.copy_libraries(program)
        return succeeded

    def copy_libraries(self, program: Program) -> None:
        listing = subprocess.run(["ldd", program.path], capture_output=True, text=True, check=True).stdout
        libraries = {name: Path(path) for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing)}
        if program.variant.name == "gcc-openacc":
            plugin = "libgomp-plugin-nvptx.so.1"
            libraries[plugin] = libraries["libgomp.so.1"].with_name(plugin)
        for name, path in list(libraries.items()):
            if name.startswith("libacc.so"):
                libraries.update((side.name, side) for side in path.parent.glob("libacc_*.so.*"))
        destination = self.folder / "lib"
        destination.mkdir(exist_ok=True)
        for name, path in libraries.items():
            if not SYSTEM_LIBRARY.match(name):
                shutil.copyfile(path, destination / name)
