"""A hash of the source code decides when a stage reruns and when a kernel is recompiled."""

import ast
import hashlib
from functools import cache
from pathlib import Path

from census.resources import PACKAGE


def _source_file(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _code_and_imports(module: str) -> tuple[str, frozenset[str]]:
    tree = ast.parse(_source_file(module).read_bytes())
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names.update([f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)])
        elif isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    imports = frozenset(name for name in names if name.startswith("census.") and _source_file(name).is_file())
    return ast.dump(tree), imports


def source_hash(module: str) -> str:
    """Return a hash of `module` and of every census module that it reaches, blind to comments and layout."""
    reached, pending = set(), {module}
    while pending:
        name = pending.pop()
        reached.add(name)
        pending |= _code_and_imports(name)[1] - reached
    code = "".join(_code_and_imports(name)[0] for name in sorted(reached))
    return hashlib.sha256(code.encode()).hexdigest()[:16]
