"""The `lpsbm` command.

Each subcommand is a module here with `add_arguments(parser)` and `run(args) -> int`. Its docstring heads its
help, and its `EXAMPLES`, if it has any, end it.
"""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from ..terminal import BAD_INPUT, FAILED, INTERRUPTED, OUT_OF_LIMITS, PIPE_CLOSED, complain

COMMANDS = {
    "verify": "check the papers' claims and write a report",
    "solve": "solve problem lines, or one task on a network file",
    "confirm": "check the proof that solve --certificate wrote",
    "diagnose": "tell whether label propagation suits a network",
    "inspect": "show what is read from a network file",
    "convert": "convert between λ and the block model's α, μ and ν",
    "export": "write a problem as LP or MPS, for a solver of your own",
    "check": "test another implementation against the oracle",
    "vectors": "write test vectors",
    "libraries": "test the installed label propagation libraries",
    "experiment": "rerun the papers' experiments",
    "replay": "run a stored counterexample again",
}

EXAMPLES = """\
examples:
  lpsbm verify
  lpsbm solve problems.jsonl
  lpsbm solve dlp --graph karate.gml --labels leaders.csv --lambda 1/2 --sizes 16,18
  lpsbm check dlp --command "python my_solver.py"

exit codes: 0 all is well, 1 a check failed, 2 bad input or usage, 3 a limit ran out first
"""


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return _run(_parse(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="lpsbm",
        description="A theorem checker and exact oracle for label propagation and stochastic block models.",
        epilog=EXAMPLES,
        formatter_class=layout,
    )
    parser.add_argument("-V", "--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=layout)
        if name in argv[:1]:
            module = import_module(f"{__name__}.{name}")
            command.description, command.epilog = module.__doc__, getattr(module, "EXAMPLES", None)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args, rest = parser.parse_known_args(_joined(argv))
    if rest:
        bare = getattr(args, "graph", "") is None and not rest[0].startswith("-")
        advice = f"; a network file is given as --graph {rest[0]}" if bare else ""
        commands.choices.get(argv[0], parser).error(f"unrecognized arguments: {' '.join(rest)}{advice}")
    if args.version:
        from importlib.metadata import version

        print("lpsbm", version("lpsbm"))
        parser.exit()
    if "run" not in args:
        parser.exit(BAD_INPUT, parser.format_help())
    return args


def _joined(argv: Sequence[str]) -> list[str]:
    """`--lambda -1/2` as `--lambda=-1/2`, since argparse would take the -1/2 for an option."""
    words: list[str] = []
    for word in argv:
        if words and re.fullmatch(r"--[\w-]+", words[-1]) and re.match(r"-\.?\d", word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def _run(args: argparse.Namespace) -> int:
    from lpsbm.solvers import EngineError, InputError

    try:
        code: int = args.run(args)
        sys.stdout.flush()
        return code
    except BrokenPipeError:
        raise
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return BAD_INPUT
    except (InputError, EngineError) as error:
        complain(str(error))
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except MemoryError:
        complain("out of memory; try a smaller problem")
        return OUT_OF_LIMITS
