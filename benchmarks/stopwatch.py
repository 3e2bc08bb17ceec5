"""Run a command and write what it cost: python stopwatch.py REPORT COMMAND...

The kernel starts a child's peak memory at its parent's size, so the parent has to be a process
as small as this one, not a benchmark that holds a corpus.
"""

import os
import sys
import time

if __name__ == "__main__":
    report, *command = sys.argv[1:]
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    wall = time.perf_counter() - began
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with open(report, "w") as file:
        print(wall, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, file=file)
    sys.exit(os.waitstatus_to_exitcode(status))
