"""Run a command on Linux and write what it cost: python stopwatch.py REPORT COMMAND...

The kernel starts a child's peak memory at its parent's size, so the parent has to be a process
as small as this one, not a benchmark that holds a corpus.
"""

import os
import signal
import sys
import time
from contextlib import suppress

_SAMPLE_SECONDS = 0.1


def bytes_held(pid: int) -> int:
    """By a process and its children, with a page that they share counted once."""
    total = 0
    with suppress(OSError), open(f"/proc/{pid}/task/{pid}/children") as children:
        for each in (pid, *map(int, children.read().split())):
            with open(f"/proc/{each}/smaps_rollup") as sizes:
                total += sum(int(line.split()[1]) for line in sizes if line.startswith("Pss:"))
    return total * 1024


if __name__ == "__main__":
    report, *command = sys.argv[1:]
    began, peak = time.perf_counter(), 0
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGCHLD})
    pid = os.posix_spawnp(command[0], command, os.environ, setsigmask=())
    while not signal.sigtimedwait({signal.SIGCHLD}, _SAMPLE_SECONDS):
        peak = max(peak, bytes_held(pid))
    _, status, usage = os.wait4(pid, 0)
    wall = time.perf_counter() - began
    peak = max(peak, usage.ru_maxrss * 1024)
    with open(report, "w") as file:
        print(wall, usage.ru_utime + usage.ru_stime, peak / 1e6, file=file)
    sys.exit(os.waitstatus_to_exitcode(status))
