"""Compare a census with the release, table by table, through the checksums of their contents."""

from census.build.plan import Plan
from census.graph.label import LARGEST_CLASSIFIED
from census.store.manifest import Manifest
from census.store.schema import Table, relations
from census.store.tables.coverage import COMPLETENESS
from census.store.tables.latent import LATENT_GRAPHS


def _contents(manifest: Manifest) -> dict[tuple[str, int], list[str]]:
    contents: dict[tuple[str, int], list[str]] = {}
    for part in manifest.parts:
        if part.table != COMPLETENESS.name:
            contents.setdefault((part.table, part.nodes), []).append(part.content)
    return contents


def compare_with_release(built: Manifest, release: Manifest) -> list[str]:
    """Return lines that say which tables are equal, which differ, and which cannot be compared."""
    plan, release_plan = Plan.from_config(built.config), Plan.from_config(release.config)
    released, outcomes = _contents(release), dict[str, list[str]]()
    for (name, nodes), content in _contents(built).items():
        table = relations()[name]
        assert isinstance(table, Table)
        # Beyond the classes, only a deep build looks for the witnesses that other tables report.
        depth_matters = nodes > LARGEST_CLASSIFIED or (table.deepens and nodes == LARGEST_CLASSIFIED)
        if content == released.get((name, nodes)):
            outcome = "equal"
        elif table is LATENT_GRAPHS and (name, nodes) in released:
            outcome = "DIFFERENT from the release"
        elif (name, nodes) not in released or plan.describe(nodes) != release_plan.describe(nodes):
            outcome = "Not compared, as the release does not hold these graphs"
        elif depth_matters and plan.deep != release_plan.deep:
            outcome = "Not compared, as the release is a deep build"
        elif plan.core and name in ("graphs", "summary") and nodes > 3:
            outcome = "Not compared, as a core build has no witnesses"
        else:
            outcome = "DIFFERENT from the release"
        outcomes.setdefault(outcome, []).append(f"{name} on {nodes} nodes")
    equal = outcomes.pop("equal", [])
    scope = "Its other tables" if outcomes else "Its tables"
    lines = [f"{outcome}: {', '.join(tables)}." for outcome, tables in outcomes.items()]
    return lines + ([f"{scope} equal the release's."] if equal else [])
