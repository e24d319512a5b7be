"""Give compiled code a population count, and an iterator over bit masks that costs what a hand-written loop does."""

from typing import Any

from census.kernels.bits import members
from census.libraries import importing

with importing("numba"):
    from numba import int64, types
    from numba.core import cgutils
    from numba.core.imputils import RefType, iternext_impl
    from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


class Members(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("members", int64)


@register_model(Members)
class _MembersModel(models.StructModel):
    def __init__(self, manager: Any, iterator: Members) -> None:
        super().__init__(manager, iterator, [("remaining", types.EphemeralPointer(int64))])


@intrinsic
def population(context: Any, mask: Any) -> Any:
    return int64(int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@type_callable(members)
def _type_members(context: Any) -> Any:
    return lambda mask: Members()


@lower_builtin(members, types.Integer)
def _start(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    mask = context.cast(builder, arguments[0], signature.args[0], int64)
    iterator.remaining = cgutils.alloca_once_value(builder, mask)
    return iterator._getvalue()


@lower_builtin("iternext", Members)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], arguments[0])
    mask = builder.load(iterator.remaining)
    result.set_valid(builder.icmp_unsigned("!=", mask, mask.type(0)))
    result.yield_(builder.cttz(mask, cgutils.false_bit))
    builder.store(builder.and_(mask, builder.sub(mask, mask.type(1))), iterator.remaining)
