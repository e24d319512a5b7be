"""Whatever the text, the readers of data and of points end in a sound value or a short refusal, in bounded memory."""

import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from census.errors import InputError
from census.fitting.data import read_covariance
from census.formats.edges import read_edges
from census.formats.points import point_text, read_point
from census.model.rational import covariance_at, positive_definite
from tests.fitting.support import read_sample
from tests.formats.support import EDITS, mangled, repeated
from tests.support import ROOT

pytestmark = pytest.mark.filterwarnings("error")

NAMES = ("x", "y")
TABLES = [
    'Title\nid,x,y\n"a, b",1.5,12\nc,-2,3e1\n# note\nd,0.25,NA\ne,4,-1\nf,7,2\n',
    "x;y\n1,5;1.200,25\n-2,5;30,5\n0,25;7\n4;-1,75\n",
    '"x" "y"\n"1" 1.5 12\n"2" -2.5 3\n"3" 0.25 7\n"4" 4 -1\n',
    "x\ty\n1\t2\n3\t5\n4\t4\n8\t1\n",
    ",x,y,z\nx,4\ny,3/2,9\nz,0,1,2\n",
    "x|y\n4|1.5\n1.5|9\n",
]
MODEL = read_edges('x -> y, y -> x, x <-> y, "a = b" -> x')
POINT = 'x -> y = 1/2, y -> x = -2.5e-1; x <-> y = 0.3\n"a = b" -> x = 1, y = 2'
AWKWARD = ["0", "inf", "1e999", "1e-999", "1e-120", "1e120", "1/0", "1/3", "٣", "1,000", "\x1b", "\ufeff", "|"]


def value_or_refusal(read, *arguments, **options):
    try:
        return read(*arguments, **options)
    except InputError as error:
        assert 10 < len(str(error)) < 600 and not re.search("[\0-\x1f]", str(error))
        return None


@pytest.fixture(scope="module")
def check_table(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "data.csv"

    def check(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode(errors="surrogatepass"))
        for options in {}, {"drop_incomplete": True}, {"decimal": ","}, {"sample_size": 50}:
            if sample := value_or_refusal(read_sample, path, NAMES, **options):
                scales = np.sqrt(sample.covariance.diagonal())
                assert sample.size > 2 and np.linalg.eigvalsh(sample.covariance / np.outer(scales, scales))[0] > 0
        if matrix := value_or_refusal(read_covariance, path, NAMES):
            assert np.shape(matrix) == (2, 2) and matrix[0][1] == matrix[1][0]

    return check


def check_point(text):
    if point := value_or_refusal(read_point, text, MODEL):
        assert positive_definite(covariance_at(3, point))
        assert sorted(point.coefficients) == list(MODEL.graph.directed)


@pytest.mark.parametrize("table", TABLES)
@settings(max_examples=40)
@given(EDITS)
def test_mangled_tables(check_table, table, edits):
    check_table(mangled(table, edits))


@pytest.mark.parametrize("table", TABLES)
@settings(max_examples=8)
@given(st.integers(0, 999), st.integers(1, 8))
def test_a_piece_of_a_table_repeated_thousands_of_times(check_table, table, place, length):
    check_table(repeated(table, place, length))


@pytest.mark.parametrize("piece", AWKWARD)
def test_each_number_replaced_by_an_awkward_one(check_table, piece):
    for text, check in [*((table, check_table) for table in TABLES), (POINT, check_point)]:
        for number in re.finditer(r"[0-9.]+", text):
            check(text[: number.start()] + piece + text[number.end() :])


@given(st.binary() | st.text() | st.text('xy01.,;"-e/ \n').map("x,y\n".__add__))
def test_arbitrary_files(check_table, content):
    check_table(content)


@settings(max_examples=100)
@given(EDITS)
def test_mangled_points(edits):
    check_point(mangled(POINT, edits))


@given(st.text() | st.builds(repeated, st.just(POINT), st.integers(0, 999), st.integers(1, 15)))
def test_arbitrary_and_oversized_points(text):
    check_point(text)


def test_the_unmangled_point_is_read():
    assert point_text(read_point(POINT, MODEL), MODEL.names).startswith("x -> y = 1/2, y -> x = -1/4")


@given(
    st.lists(st.tuples(*[st.integers(-(10**9), 10**9)] * 2), min_size=3, max_size=6),
    st.sampled_from([",", ";", "\t", "|"]),
    st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\xa0", ","), ("'", ".")]),
)
def test_numbers_keep_their_values_in_any_spelling(tmp_path_factory, rows, separator, marks):
    values, path = np.array([*rows, (10**9, 1), (1, 10**9), (1, 1)]) / 100, tmp_path_factory.getbasetemp() / "spelt.csv"
    spelling = str.maketrans(dict(zip(",.", marks, strict=True)))
    lines = [NAMES, *([f'"{value:,.2f}"'.translate(spelling) for value in row] for row in values)]
    path.write_text("\n".join(map(separator.join, lines)), encoding="utf-8")
    assert read_sample(path, NAMES).covariance == pytest.approx(np.cov(values.T, bias=True), abs=10)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells the peak of memory in /proc")
def test_oversized_files_take_little_memory(tmp_path):
    refused = {
        "one line": "x,y," * 5_000_000,
        "wide and long": "x,y" + ",z" * 400_000 + "\n" + "1,2\n" * 100_000,
        "bad at the end": "x;y\n" + "1,5;2,5\n" * 150_000 + "a;b\n",
        "open quote": 'x,y\n"' + "1,2\n" * 500_000,
        "long number": "x,y\n" + "1" * 100_000 + "x,1\n1,1\n",
    }
    for name, text in refused.items():
        (tmp_path / name).write_text(text)
    code = """
import pathlib, re, sys, pytest
from census.errors import InputError
from census.fitting.data import read_covariance, read_samples
for path in pathlib.Path(sys.argv[1]).iterdir():
    for read in read_samples, read_covariance:
        with pytest.raises(InputError):
            read(path, ("x", "y"))
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""
    done = subprocess.run([sys.executable, "-c", code, tmp_path], cwd=ROOT, check=True, capture_output=True)
    assert int(done.stdout) < 200_000
