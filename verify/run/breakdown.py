"""Tell a fault of the machine from a fault of the code: only the second says anything about a claim."""

import errno

_EXHAUSTED = (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.EIO)


class Breakdown(BaseException):
    """The machine failed under a check. It is no `Exception`, so that no search takes it for a finding."""


def cause(error: BaseException) -> str | None:
    """What the machine lacked, if that is why the error was raised."""
    if isinstance(error, Breakdown):
        return str(error)
    if isinstance(error, MemoryError):
        return "the machine ran out of memory"
    if isinstance(error, OSError) and error.errno in _EXHAUSTED:
        return f"the machine failed: {error.strerror}"
    if isinstance(error, ImportError) and not (error.name or "").startswith("lpsbm"):
        return f"a library cannot be loaded on this machine: {error}"
    return None


def pass_on(error: Exception) -> None:
    """For code that catches every error: the machine's own must still end the check."""
    if found := cause(error):
        raise Breakdown(found) from error
