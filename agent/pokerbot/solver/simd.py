"""An explicit SIMD type for numba kernels: a vector of eight float32 lanes.

LLVM lowers the operations to AVX2, SSE or NEON. Every index counts whole vectors from the start of
a C-contiguous float32 array, and is not bounds-checked.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types
from numpy.typing import NDArray

LANE_COUNT = 8
VECTOR_BYTES = 4 * LANE_COUNT
_CACHE_LINE_BYTES = 64

type Vector = Any
"""A value of the vector type. It supports `+`, `-`, `*` and `/`, in compiled code only."""
type FloatArray = NDArray[np.float32]

_IR_VECTOR = ir.VectorType(ir.FloatType(), LANE_COUNT)
_IR_SHUFFLE_MASK = ir.VectorType(ir.IntType(32), LANE_COUNT)
_TRANSPOSE_STAGES = (
    (1, (0, 8, 2, 10, 4, 12, 6, 14), (1, 9, 3, 11, 5, 13, 7, 15)),
    (2, (0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15)),
    (4, (0, 1, 2, 3, 8, 9, 10, 11), (4, 5, 6, 7, 12, 13, 14, 15)),
)
"""Butterfly stages: the distance between two rows, and the shuffle mask that yields each."""


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("float32x8")


@extending.register_model(_VectorType)
class _VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _IR_VECTOR)


_VECTOR = _VectorType()
_intrinsic = cast(Callable[[Callable[..., Any]], Callable[..., Any]], extending.intrinsic)


def allocate_vectors(vector_count: int) -> FloatArray:
    """Allocate a zeroed flat array of `vector_count` vectors, aligned to a cache line."""
    buffer = np.zeros(vector_count * LANE_COUNT + _CACHE_LINE_BYTES // 4, np.float32)
    start = -buffer.ctypes.data % _CACHE_LINE_BYTES // 4
    return buffer[start : start + vector_count * LANE_COUNT]


def _emit_pointer(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _IR_VECTOR.as_pointer()), [index], inbounds=True)


def _emit_shuffle(builder: Any, first: Any, second: Any, mask: tuple[int, ...]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(_IR_SHUFFLE_MASK, list(mask)))


@_intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Return vector `index` of `array`."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_emit_pointer(context, builder, array, *arguments), align=4)

    return _VECTOR(array, types.intp), emit


@_intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write `vector` to vector `index` of `array`."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _emit_pointer(context, builder, array, *arguments[:2]), align=4)

    return types.void(array, types.intp, _VECTOR), emit


@_intrinsic
def broadcast(_: Any, scalar: Any) -> Any:
    """Return a vector with `scalar` in every lane."""

    def emit(_context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        vector = builder.insert_element(_IR_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return _emit_shuffle(builder, vector, vector, (0,) * LANE_COUNT)

    return _VECTOR(types.float32), emit


@_intrinsic
def select_greater(_: Any, left: Any, right: Any, if_greater: Any, otherwise: Any) -> Any:
    """Return `if_greater` in the lanes where `left > right`, and `otherwise` in the others."""

    def emit(_context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments[:2]), *arguments[2:])

    return _VECTOR(_VECTOR, _VECTOR, _VECTOR, _VECTOR), emit


@_intrinsic
def maximum(_: Any, left: Any, right: Any) -> Any:
    """Return the lane-wise maximum."""

    def emit(_context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return _VECTOR(_VECTOR, _VECTOR), emit


@_intrinsic
def transpose(
    _: Any,
    source: Any,
    source_rows: Any,
    source_offset: Any,
    target: Any,
    target_rows: Any,
    target_offset: Any,
) -> Any:
    """Copy an 8×8 block, transposed.

    `source_rows` and `target_rows` are tuples of eight vector indices, to which `source_offset`
    and `target_offset` are added.
    """

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        def emit_pointers(array_type: Any, array: Any, rows: Any, offset: Any) -> list[Any]:
            indices = [builder.extract_value(rows, lane) for lane in range(LANE_COUNT)]
            return [
                _emit_pointer(context, builder, array_type, array, builder.add(index, offset))
                for index in indices
            ]

        block = [builder.load(row, align=4) for row in emit_pointers(source, *arguments[:3])]
        for distance, low_mask, high_mask in _TRANSPOSE_STAGES:
            for low in range(LANE_COUNT):
                if not low & distance:
                    pair = block[low], block[low + distance]
                    block[low] = _emit_shuffle(builder, *pair, low_mask)
                    block[low + distance] = _emit_shuffle(builder, *pair, high_mask)
        for vector, row in zip(block, emit_pointers(target, *arguments[3:]), strict=True):
            builder.store(vector, row, align=4)

    rows = types.UniTuple(types.intp, LANE_COUNT)
    return types.void(source, rows, types.intp, target, rows, types.intp), emit


def _register_operator(instruction: str, *operators: Callable[[Any, Any], Any]) -> None:
    def infer_type(_: Any) -> Any:
        return lambda left, right: _VECTOR if left == right == _VECTOR else None

    def emit(_context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=["contract"])  # permits FMA

    for function in operators:
        extending.type_callable(function)(infer_type)
        extending.lower_builtin(function, _VECTOR, _VECTOR)(emit)


_register_operator("fadd", operator.add, operator.iadd)
_register_operator("fsub", operator.sub, operator.isub)
_register_operator("fmul", operator.mul)
_register_operator("fdiv", operator.truediv)
