"""Turn finished shards into a census.

Files are copied in under new names and the manifest is then replaced in one step, so a reader sees the old
census or the new one. The old one's files stay until the next publication, for readers that have it open.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from census.build.plan import Plan
from census.errors import CensusError
from census.kernels.field import PRIME, SECOND_PRIME
from census.kernels.sampling import SEED
from census.resources import PACKAGE
from census.stages import job
from census.store import views
from census.store.files import copy_file, file_hash, replacing
from census.store.manifest import MANIFEST, VIEWS, Manifest, Part, read_manifest, read_receipt
from census.store.shards import write_shard
from census.store.tables.coverage import ANSWERED, COMPLETENESS
from census.store.tables.latent import LATENT_GRAPHS, latent_population

_LIBRARIES = ("duckdb", "numba", "numpy", "passagemath-singular", "pyarrow", "python-flint", "snakemake")


def part_of(shard: Path) -> Part:
    return Part(name=shard.stem, **asdict(read_receipt(shard)))


def _code_version() -> str:
    source = b"".join(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
    return f"{version('sem-census')}+{hashlib.sha256(source).hexdigest()[:12]}"


def completeness_rows(parts: list[Part], plan: Plan, directory: Path) -> list[dict[str, object]]:
    rows: Counter[tuple[int, str]] = Counter()
    for part in parts:
        rows[part.nodes, part.table] += part.rows

    def answers_every_class(nodes: int, name: str) -> bool:
        table, answered = ANSWERED[name]
        scan = views.parquet_scan(directory / p.path for p in parts if (p.nodes, p.table) == (nodes, table))
        expected = rows[nodes, "graphs" if table == "extents" else "classes"]
        return duckdb.execute(f"SELECT count(*) FROM {scan} WHERE {answered}").fetchone() == (expected,)

    return [
        {
            "nodes": nodes,
            "table_name": name,
            "row_count": count,
            "population": latent_population(nodes) if name == LATENT_GRAPHS.name else plan.describe(nodes),
            "complete": name == LATENT_GRAPHS.name
            or (plan.is_whole(nodes) and (name not in ANSWERED or answers_every_class(nodes, name))),
            "deep": plan.deep,
        }
        for (nodes, name), count in sorted(rows.items())
    ]


def _copy_in(part: Part, source: Path, directory: Path) -> None:
    target = directory / part.path
    if not target.is_file() or file_hash(target) != part.sha256:
        if file_hash(source) != part.sha256:
            raise CensusError(f"{source} has changed since it was written; `census build` repairs it")
        copy_file(source, target)


def _remove_unlisted(directory: Path, kept: set[str]) -> None:
    for path in directory.glob("tables/*/*.parquet"):
        ours = re.fullmatch(r"\d+-\d+\.[0-9a-f]{12}\.parquet", path.name)
        if ours and path.relative_to(directory).as_posix() not in kept:
            path.unlink()


def publish(sources: Mapping[Part, Path], plan: Plan, directory: Path, keep_previous: bool = True) -> Manifest:
    for part, source in sources.items():
        _copy_in(part, source, directory)
    with TemporaryDirectory() as scratch:
        shard = Path(scratch, "0-0.parquet")
        write_shard(COMPLETENESS, completeness_rows(list(sources), plan, directory), shard)
        completeness = part_of(shard)
        _copy_in(completeness, shard, directory)
    manifest = Manifest(
        code_version=_code_version(),
        libraries={name: version(name) for name in _LIBRARIES},
        seeds={"seed": SEED, "prime": PRIME, "second_prime": SECOND_PRIME},
        config=plan.config(),
        parts=tuple(sorted([*sources, completeness], key=lambda part: (part.table, *map(int, part.name.split("-"))))),
    )
    kept = {part.path for part in manifest.parts}
    with suppress(CensusError):
        kept |= {part.path for part in read_manifest(directory).parts if keep_previous}
    with replacing(directory / VIEWS) as partial:
        statements = [views.create_view(name, manifest, Path()) for name in views.available(manifest)]
        partial.write_text("\n".join(["-- In this folder: duckdb -init views.sql", *statements, ""]), "utf-8")
    manifest.write(directory)
    _remove_unlisted(directory, kept)
    return manifest


def run(config: str, shards: list[Path], only_if_first: bool = False) -> None:
    """Publish in the working directory. With `only_if_first`, a census that is already there stays."""
    if not (only_if_first and Path(MANIFEST).exists()):
        publish({part_of(shard): shard for shard in shards}, Plan.from_config(json.loads(config)), Path())


if __name__ == "__main__":
    job.main(run)
