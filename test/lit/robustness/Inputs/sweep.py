"""sweep.py LIBRARY PROGRAM FUNCTION...: makes each function fail from its first call on, then its second, and so on.

Every run must print `right` and succeed, or print an error of libacc's and exit with 1. Prints the first line of each
different message."""
import itertools
import os
import re
import subprocess
import sys

library, program, *functions = sys.argv[1:]
for function in functions:
    messages = set()
    for call in itertools.count(1):
        environment = {**os.environ, "LD_PRELOAD": library, "FAULT": f"{function}:{call}"}
        ran = subprocess.run([program], env=environment, capture_output=True, text=True, timeout=600)
        is_right = ran.returncode == 0 and ran.stdout == "right\n"
        is_clear = ran.returncode == 1 and not ran.stdout and re.search(r"error: .* \[acc_error_\w+\]", ran.stderr)
        was_injected = "injected" in ran.stderr
        if not (is_right or (is_clear and was_injected)) or (call == 1 and not was_injected):
            sys.exit(f"{function}:{call}: {ran}")
        if not was_injected:
            break
        messages.update(line for line in ran.stderr.splitlines() if re.search("(error|warning): ", line))
    for message in sorted(messages):
        print(f"{function}: {message}")
