"""Draw seeded points of a model over a prime field. A seed gives the same point on every machine."""

from census.kernels.bits import members
from census.kernels.field import PRIME, sub
from census.kernels.jit import Matrix, Vector, kernel, matrix
from census.kernels.linalg import determinant, identity_matrix, inverse, multiply, transpose

SEED = 20270102


def shift_right(word: int, places: int) -> int:
    """Return a logical shift of the low 64 bits."""
    return (word & 0xFFFF_FFFF_FFFF_FFFF) >> places


@kernel
def mix(seed: int, index: int) -> int:
    """Return the seed numbered `index` that derives from `seed`: 61 bits of SplitMix64."""
    # Signed constants and unreduced products give the same low 64 bits interpreted and compiled.
    word = seed + SEED - (index + 1) * 0x61C8864680B583EB
    word = (word ^ shift_right(word, 30)) * -0x40A7B892E31B1A47
    word = (word ^ shift_right(word, 27)) * -0x6B2FB644ECCEEE15
    return shift_right(word ^ shift_right(word, 31), 3)


@kernel
def draw(seed: int, index: int, prime: int) -> int:
    """Return a pseudo-random element of the field."""
    return mix(seed, index) % PRIME if prime == PRIME else mix(seed, index) % prime


@kernel
def structure_matrix(parents: Vector, seed: int, prime: int) -> Matrix:
    """Return I − Λ at the point of `seed`."""
    n = len(parents)
    structure = identity_matrix(n)
    for head in range(n):
        for tail in members(parents[head]):
            structure[tail][head] = sub(0, draw(seed, 2 * (tail * n + head), prime), prime)
    return structure


@kernel
def error_covariance(n: int, a: int, b: int, seed: int, prime: int) -> int:
    """Return Ω[a, b] at the point of `seed`, if the graph leaves it free."""
    return draw(seed, 2 * (min(a, b) * n + max(a, b)) + 1, prime)


@kernel
def error_matrix(siblings: Vector, seed: int, prime: int) -> Matrix:
    """Return Ω at the point of `seed`."""
    n = len(siblings)
    errors = matrix(n, n)
    for a in range(n):
        for b in members(siblings[a] | 1 << a):
            errors[a][b] = error_covariance(n, a, b, seed, prime)
    return errors


@kernel
def model_point(parents: Vector, siblings: Vector, seed: int, prime: int) -> tuple[Matrix, Matrix, Matrix]:
    """Return I − Λ, the half-trek sums H = Ω (I − Λ)^-1, and Σ = (I − Λ)^-T H, at the point of `seed`."""
    # Over millions of graphs, a small prime does meet a singular I − Λ.
    while prime != PRIME and not determinant(structure_matrix(parents, seed, prime), len(parents), prime):
        seed += 1
    structure = structure_matrix(parents, seed, prime)
    paths = inverse(structure, prime)
    half_treks = multiply(error_matrix(siblings, seed, prime), paths, prime)
    return structure, half_treks, multiply(transpose(paths), half_treks, prime)
