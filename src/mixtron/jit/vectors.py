"""Our vector code works on a `Block` of 16 floats, which stays in registers inside a kernel.

LLVM vectorises short loops over labels poorly, so rows of labels are padded to whole blocks, and
kernels say `load(row, j) + load(other, j)` themselves. This is generic LLVM, which becomes one
AVX-512 instruction, two of AVX2, or four of SSE or NEON. A block is also one cache line.
A loop over three blocks costs more than the work in it, so a *wide* block is several side by side.

An index is an integer, or a tuple of them for an array of several dimensions, and is never checked.
"""

import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from mixtron.jit.compiler import OF_STEPS
from mixtron.jit.primitives import LANES, QUARTER

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)
_QUARTER_FLOATS = ir.VectorType(ir.FloatType(), QUARTER)


class Block(types.Type):
    """numba's type for 16 floats in registers, or for a multiple of that, up to 64."""

    def __init__(self, lanes: int) -> None:
        super().__init__(f"Block{lanes}")
        self.parts = lanes // LANES


block = Block(LANES)


@register_model(Block)
class _BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        wide = ir.ArrayType(_FLOATS, numba_type.parts)
        super().__init__(manager, numba_type, _FLOATS if numba_type == block else wide)


def _parts(context: Any, builder: Any, value: Any, value_type: Any, count: int = 1) -> list[Any]:
    """Split a block into vectors of 16, or repeat a scalar in so many."""
    if isinstance(value_type, Block) and value_type != block:
        return [builder.extract_value(value, part) for part in range(value_type.parts)]
    return [_as_block(context, builder, value, value_type)] * count


def _whole(builder: Any, parts: list[Any]) -> Any:
    return parts[0] if len(parts) == 1 else cgutils.pack_array(builder, parts)


def _address(context: Any, builder: Any, signature: Any, args: Any, pointee: Any) -> Any:
    array_type, index_type = signature.args[:2]
    indices, index_types = [args[1]], [index_type]
    if isinstance(index_type, types.BaseTuple):
        indices, index_types = cgutils.unpack_tuple(builder, args[1]), list(index_type)
    indices = [
        context.cast(builder, *pair, types.intp) for pair in zip(indices, index_types, strict=True)
    ]
    array = context.make_array(array_type)(context, builder, args[0])
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, indices)
    return builder.bitcast(pointer, pointee.as_pointer())


def _call(builder: Any, name: str, result: Any, args: list[Any]) -> Any:
    function_type = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), args)


def _as_block(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    if value_type == block:
        return value
    scalar = context.cast(builder, value, value_type, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), scalar, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)([0] * LANES))


def _holds_floats(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


def _loader(array: Any, result: Block, *arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        stored = ir.VectorType(context.get_data_type(array.dtype), LANES)
        first = _address(context, builder, signature, args, stored)
        addresses = (builder.gep(first, [_INT(part)]) for part in range(result.parts))
        parts = [builder.load(address, align=array.dtype.bitwidth // 8) for address in addresses]
        return _whole(
            builder, [p if stored == _FLOATS else builder.sitofp(p, _FLOATS) for p in parts]
        )

    readable = array.dtype in (types.float32, types.int16) and array.layout == "C"
    return (result(array, *arguments), emit) if readable else None


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Read the block that starts at an index, from floats or from narrow integers."""
    return _loader(array, block, index)


@intrinsic(prefer_literal=True)
def load_wide(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Read a block of so many lanes, which must be a constant."""
    return _loader(array, Block(lanes.literal_value), index, lanes)


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write a block at an index. A scalar value fills the block."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        first = _address(context, builder, signature, args, _FLOATS)
        for number, part in enumerate(_parts(context, builder, args[2], value)):
            builder.store(part, builder.gep(first, [_INT(number)]), align=4)

    return (types.void(array, index, value), emit) if _holds_floats(array) else None


def _filler(result: Block, value: Any, *arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _whole(builder, _parts(context, builder, args[0], value, result.parts))

    return result(value, *arguments), emit


@intrinsic
def filled(_: Any, value: Any) -> Any:
    """Make a block with one value in every lane."""
    return _filler(block, value)


@intrinsic(prefer_literal=True)
def filled_wide(_: Any, value: Any, lanes: Any) -> Any:
    """Make such a block of so many lanes, which must be a constant."""
    return _filler(Block(lanes.literal_value), value, lanes)


def _prefetching(closeness: int) -> Any:
    """Make an operation that starts loading the cache line at an index, without waiting for it."""

    @intrinsic
    def operation(_: Any, array: Any, index: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
            read, keep, data = _INT(0), _INT(closeness), _INT(1)
            address = _address(context, builder, signature, args, ir.IntType(8))
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, read, keep, data])

        return types.void(array, index), emit

    return operation


# The second stops at the second-level cache, which can wait for more lines at once.
prefetch, prefetch_far = _prefetching(3), _prefetching(2)


def _by_part(context: Any, builder: Any, signature: Any, args: Any, combine: Any) -> list[Any]:
    """Combine the arguments 16 lanes at a time. A scalar stands for a block full of it."""
    count = max(getattr(each, "parts", 1) for each in signature.args)
    split = (
        _parts(context, builder, *pair, count) for pair in zip(args, signature.args, strict=True)
    )
    return [combine(builder, *parts) for parts in zip(*split, strict=True)]


def _lanewise(combine: Callable[[Any, Any, Any], Any]) -> Any:
    """Make an operation on two blocks, or on a block and a scalar."""

    @intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _whole(builder, _by_part(context, builder, signature, args, combine))

        return (left if isinstance(left, Block) else right)(left, right), emit

    return operation


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _smaller(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, right), left, right)


@intrinsic
def lanes_at_least(_: Any, left: Any, right: Any) -> Any:
    """Make a mask whose bit i says whether left[i] >= right[i]."""

    def compare(builder: Any, left: Any, right: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">=", left, right), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        masks = _by_part(context, builder, signature, args, compare)
        return reduce(builder.or_, (builder.shl(m, m.type(k * LANES)) for k, m in enumerate(masks)))

    return types.int64(left, right), emit


@intrinsic
def where_larger(_: Any, left: Any, right: Any, value: Any, otherwise: Any) -> Any:
    """Make a block that is `value` where left > right, and `otherwise` elsewhere."""

    def choose(builder: Any, left: Any, right: Any, *choices: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", left, right), *choices)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _whole(builder, _by_part(context, builder, signature, args, choose))

    return left(left, right, value, otherwise), emit


def _across(combine: Callable[[Any, Any, Any], Any]) -> Any:
    """Reduce a block to a scalar by halves, in the same order on every CPU."""

    @intrinsic
    def reduction(_: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            parts = _parts(context, builder, args[0], value)
            lanes, half = reduce(partial(combine, builder), parts), LANES // 2
            while half:
                swapped = ir.VectorType(_INT, LANES)([lane ^ half for lane in range(LANES)])
                lanes = combine(builder, lanes, builder.shuffle_vector(lanes, lanes, swapped))
                half //= 2
            return builder.extract_element(lanes, _INT(0))

        return types.float32(value), emit

    return reduction


@intrinsic
def lowest_lane(_: Any, mask: Any) -> Any:
    """Find the lowest set bit of a mask that is not 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit


@intrinsic
def exp(_: Any, value: Any) -> Any:
    """Exponentiate values up to 0, to a relative 1e-6. Below -69 it gives 0, never a subnormal.

    exp(x) = 2^k exp(r), with k = round(x / ln 2), and a Taylor series in r = x - k ln 2.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def each(number: float, vector: Any = _FLOATS) -> Any:
            return vector([number] * LANES)

        integers, x = ir.VectorType(_INT, LANES), _larger(builder, args[0], each(-69.0))
        k = builder.fptosi(
            builder.fsub(builder.fmul(x, each(1 / math.log(2))), each(0.5)), integers
        )
        r = x
        for piece in (0.693359375, math.log(2) - 0.693359375):  # k times the first is exact
            r = builder.fsub(r, builder.fmul(builder.sitofp(k, _FLOATS), each(piece)))
        series = each(0.0)
        for n in range(6, -1, -1):
            series = builder.fadd(builder.fmul(series, r), each(1 / math.factorial(n)))
        exponent = builder.shl(builder.add(k, each(127, integers)), each(23, integers))
        result = builder.fmul(series, builder.bitcast(exponent, _FLOATS))
        return builder.select(builder.fcmp_ordered(">", x, each(-69.0)), result, each(0.0))

    return block(block), emit


maximum, minimum = _lanewise(_larger), _lanewise(_smaller)
largest, smallest, total = _across(_larger), _across(_smaller), _across(ir.IRBuilder.fadd)


def _define(symbols: list[Any], combine: Callable[[Any, Any, Any], Any]) -> None:
    operation = _lanewise(combine)

    def choose(left: Any, right: Any) -> Any:
        has_block = isinstance(left, Block) or isinstance(right, Block)
        return (lambda left, right: operation(left, right)) if has_block else None

    for symbol in symbols:
        overload(symbol, jit_options=OF_STEPS, strict=False)(choose)


_define([operator.add, operator.iadd], ir.IRBuilder.fadd)
_define([operator.sub, operator.isub], ir.IRBuilder.fsub)
_define([operator.mul, operator.imul], ir.IRBuilder.fmul)


def _lanes(numbers: list[int]) -> Any:
    return ir.VectorType(_INT, len(numbers))(numbers)


@intrinsic
def load_quarter(_: Any, array: Any, index: Any) -> Any:
    """Make a block of four floats and then zeros, for rows so short that four share a line."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        four = builder.load(_address(context, builder, signature, args, _QUARTER_FLOATS), align=4)
        chosen = _lanes([min(lane, QUARTER) for lane in range(LANES)])
        return builder.shuffle_vector(four, _QUARTER_FLOATS([0] * QUARTER), chosen)

    return (block(array, index), emit) if _holds_floats(array) else None


@intrinsic
def store_quarter(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write a block's first four floats at an index."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        four = builder.shuffle_vector(args[2], args[2], _lanes(list(range(QUARTER))))
        builder.store(four, _address(context, builder, signature, args, _QUARTER_FLOATS), align=4)

    return (types.void(array, index, block), emit) if _holds_floats(array) else None
