"""What a generator hands to compare.py for one seed."""
from dataclasses import dataclass, field
from enum import Enum


class Device(Enum):
    SHARED = "shared memory"
    SEPARATE = "multicore:separate"
    OPENCL = "opencl"


WITH_OWN_MEMORY = (Device.SEPARATE, Device.OPENCL)


@dataclass
class Program:
    seed: int
    lines: list[str]
    # Its row in the harness's table of programs.
    entry: str
    # Definitions that go in a second source file.
    elsewhere: list[str] = field(default_factory=list)
    # Options that it needs. Only programs with the same ones share a source file.
    flags: tuple[str, ...] = ()
    devices: tuple[Device, ...] = tuple(Device)
    # What it prints according to a model. On any other device, it prints what the sequential build does.
    modelled: dict[Device, str] = field(default_factory=dict)
    # Where an error with its file and line is as good as the right result, and why.
    may_stop: dict[Device, str] = field(default_factory=dict)
