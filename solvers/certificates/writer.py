"""From a problem and its answer to a certificate, which is confirmed before anyone gets it."""

import gzip
import json
import math
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..clock import Clock, OutOfTime, Progress, compiling
from ..errors import EngineError, InputError
from ..exact.answers import Optimum
from ..exact.optimum import optimum
from ..files import atomic
from ..files.text import FilePath
from ..limits import TIME_LIMIT
from ..models import Model
from ..models.fields import exact_text
from . import checker
from .checker import MAX_CELLS, MAX_CLASSES, MAX_NODES, Problem

COUNTED = 10_000
"""A larger count of an incomplete list is not worth proving."""
WHOLE = 256
"""A problem with so few assignments is its own only leaf."""
_GRACE = 1.0
"""Seconds that confirming gets even if the proof used up the limit."""


@dataclass(frozen=True)
class Uncertified(Optimum):
    """An answer for which no certificate could be made. Its `message` says why."""

    def fields(self) -> dict[str, Any]:
        return super().fields() | {"certificate": None}


class Certificate(NamedTuple):
    answer: Optimum
    """As far as it is proved: a stopped answer has the proof's `bound`, and `count` may be dropped."""
    data: bytes | None
    """The file's content, or `None` with an `Uncertified` answer."""


def certified(
    line: Mapping[str, Any], path: FilePath, model: Model, *, time_limit: float, **options: Any
) -> Optimum:
    """Solve in at most half of the time, prove the answer in the rest, and write the certificate."""
    clock = Clock(time_limit, options.get("progress"))
    if not isinstance(path, str | os.PathLike) or Path(path).is_dir() or not Path(path).parent.is_dir():
        raise InputError(f"certificate: expected the name of a file, in a folder that exists; got {path!r}")
    answer = optimum(model, time_limit=time_limit / 2, **options)
    answer, data = _certificate(line, answer, clock)
    if data is not None:
        packed = os.fspath(path).lower().endswith(".gz")
        atomic.write(path, gzip.compress(data, 1, mtime=0) if packed else data)
    elif Path(path).exists():
        return replace(answer, message=f"{answer.message}; the earlier file of that name is unchanged")
    return answer


def certify(
    line: Mapping[str, Any],
    answer: Optimum,
    *,
    time_limit: float | None = TIME_LIMIT,
    progress: Progress | None = None,
) -> Certificate:
    """A confirmed certificate for an answer to a problem line. A wrong answer raises `EngineError`."""
    require_provable(line)
    return _certificate(line, answer, Clock(time_limit, progress))


def confirm(data: bytes, *, time_limit: float | None = checker.SECONDS) -> dict[str, Any]:
    """The `problem` and the `answer` that a certificate establishes. `data` is a file's content, unpacked.

    It raises `InputError` if the certificate is not confirmed.
    """
    clock = Clock(time_limit)
    try:
        read = checker.parse(data)
        checker.confirm(read, lambda: checker.require(clock.left, "time ran out"))
    except Exception as error:
        raise InputError(f"certificate: not confirmed: {error}") from error
    return {"problem": read["problem"], "answer": read["answer"]}


def require_provable(line: Mapping[str, Any]) -> None:
    if line["task"] not in checker.FIELDS:
        raise InputError(f"certificate: {line['task']} has none; only {', '.join(checker.FIELDS)} do")
    if line.get("sizes") is not None and any(np.ndim(size) for size in line["sizes"]):
        raise InputError("certificate: it needs fixed or free sizes, not ranges")


def _certificate(line: Mapping[str, Any], answer: Optimum, clock: Clock) -> Certificate:
    stated = json.dumps(dict(line), default=_plain, separators=(",", ":"))
    try:
        checker.within(answer.model.classes <= MAX_CLASSES, f"classes, {MAX_CLASSES}")
        checker.within(answer.model.graph.nodes * answer.model.classes <= MAX_CELLS, "nodes × classes")
        problem = Problem(json.loads(stated, parse_float=str))
        proved, proof = _prove_most(problem, answer, clock)
        rest = json.dumps({"answer": proved.fields(), "proof": proof}, separators=(",", ":"))
        data = f'{{"format":1,"problem":{stated},{rest[1:]}\n'.encode()
        checker.confirm(checker.parse(data), Clock(max(clock.left, _GRACE)).check)
        return Certificate(proved, data)
    except ValueError as error:
        raise EngineError(f"the answer's certificate was not confirmed: {error}") from None
    except OutOfTime:
        reason = "the proof was not finished within the limits; try a longer time limit"
    except OverflowError as limit:
        reason = str(limit)
    message = "; ".join(filter(None, [answer.message, f"no certificate was written: {reason}"]))
    return Certificate(Uncertified(**vars(replace(answer, message=message))), None)


def _prove_most(problem: Problem, answer: Optimum, clock: Clock) -> tuple[Optimum, dict[str, Any]]:
    """The checker counts optima one by one. Of an incomplete list, the count goes if that takes too long."""
    if answer.count is not None and answer.count <= checker.MAX_COUNT:
        if answer.count == len(answer.solutions) or problem.logarithmic:
            return _prove(problem, replace(answer, complete=answer.count == len(answer.solutions)), clock)
        if answer.count <= COUNTED:
            with suppress(OutOfTime):
                return _prove(problem, answer, clock.within(clock.left / 4))
    return _prove(problem, replace(answer, count=None, complete=False), clock)


def _prove(problem: Problem, answer: Optimum, clock: Clock) -> tuple[Optimum, dict[str, Any]]:
    """The answer as far as it is proved, and the proof."""
    stopped = answer.status == "stopped"
    if stopped and answer.value is None:
        raise OutOfTime
    limit = _limit(problem, answer, clock)
    infinity = math.ceil(limit) + 1 if math.inf in problem.costs else 0
    step, scale = problem.step, _scale(problem, infinity)
    minorant = problem.minorant(scale, math.ceil(infinity * scale))
    proof: dict[str, Any] = {"infinity": math.ceil(infinity * scale)}
    reached = math.floor(limit * scale)
    if problem.k == 1 or (problem.k ** min(problem.n, WHOLE) <= WHOLE and not stopped):
        proof["tree"] = [{}]
    elif problem.k == 2 and not problem.sizes and not minorant[3] and (minorant[2] <= 0).all():
        from .flow import maximum_flow

        if not problem.logarithmic:  # A flow is in integers of any size, so nothing need be rounded.
            scale = 4 / step
            minorant = problem.minorant(scale, 0)
        proof["flow"], least = maximum_flow(problem, minorant, clock)
        reached = least - 1
    else:
        checker.within(problem.n <= MAX_NODES, f"nodes, {MAX_NODES:,} unless the problem is a minimum cut")
        with compiling:
            from .tree import search

        # A search that will not end must leave time to confirm it.
        share = clock.within(clock.left / 3) if stopped else clock
        proof["tree"], reached = search(problem, minorant, reached, share, stopped=stopped)
    if stopped and problem.logarithmic:
        answer = replace(answer, bound=-(reached - 1) / scale * (1 - Fraction(1, 2**50)))
    elif stopped:
        answer = replace(answer, bound=(reached / scale // step + 1) * step + problem.offset)
    return answer, proof | {"scale": exact_text(scale)}


def _limit(problem: Problem, answer: Optimum, clock: Clock) -> Fraction:
    """The cost up to which the checker must see every assignment. For a stopped answer, at best."""
    fields = answer.fields()
    if answer.status == "stopped":
        fields["bound"] = fields.get("value", fields.get("log_joint"))
    return checker.claim(problem, fields, clock.extended(_GRACE).check)[1]


def _scale(problem: Problem, infinity: int) -> Fraction:
    """A power of two over the step, and about the largest at which a tree's sums fit in 64 bits."""
    step = problem.step
    steps = np.array([infinity if x == math.inf else math.ceil(abs(x) / step) for x in problem.costs], object)
    total = steps[problem.node].max(axis=1).sum() + steps[problem.edge].max(axis=(1, 2))[problem.kind].sum()
    total += steps[problem.non_edge].max() * problem.n**2
    return Fraction(2) ** (59 - (problem.k**2 * int(total + 1)).bit_length()) / step


def _plain(value: Any) -> Any:
    """What `json` cannot write. A decimal stays a number if a double spells it."""
    if isinstance(value, Decimal) and Decimal(repr(float(value))) == value:
        return float(value)
    if isinstance(value, np.ndarray | np.integer):
        return value.tolist()
    return list(value) if isinstance(value, range) else str(value)
