"""Do arithmetic modulo a prime, which is `PRIME` or lies below 2^31."""

from census.kernels.jit import kernel

PRIME = 2**61 - 1
# This prime confirms what was found modulo PRIME.
SECOND_PRIME = 2**31 - 1
# Singular's fast prime fields end at 2^29.
SMALL_PRIMES = (536870909, 536870879, 536870869, 536870849, 536870839, 536870837)


def mul(a: int, b: int, prime: int) -> int:
    return a * b % prime


def invert(a: int, prime: int) -> int:
    return pow(a, -1, prime)


@kernel
def add(a: int, b: int, prime: int) -> int:
    total = a + b
    return total - prime if total >= prime else total


@kernel
def sub(a: int, b: int, prime: int) -> int:
    return a - b + prime if a < b else a - b
