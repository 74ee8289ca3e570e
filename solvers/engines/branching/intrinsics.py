"""Operations that Numba has no name for: 16 integers or 32 floats at once, and cells that threads share.

Numba does not vectorise loops this short. LLVM turns these into whatever the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
FLOAT_LANES = 32


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.real = dtype, dtype == types.float32
        element, count = (ir.FloatType(), FLOAT_LANES) if self.real else (ir.IntType(dtype.bitwidth), LANES)
        self.vector = ir.VectorType(element, count)
        super().__init__(f"lanes({dtype})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of element `arguments[1]` of the contiguous array `arguments[0]`, read as flat."""
    return builder.gep(
        context.make_array(signature.args[0])(context, builder, arguments[0]).data, [arguments[1]]
    )


def _spread(builder: Any, lanes: Lanes, value: Any) -> Any:
    """Lanes as they are, and a number in every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    element = lanes.vector.element
    if lanes.real:
        value = builder.fptrunc(value, element)
    else:
        value = (builder.trunc if value.type.width > element.width else builder.sext)(value, element)
    first = builder.insert_element(lanes.vector(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes.vector.count)(None))


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, array: Any, start: Any) -> Any:
    lanes = Lanes(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, arguments), lanes.vector.as_pointer())
        return builder.load(address, align=4, typ=lanes.vector)

    return lanes(array, types.intp), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), lanes.vector.as_pointer())
        builder.store(arguments[2], address, align=4)

    return types.void(array, types.intp, lanes), emit


@intrinsic  # type: ignore[untyped-decorator]
def zeros(_: Any, array: Any) -> Any:
    """Lanes of the array's type."""
    lanes = Lanes(array.dtype)
    return lanes(array), lambda *_: lanes.vector(None)


def _lanewise(combine: Callable[[Any, Any, Any], Any]) -> Any:
    """An operation on lanes and either more lanes or a number."""

    def operation(_: Any, a: Any, b: Any) -> Any:
        return a(a, b), lambda _, builder, __, x: combine(builder, x[0], _spread(builder, a, x[1]))

    return intrinsic(operation)


def _arithmetic(name: str) -> Any:
    def combine(builder: Any, a: Any, b: Any) -> Any:
        if isinstance(a.type.element, ir.FloatType):
            return getattr(builder, f"f{name}")(a, b, flags=["contract"])
        return getattr(builder, name)(a, b)

    return _lanewise(combine)


@intrinsic  # type: ignore[untyped-decorator]
def dot(_: Any, a: Any, b: Any) -> Any:
    """Of two lanes of floats."""

    def emit(_: Any, builder: Any, __: Any, x: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), a.vector])
        add = cgutils.get_or_insert_function(
            builder.module, kind, f"llvm.vector.reduce.fadd.v{FLOAT_LANES}f32"
        )
        return builder.call(add, [ir.FloatType()(0), builder.fmul(*x)], fastmath=["reassoc", "nsz"])

    return types.float32(a, b), emit


def _across(name: str) -> Any:
    def operation(_: Any, a: Any) -> Any:
        def emit(_: Any, builder: Any, __: Any, x: Any) -> Any:
            kind = ir.FunctionType(a.vector.element, [a.vector])
            full_name = f"llvm.vector.reduce.{name}.v{LANES}i{a.dtype.bitwidth}"
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), x)

        return a.dtype(a), emit

    return intrinsic(operation)


def _atomic(name: str) -> Any:
    def operation(_: Any, array: Any, index: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, x: Any) -> Any:
            return builder.atomic_rmw(name, _address(context, builder, signature, x), x[2], "monotonic")

        return array.dtype(array, types.intp, array.dtype), emit

    return intrinsic(operation)


@intrinsic  # type: ignore[untyped-decorator]
def peek(_: Any, array: Any, index: Any) -> Any:
    """Read a cell that another thread may have changed."""

    def emit(context: Any, builder: Any, signature: Any, x: Any) -> Any:
        return builder.load_atomic(_address(context, builder, signature, x), "monotonic", 8)

    return types.int64(array, types.intp), emit


@intrinsic  # type: ignore[untyped-decorator]
def call(_: Any, address: Any) -> Any:
    """Call the C function at this address, which takes nothing and returns nothing."""

    def emit(context: Any, builder: Any, signature: Any, x: Any) -> None:
        builder.call(builder.inttoptr(x[0], ir.FunctionType(ir.VoidType(), []).as_pointer()), [])

    return types.void(types.int64), emit


def _infix(symbol: Any, operation: Any) -> None:
    @overload(symbol)
    def _(a, b):  # type: ignore[no-untyped-def]
        return (lambda a, b: operation(a, b)) if isinstance(a, Lanes) else None


least = _lanewise(lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
below = _lanewise(lambda builder, a, b: builder.zext(builder.icmp_signed("<", a, b), a.type))
"""1 in each lane where the first is smaller, else 0."""
first = _lanewise(
    lambda builder, a, b: builder.select(
        builder.icmp_signed("<", a.type(list(range(LANES))), b), a, a.type(None)
    )
)
"""The first so many lanes, and 0 in the rest."""
total, greatest, smallest = _across("add"), _across("smax"), _across("smin")
fetch_add, fetch_min = _atomic("add"), _atomic("min")

_infix(operator.add, _arithmetic("add"))
_infix(operator.sub, _arithmetic("sub"))
_infix(operator.mul, _arithmetic("mul"))
_infix(operator.rshift, _lanewise(ir.IRBuilder.ashr))
