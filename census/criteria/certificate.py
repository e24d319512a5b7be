"""A certificate holds a graph, and proofs about it in its own node names.

A step works on the covariance matrix S of a derived graph, which its `derivation` reaches from Σ. Below, "v less P"
is the node v less the effects of its parents P, all of which earlier steps have solved.
"""

from typing import Annotated, BinaryIO, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from census.errors import InputError

MAX_BYTES = 64 << 20


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Graph(_Data):
    nodes: list[str]
    directed: list[tuple[str, str]]
    bidirected: list[tuple[str, str]]
    latent: list[str] = []


class Reduction(_Data):
    """A reduction leads to a smaller graph, by a theorem of Drton's survey, whose numbers this module uses.

    `ancestral` keeps `nodes`, which hold all their parents, and that block of the matrix (Theorem 5.1).
    `component` keeps the edges into the block `nodes`, and applies Tian's map (Theorem 6.1).
    """

    kind: Literal["ancestral", "component"]
    nodes: list[str]


class Trek(_Data):
    """`left` climbs from the source and `right` descends to the target. The tops are equal or siblings."""

    left: list[str] = Field(min_length=1)
    right: list[str] = Field(min_length=1)


class HalfTrekProof(_Data):
    """This solves the edges from `tails` by instruments for `head` less `known`.

    Each instrument is the start of a trek, less its parents in `subtracted`.
    """

    rule: Literal["half_trek"] = "half_trek"
    derivation: list[Reduction]
    head: str
    tails: list[str] = Field(min_length=1)
    known: list[str]
    treks: list[Trek]
    subtracted: dict[str, list[str]]


class MinorProof(_Data):
    """This solves one edge as det S[rows, `columns` and the head less `known`] / det S[rows, `columns` and `tail`].

    The treks start at the rows, and show that the divisor is not 0. The cuts, one node fewer, trek-separate the rows
    from `columns` and from the head less `tail` and `known`.
    """

    rule: Literal["minor"] = "minor"
    derivation: list[Reduction]
    head: str
    tail: str
    known: list[str]
    columns: list[str]
    treks: list[Trek]
    left_cut: list[str]
    right_cut: list[str]


class LatentProof(_Data):
    """This solves the edges from observed nodes into `head`. Half-treks lead to their tails and the `proxies`."""

    rule: Literal["latent_half_trek"] = "latent_half_trek"
    head: str
    factors: list[str]
    proxies: list[str]
    treks: list[Trek]


class Cycle(_Data):
    """By Theorem 7.2, a directed cycle shows that the graph is not globally identifiable."""

    kind: Literal["cycle"] = "cycle"
    nodes: list[str] = Field(min_length=2)


class Subgraph(_Data):
    """Bidirected edges connect these nodes, and all lead to `sink`. Theorem 7.3 rules out global identifiability."""

    kind: Literal["subgraph"] = "subgraph"
    nodes: list[str] = Field(min_length=2)
    sink: str


class Isolations(_Data):
    """These reductions free each node of its siblings. No obstruction allows that, so the graph is injective."""

    kind: Literal["isolations"] = "isolations"
    derivations: dict[str, list[Reduction]]


class Certificate(_Data):
    """The steps identify every directed edge among observed nodes but `unsolved`, of which nothing is claimed.

    Global identifiability is settled for mixed graphs only.
    """

    graph: Graph
    criterion: str
    steps: list[Annotated[HalfTrekProof | MinorProof | LatentProof, Field(discriminator="rule")]]
    unsolved: list[tuple[str, str]]
    global_identifiability: Annotated[Cycle | Subgraph | Isolations, Field(discriminator="kind")] | None


def read_certificate(file: BinaryIO) -> Certificate:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"the certificate is over the limit of {MAX_BYTES >> 20} MB")
    try:
        return Certificate.model_validate_json(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("the certificate is not UTF-8 text; save it with the encoding UTF-8") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(
            f"this is not a certificate as `census certificate --json` writes it: {place}: {first['msg']}"
        ) from error
