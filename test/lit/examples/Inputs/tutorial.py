"""Follows a page as its reader would, and fails where a command does not print what the page shows.

A `console` block holds commands, each after `$ `, and their output. A `diff` block is an edit of the file that its
first line names. They run in one shell, in a temporary folder that stands for a checkout with the given build tree.
"""
import argparse
import difflib
import pathlib
import re
import subprocess
import sys
import tempfile

BLOCK = re.compile(r"^```(console|diff)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
END = "-- end of command --"

# ACC_TIME's title and footnote, which the page leaves out.
OMITTED = re.compile(r'$|OpenACC times of |Times are measured|"all GB/s" counts')
# The part of a line of that table which is the same on every machine.
FIXED = re.compile(r"\w+ device \d+,|  limits in |  source .*|  \S+:\d+  .+?  +\d+ ")


class Shell:
    def __init__(self, folder):
        self.folder = folder
        # A terminal shows standard output a line at a time, in order with standard error.
        self.process = subprocess.Popen(["stdbuf", "-oL", "bash"], cwd=folder, text=True, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def run(self, command):
        print(f'{command}\necho "{END}$? $PWD"', file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            if line.startswith(END):
                status, folder = line[len(END):-1].split(" ", 1)
                self.folder = pathlib.Path(folder)
                if status == "0":
                    return [line for line in lines if not OMITTED.match(line)]
                break
            lines.append(line.rstrip())
        sys.exit("\n".join([f"this command failed: {command}", *lines]))


def without_times(command, lines):
    """The table's rows are in the order of their times, and there is one for `prepare` only if that was slow."""
    if "ACC_TIME" not in command:
        return lines
    kept = [(FIXED.match(line) or [line])[0] for line in lines if "  prepare  " not in line]
    return sorted(" ".join(line.split()) for line in kept)


def run_commands(shell, block, update):
    transcript = []
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = entry.splitlines()
        printed = shell.run(command)
        difference = list(difflib.unified_diff(without_times(command, shown), without_times(command, printed),
                                               "the page", command, lineterm=""))
        if difference and not update:
            sys.exit("\n".join(difference))
        print("$", command)
        transcript += [f"$ {command}", *(printed if difference or update == "all" else shown)]
    return "".join(f"{line}\n" for line in transcript)


def edit(folder, block):
    header, *lines = block.splitlines(keepends=True)
    path = folder / header.removeprefix("--- ").strip()
    before, after = ("".join(line[1:] for line in lines if line[0] != left_out) for left_out in "+-")
    text = path.read_text()
    if text.count(before) != 1:
        sys.exit(f"{path.name} does not have these lines exactly once:\n{before}")
    path.write_text(text.replace(before, after))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("page", type=pathlib.Path)
    parser.add_argument("build", type=pathlib.Path)
    parser.add_argument("--update", choices=["changed", "all"],
                        help="write the output that differs into the page, or all of it with its times")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        checkout = pathlib.Path(name)
        (checkout / "examples").symlink_to(arguments.page.resolve().parent.parent / "examples")
        (checkout / "build").mkdir()
        (checkout / "build" / "bin").symlink_to(arguments.build.resolve() / "bin")
        shell = Shell(checkout)

        def follow(match):
            if match[1] == "console":
                return f"```console\n{run_commands(shell, match[2], arguments.update)}```"
            edit(shell.folder, match[2])
            return match[0]

        page = BLOCK.sub(follow, arguments.page.read_text())
        shell.process.communicate()
    if arguments.update:
        arguments.page.write_text(page)


main()
