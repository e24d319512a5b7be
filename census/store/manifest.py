"""The manifest says what a census holds and what made it, and has the checksums of its files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from census.errors import CensusError
from census.store.files import replacing

FORMAT = "sem-census"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
VIEWS = "views.sql"


class UnknownFormat(CensusError):
    """Another version of this program wrote the census."""


@dataclass(frozen=True)
class Receipt:
    """A receipt says what a shard held when it was written. `first` and `last` are its extreme keys."""

    table: str
    rows: int
    first: int | None
    last: int | None
    content: str
    sha256: str


def receipt_path(shard: Path) -> Path:
    return shard.with_suffix(".json")


def read_receipt(shard: Path) -> Receipt:
    return Receipt(**json.loads(receipt_path(shard).read_bytes()))


@dataclass(frozen=True)
class Part(Receipt):
    """A part is a published shard. `name` is its node count, then its number among the shards of that size."""

    name: str

    @property
    def nodes(self) -> int:
        return int(self.name.split("-")[0])

    @property
    def path(self) -> str:
        # Named after its bytes, so that a rebuild never changes a file under a reader.
        return f"tables/{self.table}/{self.name}.{self.sha256[:12]}.parquet"


@dataclass(frozen=True)
class Manifest:
    code_version: str
    libraries: dict[str, str]
    seeds: dict[str, int]
    config: dict[str, Any]
    parts: tuple[Part, ...]

    def parts_of(self, table: str) -> list[Part]:
        return [part for part in self.parts if part.table == table]

    def parts_with(self, table: str, keys: list[int]) -> list[Part]:
        """Return the table's files whose range holds one of these keys."""
        return [
            part
            for part in self.parts_of(table)
            if part.first is not None and part.last is not None
            if any(part.first <= key <= part.last for key in keys)
        ]

    def sizes_of(self, table: str) -> set[int]:
        """Return the numbers of nodes for which a table has files."""
        return {part.nodes for part in self.parts_of(table)}

    @property
    def row_counts(self) -> dict[str, int]:
        tables = dict.fromkeys(part.table for part in self.parts)
        return {table: sum(part.rows for part in self.parts_of(table)) for table in tables}

    def write(self, directory: Path) -> None:
        content = {"format": FORMAT, "format_version": FORMAT_VERSION, "row_counts": self.row_counts} | asdict(self)
        with replacing(directory / MANIFEST) as partial:
            partial.write_text(json.dumps(content, indent=1) + "\n")


def read_manifest(directory: Path) -> Manifest:
    path = directory / MANIFEST
    if not path.is_file():
        raise CensusError(
            f"there is no finished census in {directory}: it has no {MANIFEST}. "
            f"`census build --out {directory}` builds one, or resumes an unfinished build"
        )
    try:
        content = json.loads(path.read_bytes())
        if (content["format"], content["format_version"]) != (FORMAT, FORMAT_VERSION):
            raise UnknownFormat(
                f"{directory} holds format version {content['format_version']} of {content['format']}, "
                f"and this program reads version {FORMAT_VERSION} of {FORMAT}"
            )
        parts = tuple(Part(**part) for part in content["parts"])
        manifest = Manifest(content["code_version"], content["libraries"], content["seeds"], content["config"], parts)
        if manifest.row_counts != content["row_counts"]:
            raise ValueError("its files do not add up to its row counts")
        return manifest
    except (ValueError, KeyError, TypeError) as error:
        raise CensusError(f"{path} is damaged or is not a census manifest ({error!r})") from error
