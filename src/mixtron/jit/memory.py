"""Memory that a kernel takes for itself, or shares with other threads.

Memory that it takes is known only by its address, and its owner must release it.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic

from mixtron.jit.kernels import inline_kernel

_malloc = types.ExternalFunction("malloc", types.intp(types.intp))
release = types.ExternalFunction("free", types.void(types.intp))
sleep = types.ExternalFunction("usleep", types.intc(types.uintc))  # in microseconds


@inline_kernel
def allocate(size: int) -> int:
    """Take so many bytes, which hold anything, and return their address."""
    address = _malloc(size)
    if not address:
        raise MemoryError
    return address


@intrinsic
def array_at(_: Any, address: Any, length: Any, dtype: Any) -> Any:
    """View the memory at an address as an array."""
    array_type = types.Array(dtype.dtype, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(array_type)(context, builder)
        size = args[1].type(context.get_abi_sizeof(context.get_data_type(array_type.dtype)))
        data = builder.inttoptr(args[0], array.data.type)
        context.populate_array(
            array, data=data, shape=[args[1]], strides=[size], itemsize=size, meminfo=None
        )
        return array._getvalue()

    return array_type(types.intp, types.intp, dtype), emit


@intrinsic
def fetch_and_add(_: Any, array: Any, index: Any, amount: Any) -> Any:
    """Add to array[index] atomically, and return what it was.

    A thread that gets a value by this also sees all that was written before that value was.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        return builder.atomic_rmw("add", address, args[2], "acq_rel")

    return array.dtype(array, types.intp, array.dtype), emit
