"""Imports run one way, in the order of the table in docs/architecture.md."""

import ast
import re

from census.resources import PACKAGE
from tests.support import ROOT


def layers():
    section = (ROOT / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
    rows = [line.split("|")[1] for line in section.splitlines() if line.startswith("| `")]
    return [name for row in rows for name in re.findall(r"`(\w+)`", row)]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_a_package_imports_only_from_those_above_it():
    order, upward = layers(), []
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if not own.startswith("__"):
            used = {name.split(".")[1] for name in imports(path) if name.startswith("census.")}
            upward += [(str(path), name) for name in used if order.index(name) > order.index(own)]
    assert upward == []


def test_only_the_engine_imports_singular():
    users = {path.name for path in PACKAGE.rglob("*.py") if any(re.match("sage|passagemath", n) for n in imports(path))}
    assert users == {"engine.py"}
