"""Give compiled code vector instructions, which the compiler does not find in short loops by itself.

A *pack* holds a complex number for each of several paths, each in its own *lane*. All run the same instructions.
Every operation is a correctly rounded sum, product or quotient, never fused or reordered, so each lane holds
the same bits on every machine, whatever the other lanes hold.
"""

import operator
from collections.abc import Callable
from typing import Any

from census.libraries import importing

with importing("numba"):
    from llvmlite import ir
    from numba import extending, types
    from numba.core import cgutils
    from numba.extending import models, overload, register_model

LANES = 8
CHUNK = 16

_REALS = ir.VectorType(ir.DoubleType(), LANES)
# A packed structure needs no alignment.
_PACK = ir.LiteralStructType([_REALS, _REALS], packed=True)

# Callers leave out an intrinsic's first argument, which its annotations cannot say.
intrinsic: Callable[..., Any] = extending.intrinsic

Pack = Any
_Parts = tuple[Any, Any]


class _PackType(types.Type):
    def __init__(self) -> None:
        super().__init__("Pack")


# This is the element type of arrays, as in `np.zeros(shape, PACK)`.
PACK: Any = _PackType()


@register_model(_PackType)
class _PackModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _PACK)


def _parts(builder: Any, value: Any) -> _Parts:
    return builder.extract_value(value, 0), builder.extract_value(value, 1)


def _pack(builder: Any, real: Any, imaginary: Any) -> Any:
    return builder.insert_value(builder.insert_value(_PACK(ir.Undefined), real, 0), imaginary, 1)


def _everywhere(builder: Any, scalar: Any, length: int = LANES) -> Any:
    first = builder.insert_element(ir.VectorType(scalar.type, length)(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), length)(None))


def _arithmetic(formula: Callable[..., _Parts], *operators: Any) -> None:
    """Define `operators` on two packs by a formula in their real and imaginary parts."""

    def generate(context: Any, builder: Any, signature: Any, packs: Any) -> Any:
        return _pack(builder, *formula(builder, *_parts(builder, packs[0]), *_parts(builder, packs[1])))

    @intrinsic
    def apply(context: Any, left: Any, right: Any) -> Any:
        return PACK(PACK, PACK), generate

    def implementation(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == right == PACK else None

    for symbol in operators:
        overload(symbol, strict=False, jit_options={"forceinline": True})(implementation)


def _product(ops: Any, a: Any, b: Any, c: Any, d: Any) -> _Parts:
    return ops.fsub(ops.fmul(a, c), ops.fmul(b, d)), ops.fadd(ops.fmul(a, d), ops.fmul(b, c))


_arithmetic(lambda ops, a, b, c, d: (ops.fadd(a, c), ops.fadd(b, d)), operator.add, operator.iadd)
_arithmetic(lambda ops, a, b, c, d: (ops.fsub(a, c), ops.fsub(b, d)), operator.sub, operator.isub)
_arithmetic(_product, operator.mul, operator.imul)


def _squared_modulus(builder: Any, real: Any, imaginary: Any) -> Any:
    return builder.fadd(builder.fmul(real, real), builder.fmul(imaginary, imaginary))


@intrinsic
def squared_modulus(context: Any, pack: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _pack(builder, _squared_modulus(builder, *_parts(builder, arguments[0])), _REALS(None))

    return PACK(PACK), generate


@intrinsic
def reciprocal(context: Any, pack: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        real, imaginary = _parts(builder, arguments[0])
        scale = builder.fdiv(_REALS([1.0] * LANES), _squared_modulus(builder, real, imaginary))
        return _pack(builder, builder.fmul(real, scale), builder.fneg(builder.fmul(imaginary, scale)))

    return PACK(PACK), generate


@intrinsic
def spread(context: Any, number: Any) -> Any:
    """Return the pack with `number` in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _pack(builder, *(_everywhere(builder, part) for part in _parts(builder, arguments[0])))

    return PACK(types.complex128), generate


@intrinsic
def lane_of(context: Any, pack: Any, lane: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = [builder.extract_element(part, arguments[1]) for part in _parts(builder, arguments[0])]
        return context.make_tuple(builder, types.complex128, parts)

    return types.complex128(PACK, types.int64), generate


@intrinsic
def choose(context: Any, lanes: Any, chosen: Any, other: Any) -> Any:
    """Return the pack that is `chosen` in the lanes of the bit mask `lanes`, and `other` elsewhere."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(ir.IntType(64), LANES)
        bits = builder.and_(_everywhere(builder, arguments[0]), words([1 << lane for lane in range(LANES)]))
        mask = builder.icmp_unsigned("!=", bits, words(None))
        pairs = zip(_parts(builder, arguments[1]), _parts(builder, arguments[2]), strict=True)
        return _pack(builder, *(builder.select(mask, *pair) for pair in pairs))

    return PACK(types.int64, PACK, PACK), generate


@intrinsic
def add_multiples(
    context: Any, scalars: Any, start: Any, table: Any, offset: Any, stride: Any, count: Any, sums: Any, row: Any
) -> Any:
    """For k below `count`, add scalars[start + k] times the `CHUNK` entries of `table` from offset + k·stride to
    a row of `sums`. The first two arrays have unsigned 32-bit entries and are read as flat; `sums` has 64-bit ones.
    """
    word, index = ir.IntType(64), types.int64
    half, whole = ir.VectorType(word, CHUNK // 2), ir.VectorType(word, CHUNK)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def address(array: int, position: Any) -> Any:
            data = context.make_array(signature.args[array])(context, builder, arguments[array]).data
            return builder.gep(data, [position])

        _, start, _, offset, stride, count, _, row = arguments
        even, odd = cgutils.alloca_once_value(builder, half(None)), cgutils.alloca_once_value(builder, half(None))
        with cgutils.for_range(builder, count) as loop:
            scalar = builder.load(address(0, builder.add(start, loop.index)))
            factor = _everywhere(builder, builder.zext(scalar, word), CHUNK // 2)
            # Each word holds two entries, the earlier in its low half.
            source = address(2, builder.add(offset, builder.mul(stride, loop.index)))
            pairs = builder.load(builder.bitcast(source, half.as_pointer()), align=4)
            low, high = builder.and_(pairs, half(2**32 - 1)), builder.lshr(pairs, half(32))
            for total, entries in (even, low), (odd, high):
                builder.store(builder.add(builder.load(total), builder.mul(entries, factor)), total)
        order = ir.VectorType(ir.IntType(32), CHUNK)([k // 2 + k % 2 * CHUNK // 2 for k in range(CHUNK)])
        totals = builder.shuffle_vector(builder.load(even), builder.load(odd), order)
        target = builder.bitcast(address(6, builder.mul(row, word(CHUNK))), whole.as_pointer())
        builder.store(builder.add(builder.load(target, align=8), totals), target, align=8)
        return context.get_dummy_value()

    return types.void(scalars, index, table, index, index, index, sums, index), generate
