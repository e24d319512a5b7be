"""The released census, the manual, the queries and the workflow travel with the package, in these folders."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A checkout keeps them beside the package, a wheel inside it.
_ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent

RELEASE = _ROOT / "data"
DOCS = _ROOT / "docs"
CITATION = _ROOT / "CITATION.cff"
QUERIES = _ROOT / "queries"
WORKFLOW = _ROOT / "workflow"
