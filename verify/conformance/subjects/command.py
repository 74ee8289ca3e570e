"""An implementation in any language: a child process that answers each problem line with one line."""

import json
import os
import re
import selectors
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from lpsbm.solvers import InputError
from lpsbm.solvers.tasks import Problem

from ..declaration import Declaration
from ..judge import judge_class
from ..verdicts import NoAnswer, Verdict, crash
from .base import Subject

MAX_ANSWER_BYTES = 2**23
"""An answer may be this long, and a thousand bytes longer for each node."""
GRACE = 0.5
"""Seconds that a child gets after its input ends."""
_NOT_RUN = (126, 127)
_SUPERVISOR = Path(__file__).with_name("supervisor.py")


class Command(Subject):
    def __init__(self, command: str) -> None:
        if sys.platform == "win32":
            raise InputError("command: a command is checked on Linux or macOS; here, check a Python function")
        if not command.strip() or "\0" in command:
            raise InputError("command: expected a shell command")
        self.command, self.name = command, _from_home(command)
        self._child: _Child | None = None
        self._ever_answered = False

    def ask(self, problem: Problem, seconds: float) -> object:
        fresh = self._child is None
        child = self._child = self._child or _Child(self.command)
        try:
            # A first answer has as long again, to load and to compile.
            line = child.exchange(problem, seconds * (1 + fresh))
            self._ever_answered = True
            try:
                return json.loads(line)
            except (ValueError, RecursionError):
                raise _garbage(f"this is no line of JSON: {_excerpt(line)}") from None
        except NoAnswer:
            child.stop()
            self._child, self.restarts = None, self.restarts + 1
            if child.process.returncode in _NOT_RUN and not self._ever_answered:
                raise InputError(f"command: it cannot be run: {child.last_errors()}") from None
            raise

    def snippet(self, problem: Problem, declared: Declaration) -> str:
        if not judge_class(problem.task).repeatable:  # Only the check can tell whether draws are right.
            return f"echo {shlex.quote(problem.line())} | {self.rerun(declared, 0)} --problems -"
        compound = any(sign in self.name for sign in ";&|\n")
        command = f"sh -c {shlex.quote(self.name)}" if compound else self.name
        return f"echo {shlex.quote(problem.line())} | {command}"

    def rerun(self, declared: Declaration, seed: int) -> str:
        words = ["lpsbm", "check", declared.task, "--command", self.name, *flags(declared)]
        return shlex.join([*words, "--seed", str(seed)])

    def close(self) -> None:
        if child := self._child:
            self._child = None
            try:
                child.finish()
            finally:
                child.stop()


def _from_home(command: str) -> str:
    """The same command with ~ for the home folder, whose name does not belong in a shared report."""
    home = os.environ.get("HOME", "").rstrip("/")
    if not home or any(quote in command for quote in "'\"\\"):  # The shell expands no ~ in quotes.
        return command
    return re.sub(rf"(?<!\S){re.escape(home)}/", "~/", command)


def flags(declared: Declaration) -> list[str]:
    """The declaration as options of `lpsbm check`."""
    words = []
    for name, value in declared.options().items():
        flag = f"--{name.replace('_', '-')}"
        if name == "fixed":
            words += [word for field, fixed in value.items() for word in (flag, f"{field}={fixed}")]
        else:
            words += [flag] if value is True else [flag, ",".join(value) if name == "without" else str(value)]
    return words


class _Child:
    """No read or write here can block, and what is kept of the child's output is bounded."""

    def __init__(self, command: str) -> None:
        lifeline, self.held = os.pipe()
        launch = [sys.executable, "-I", "-S", str(_SUPERVISOR), str(lifeline), command]
        pipe = subprocess.PIPE
        try:
            self.process = subprocess.Popen(
                launch, 0, stdin=pipe, stdout=pipe, stderr=pipe, pass_fds=[lifeline], start_new_session=True
            )
        finally:
            os.close(lifeline)
        assert self.process.stdin and self.process.stdout and self.process.stderr  # noqa: PT018
        self.stdin, self.stdout, self.stderr = self.process.stdin, self.process.stdout, self.process.stderr
        for stream in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(stream.fileno(), False)
        self.unsent, self.output, self.errors = memoryview(b""), bytearray(), b""
        self.open, self.received, self.answered = {self.stdout, self.stderr}, 0, False

    def exchange(self, problem: Problem, seconds: float) -> bytes:
        deadline, most_bytes = time.monotonic() + seconds, MAX_ANSWER_BYTES + 1000 * problem.nodes
        self.pump(0)
        if self.output:
            raise _garbage(f"it wrote a line that answers no problem: {_excerpt(self.output)}")
        self.unsent = memoryview(problem.line().encode() + b"\n")
        self.received = 0
        while True:
            if b"\n" in self.output or (self.output and self.stdout not in self.open):
                line, _, rest = self.output.partition(b"\n")
                self.output, self.answered = rest.lstrip(), True
                return bytes(line)
            if self.received > most_bytes:
                raise _garbage(f"it floods its output: {most_bytes:,} bytes held no answer")
            if self.stdout not in self.open:
                raise crash(self.how_it_ended())
            if (left := deadline - time.monotonic()) <= 0:
                why = self.why_silent()
                raise NoAnswer(
                    Verdict.TIMED_OUT, f"no answer came in {seconds:.3g} s{why}", "buffered" if why else ""
                )
            self.pump(left)

    def pump(self, seconds: float) -> None:
        with selectors.PollSelector() as selector:
            for stream in self.open:
                selector.register(stream, selectors.EVENT_READ)
            if self.unsent:
                selector.register(self.stdin, selectors.EVENT_WRITE)
            ready = [key.fileobj for key, _ in selector.select(min(seconds, 60))]
        if self.stdin in ready:
            try:
                self.unsent = self.unsent[self.stdin.write(self.unsent) or 0 :]
            except BrokenPipeError:
                self.unsent = memoryview(b"")
        for stream in self.open.intersection(ready):
            data = stream.read(2**20)
            if data == b"":
                self.open.remove(stream)
            elif data and stream is self.stdout:
                self.output += data if self.output else data.lstrip()
                self.received += len(data)
            elif data:
                self.errors = (self.errors + data)[-4000:]

    def finish(self) -> None:
        """End its input, and give it a moment to leave by itself."""
        self.unsent, deadline = memoryview(b""), time.monotonic() + GRACE
        self.stdin.close()
        while self.open and self.received < MAX_ANSWER_BYTES and (left := deadline - time.monotonic()) > 0:
            self.pump(left)

    def stop(self) -> None:
        os.close(self.held)
        self.process.wait()
        for stream in (self.stdin, self.stdout, self.stderr):
            stream.close()

    def why_silent(self) -> str:
        if self.output:
            return f"; its line has no end: {_excerpt(self.output)}"
        if self.answered:
            return ""
        self.finish()
        return (
            "; one came once its input was closed, so it must read line by line and flush"
            if self.output
            else ""
        )

    def how_it_ended(self) -> str:
        self.finish()
        how = "closed its output"
        with suppress(subprocess.TimeoutExpired, ValueError):
            code = self.process.wait(GRACE)
            how = f"exited with status {code}"
            how += f" ({signal.Signals(code - 128).name})" if code > 128 else ""
        return f"it {how} before it answered" + (f": {words}" if (words := self.last_errors()) else "")

    def last_errors(self) -> str:
        return "\n".join(self.errors.decode(errors="replace").strip().splitlines()[-8:])[-800:]


def _garbage(detail: str) -> NoAnswer:
    return NoAnswer(Verdict.GARBAGE, detail, "output")


def _excerpt(data: bytes | bytearray) -> str:
    return repr(data.strip()[:120].decode(errors="replace"))
