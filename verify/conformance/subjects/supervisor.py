"""Runs a shell command, and ends everything that it started when it or our own parent ends.

This is a script: `python supervisor.py LIFELINE COMMAND`. LIFELINE is a pipe that the parent holds open, so
it closes however the parent ends. The exit status is the command's, as a shell would give it.
"""

import os
import select
import signal
import sys

_SET_CHILD_SUBREAPER = 36


def main(lifeline: int, command: str) -> int:
    if sys.platform == "linux":  # Then even a process that leaves its session stays ours.
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.set_inheritable(lifeline, False)
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    defaults = (signal.SIGPIPE, signal.SIGXFSZ)
    shell = os.posix_spawn("/bin/sh", ["sh", "-c", command], os.environ, setpgroup=0, setsigdef=defaults)
    os.close(0)
    os.close(1)
    status = None
    while status is None and lifeline not in select.select([lifeline, woken], [], [])[0]:
        os.read(woken, 1024)
        ended, code = os.waitpid(shell, os.WNOHANG)
        status = os.waitstatus_to_exitcode(code) if ended else None
    _kill(-shell)
    while children := _children():
        for child in children:
            _kill(child)
            os.waitpid(child, 0)
    return 0 if status is None else status if status >= 0 else 128 - status


def _kill(target: int) -> None:
    try:  # noqa: SIM105  # Importing contextlib would slow each start.
        os.kill(target, signal.SIGKILL)
    except OSError:
        pass


def _children() -> list[int]:
    children = []
    for name in filter(str.isdecimal, os.listdir("/proc") if sys.platform == "linux" else ()):
        try:
            with open(f"/proc/{name}/stat", "rb") as file:
                if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    children.append(int(name))
        except (OSError, IndexError):
            pass
    return children


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2]))
