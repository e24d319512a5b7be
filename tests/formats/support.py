"""Named graphs for the tests of readers and writers, and the other programs that check them."""

import random
import shutil
import subprocess

import pytest

from census.errors import InputError
from census.formats.edges import graph_record
from census.formats.read import read_text
from census.graph.mixed import NamedGraph
from tests.support import random_graph

ODD_NAMES = [
    *["soil type", "self-esteem", "größe", "आय", "収入", "7", "1e3", "x1", "x.1", "x 1", "a.csv", "from", "to", "NA"],
    *["node", "dag", "if", "intercept", "end", "pi", "y ~ x", "a -> b", "# c", "a,b;c", "{", "$x_1^2$ 5%", "a\\"],
    *['say "hi"', '\\"', "\\N", "it's", "<script>&amp;", '"); quit(); ("', "// c", "-- c", "/* c", " pad ", "=1+1"],
]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def run(*command, stdin=""):
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    return done.stdout


def oddly_named(seed, n=7):
    return NamedGraph(random_graph(seed, n, 0.2, 0.2), tuple(random.Random(seed).sample(ODD_NAMES, n)))


def sets(nodes, directed, bidirected):
    return set(nodes), set(map(tuple, directed)), set(map(frozenset, bidirected))


def content(named):
    """The graph by its names, whatever their order."""
    return sets(**graph_record(named))


def assert_reads(text, edges, format=None):
    assert content(read_text(text, format)) == content(read_text(edges, "edges"))


def assert_refused(text, *tokens, format=None):
    with pytest.raises(InputError) as caught:
        read_text(text, format)
    assert all(token in str(caught.value) for token in tokens), caught.value
