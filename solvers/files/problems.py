"""Problem lines: one JSON object for each problem."""

import json
from decimal import Decimal
from typing import Any

from ..errors import InputError
from ..limits import MAX_DIGITS
from ..models.fields import quote


def decode(line: str | bytes) -> Any:
    """A line of JSON, with each number as the decimal that it spells."""
    try:
        return json.loads(line, parse_float=Decimal, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON: {error.msg} at column {error.colno}") from None
    except UnicodeError:
        raise InputError("not JSON: the line is not UTF-8 text") from None
    except RecursionError:
        raise InputError("not a problem: its lists are nested too deeply") from None
    except (ValueError, ArithmeticError):
        raise InputError(f"a number may have at most {MAX_DIGITS:,} digits") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise InputError(f"{quote(name)}: the field is given twice")
        fields[name] = value
    return fields
