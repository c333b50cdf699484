"""Checks that a trace is well formed, with the slices of each track nested, and prints them in order of their ends."""
import collections
import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    events = json.load(file)["traceEvents"]
tracks = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
slices = [event for event in events if event["ph"] == "X"]
for event in slices:
    event["began"] = round(event["ts"] * 1000)
    event["ended"] = event["began"] + round(event["dur"] * 1000)

open_ends = collections.defaultdict(list)
for event in sorted(slices, key=lambda event: (event["began"], -event["ended"])):
    ends = open_ends[event["tid"]]
    while ends and ends[-1] <= event["began"]:
        ends.pop()
    assert not ends or event["ended"] <= ends[-1], event
    ends.append(event["ended"])

for event in sorted(slices, key=lambda event: event["ended"]):
    arguments = " ".join(f"{name.split()[0]}={value}" for name, value in event["args"].items() if name != "file")
    print(ascii(f"[{tracks[event['tid']]}] {event['name']} {arguments}")[1:-1])
