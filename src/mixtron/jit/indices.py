"""`Indices`, 16 integers in registers, with which a kernel reads a `Block` from 16 places.

They are 32 bits wide, and wrap round. A comparison gives a *mask*: -1 in the lanes where it holds,
and 0 elsewhere. Beside a vector, a scalar stands for a vector full of it.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from mixtron.jit.compiler import OF_STEPS
from mixtron.jit.vectors import _FLOATS, _INT, LANES, _address, _as_block, _call, block

_INTEGERS = ir.VectorType(_INT, LANES)
_ZEROS = _INTEGERS([0] * LANES)


class Indices(types.Type):
    """numba's type for 16 integers in registers."""


indices = Indices("Indices")


@register_model(Indices)
class _IndicesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _INTEGERS)


def _as_indices(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    if value_type == indices:
        return value
    scalar = context.cast(builder, value, value_type, types.int32)
    first = builder.insert_element(_INTEGERS(ir.Undefined), scalar, _INT(0))
    return builder.shuffle_vector(first, first, _ZEROS)


def _holds_integers(array: Any) -> bool:
    return bool(array.dtype in (types.int32, types.uint32) and array.layout == "C")


@intrinsic
def counting_from(_: Any, first: Any) -> Any:
    """Make the indices first, first + 1, and so on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        steps = _INTEGERS(list(range(LANES)))
        return builder.add(_as_indices(context, builder, args[0], first), steps)

    return indices(first), emit


@intrinsic
def load_indices(_: Any, array: Any, index: Any) -> Any:
    """Read the 16 integers that start at an index."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, _INTEGERS), align=4)

    return (indices(array, index), emit) if _holds_integers(array) else None


@intrinsic
def gather(_: Any, array: Any, places: Any, mask: Any) -> Any:
    """Read a block from places in the flattened array. A lane outside the mask is 0, and unread."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = context.make_array(array)(context, builder, args[0]).data
        pointers = builder.gep(start, [args[1]], source_etype=ir.FloatType())
        pointers.type = ir.VectorType(start.type, LANES)  # llvmlite knows only scalar addresses
        given = [pointers, _INT(4), builder.icmp_signed("<", args[2], _ZEROS), _FLOATS([0] * LANES)]
        return _call(builder, "llvm.masked.gather.v16f32.v16p0", _FLOATS, given)

    holds_floats = array.dtype == types.float32 and array.layout == "C"
    return (block(array, indices, indices), emit) if holds_floats else None


@intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """Make a block of `chosen` in the mask's lanes, and of `other` in the rest."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(args[1:], signature.args[1:], strict=True)
        blocks = [_as_block(context, builder, *pair) for pair in pairs]
        return builder.select(builder.icmp_signed("<", args[0], _ZEROS), *blocks)

    return block(indices, chosen, other), emit


def _define(symbol: Any, kind: Any, combine: Callable[[Any, Any, Any], Any]) -> None:
    """Define an operator that gives indices, for operands of which one is of this kind."""
    convert = _as_block if kind == block else _as_indices

    @intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pairs = zip(args, signature.args, strict=True)
            return combine(builder, *(convert(context, builder, *pair) for pair in pairs))

        return indices(left, right), emit

    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: operation(left, right)) if kind in (left, right) else None

    overload(symbol, jit_options=OF_STEPS, strict=False)(choose)


def _mask(compare: Callable[..., Any], relation: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, *operands: builder.sext(compare(builder, relation, *operands), _INTEGERS)


_define(operator.add, indices, ir.IRBuilder.add)
_define(operator.mul, indices, ir.IRBuilder.mul)
_define(operator.and_, indices, ir.IRBuilder.and_)
_define(operator.or_, indices, ir.IRBuilder.or_)
_define(operator.xor, indices, ir.IRBuilder.xor)
_define(operator.lt, indices, _mask(ir.IRBuilder.icmp_signed, "<"))
_define(operator.gt, indices, _mask(ir.IRBuilder.icmp_signed, ">"))
_define(operator.gt, block, _mask(ir.IRBuilder.fcmp_ordered, ">"))
