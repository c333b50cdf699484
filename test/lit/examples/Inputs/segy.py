"""Makes, alters and checks SEG-Y files for the tests of examples/rtm, without the library that it uses.

    segy.py alter FROM TO CHANGE...   apply the functions below that are marked @change
    segy.py uniform MODEL             write a model of one velocity
    segy.py exact SHOTS...            print how far each file's shot in that model is from the exact solution
    segy.py pfm FROM TO               convert a model or an image to a float map

Fields are named by their first byte in the standard, counting from 1.
"""
import math
import struct
import sys

BINARY = {"interval": (3217, "H"), "samples": (3221, "H"), "format": (3225, "h"), "system": (3255, "h")}
TRACE = {
    "kind": (29, "h"), "elevation": (41, "i"), "depth": (49, "i"), "scalar": (71, "h"), "source_x": (73, "i"),
    "group_x": (81, "i"), "delay": (109, "h"), "samples": (115, "H"), "interval": (117, "H"), "cdp_x": (181, "i"),
}
X_FIELDS = ["source_x", "group_x", "cdp_x"]
IBM, IEEE = 1, 5
UNIFORM_VELOCITY, FREQUENCY = 2000, 15


class Header:
    def __init__(self, data, fields):
        self.data, self.fields = bytearray(data), fields

    def __getitem__(self, name):
        byte, code = self.fields[name]
        return struct.unpack_from(">" + code, self.data, byte - 1)[0]

    def __setitem__(self, name, value):
        byte, code = self.fields[name]
        struct.pack_into(">" + code, self.data, byte - 1, value)


def ibm_bytes(value):
    if value == 0:
        return bytes(4)
    exponent = -(-math.frexp(value)[1] // 4)
    fraction = int(abs(value) / 16.0**exponent * 2**24)
    return struct.pack(">I", (value < 0) << 31 | (exponent + 64) << 24 | fraction)


class File:
    def __init__(self, path=None):
        self.header, self.headers, self.traces = Header(bytes(3600), BINARY), [], []
        if not path:
            return
        with open(path, "rb") as file:
            self.header = Header(file.read(3600), BINARY)
            assert self.header["format"] == IEEE
            count = self.header["samples"]
            while data := file.read(240):
                self.headers.append(Header(data, TRACE))
                self.traces.append(list(struct.unpack(f">{count}f", file.read(4 * count))))

    def write(self, path):
        encode = ibm_bytes if self.header["format"] == IBM else struct.Struct(">f").pack
        with open(path, "wb") as file:
            file.write(self.header.data)
            for header, trace in zip(self.headers, self.traces):
                file.write(header.data + b"".join(map(encode, trace)))

    def scale(self, factor):
        self.traces = [[sample * factor for sample in trace] for trace in self.traces]

    def update(self, names, function):
        for header in self.headers:
            for name in names:
                header[name] = function(header[name])


CHANGES = {}


def change(function):
    CHANGES[function.__name__] = function


@change
def ibm(file):
    file.header["format"] = IBM


@change
def integers(file):
    file.header["format"] = 2


@change
def kilometres(file):
    file.scale(1e-3)


@change
def feet(file):
    """For shots, whose samples have no unit."""
    file.header["system"] = 2
    file.update(X_FIELDS + ["elevation", "depth"], lambda length: round(length / 0.3048))


@change
def moved(file):
    file.update(X_FIELDS, lambda x: x + 500_000_00)


@change
def unplaced(file):
    file.update(X_FIELDS, lambda x: 0)


@change
def delayed(file):
    """Recording starts five samples late."""
    file.traces = [trace[5:] + [0] * 5 for trace in file.traces]
    file.update(["delay"], lambda delay: 5 * file.header["interval"] // 1000)


@change
def dead_trace(file):
    file.headers.insert(3, Header(bytes(240), TRACE))
    file.headers[3]["kind"] = 2
    file.traces.insert(3, [math.nan] * file.header["samples"])


@change
def last_trace_lost(file):
    file.headers.pop()


@change
def gap(file):
    del file.headers[10], file.traces[10]


@change
def wrong_length(file):
    file.headers[4]["samples"] += 1


@change
def nan(file):
    file.traces[-1][2] = math.nan


@change
def zero(file):
    file.traces[1][2] = 0


def alter(source, target, *names):
    file = File(source)
    for name in names:
        CHANGES[name](file)
    file.write(target)


def uniform(path):
    file = File()
    file.header["format"], file.header["samples"], file.header["interval"] = IBM, 21, 10_000
    for x in range(41):
        file.headers.append(Header(bytes(240), TRACE))
        file.headers[x]["scalar"], file.headers[x]["cdp_x"] = 10, x
        file.traces.append([UNIFORM_VELOCITY] * 21)
    file.write(path)


def exact_pressure(distance, time):
    """The wavelet convolved with the Green's function of a plane, over delays of cosh(s) times the first arrival."""
    step = 0.01
    delays = (distance / UNIFORM_VELOCITY * math.cosh((i + 0.5) * step) for i in range(400))
    squares = ((math.pi * FREQUENCY * (time - delay)) ** 2 for delay in delays)
    return sum((1 - 2 * square) * math.exp(-square) for square in squares) * step / (2 * math.pi)


def exact(*paths):
    for path in paths:
        file = File(path)
        header, trace = file.headers[0], file.traces[0]
        distance = (header["source_x"] - header["group_x"]) / -header["scalar"]
        truth = [exact_pressure(distance, i * header["interval"] / 1e6) for i in range(len(trace))]
        print(f"{path}: {math.ceil(100 * math.dist(trace, truth) / math.hypot(*truth))}%")


def pfm(source, target):
    traces = File(source).traces
    with open(target, "wb") as file:
        file.write(f"Pf\n{len(traces)} {len(traces[0])}\n-1.0\n".encode())
        for row in reversed(list(zip(*traces))):
            file.write(struct.pack(f"<{len(row)}f", *row))


{"alter": alter, "uniform": uniform, "exact": exact, "pfm": pfm}[sys.argv[1]](*sys.argv[2:])
