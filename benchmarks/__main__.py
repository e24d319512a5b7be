"""`python -m benchmarks [TOPIC ...]` prints a Markdown table for each topic; by default, for all of them."""

import importlib
import os
import pkgutil
import subprocess
import sys

import benchmarks
from benchmarks.timing import Figure


def table_row(figure: Figure) -> str:
    theirs = ratio = ""
    if figure.theirs is not None:
        theirs, ratio = f"{figure.theirs:.3g} {figure.unit}", f"{figure.theirs / figure.ours:,.2f}"
    return f"| {figure.task} | {figure.ours:.3g} {figure.unit} | {figure.peer} | {theirs} | {ratio} | {figure.note} |"


def print_table(topic: str) -> None:
    module = importlib.import_module(f"benchmarks.{topic}")
    if hasattr(module, "measure"):
        print(f"\n## {topic}\n| task | ours | against | theirs | theirs / ours | note |\n|---|--:|---|--:|--:|---|")
        for figure in module.measure():
            print(table_row(figure), flush=True)


def main(topics: list[str]) -> None:
    # Without cached bytecode every process would time Python's compiler.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if len(topics) == 1:
        return print_table(topics[0])
    # A process each, so that no topic inherits another's caches or its peak of memory.
    for topic in topics or [found.name for found in pkgutil.iter_modules(benchmarks.__path__)]:
        subprocess.run([sys.executable, "-m", "benchmarks", topic], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
