import html
import re
from urllib.parse import urldefrag, urljoin
from xml.etree import ElementTree

import pytest

from census.formats.read import read_text
from census.graph.canonical import canonical
from census.resources import CITATION, DOCS
from census.web.explorer import EXAMPLES, edited
from census.web.manual import markdown_page
from census.web.mathml import typeset
from tests.formats.support import assert_reads
from tests.support import graph

INSTRUMENT = canonical(graph("1->2, 2->3, 2<->3")).id


def links(page):
    return [html.unescape(address) for address in re.findall(r'(?:href|src)="([^"]*)"', page)]


def test_every_link_of_a_graph_and_its_class_leads_somewhere(site, release):
    pages = {}
    for start in f"/graph/{INSTRUMENT}", f"/class/{release.row('graphs', INSTRUMENT)['class_id']}":
        for link in links(site.get(start).text):
            address, anchor = urldefrag(urljoin(start, link))
            if address not in ("/findings", "/reliability", "/cite"):
                page = pages[address] = pages.get(address) or site.get(address, follow_redirects=True)
                assert page.status_code == 200, link
                assert not anchor or f'id="{anchor}"' in page.text, link
    assert {"/schema", "/completeness", "/random", "/static/style.css"} <= pages.keys()


@pytest.mark.parametrize(
    ("address", "source", "word"),
    [
        ("/findings", DOCS / "findings.md", "<img"),
        ("/reliability", DOCS / "methods.md", "<h2"),
        ("/cite", CITATION, "@misc"),
    ],
)
def test_pages_of_bundled_files(site, address, source, word):
    if not source.exists():
        pytest.skip(f"this checkout has no {source.name}")
    page = site.get(address, follow_redirects=True)
    assert word in page.text
    for image in re.findall('<img src="([^"]*)"', page.text):
        assert site.get(urljoin(str(page.url), image)).headers["content-type"].startswith("image/")


def test_a_class_shows_its_generators_and_the_classes_beside_it(site, release):
    def class_of(edges):
        return release.row("graphs", canonical(graph(edges, 3)).id)["class_id"]

    page = site.get(f"/class/{class_of('1->2, 2->3')}").text
    assert "degree 2, 2 terms" in page
    above, below = page.partition('id="inclusions"')[2].split("<b>Submodels")
    assert re.findall(r'href="/class/(\d+)"', above) == [str(class_of("1->2, 2->3, 1->3"))]
    assert re.findall(r'href="/class/(\d+)"', below) == [str(class_of("1->2"))]


def test_neighbours_are_one_edge_away(site):
    page = site.get(f"/graph/{INSTRUMENT}").text
    found = re.findall(r'<td>(\d) (.) (\d)</td><td><a href="/graph/(\d+)"', page)
    own = set(re.findall(r"\d<?->\d", html.unescape(re.search("<code>(.*?)</code>", page)[1]).replace(" ", "")))
    assert len(found) == 9
    for a, arrow, b, other in found:
        toggled = own ^ {f"{a}{'->' if arrow == '→' else '<->'}{b}"}
        assert canonical(graph(" ".join(toggled), 3)).id == int(other)


@pytest.mark.parametrize(
    ("address", "status", "message"),
    [
        ("/graph/one", 400, "not an id"),
        ("/graph/11", 404, "no graph has that number"),
        (f"/class/{INSTRUMENT}", 404, "that graph is in class"),
        ("/search?nodes=1;DROP", 400, "not a number"),
        ("/search?acyclic=maybe", 400, "none of yes, no"),
        ("/search?colour=red", 400, "colour"),
        ("/search?page=0", 400, "page number"),
        ("/search?table=pg_settings", 400, "cannot be searched"),
        ("/sql?saved=absent", 400, "no saved query"),
        ("/sql?query=DROP VIEW graphs", 400, "one SELECT"),
        ("/manual/..%2Fpyproject.toml", 404, "no page"),
        ("/?graph=a->b&effect=a->c", 400, "not a node"),
        ("/absent", 404, "Not found"),
    ],
)
def test_refusals(site, address, status, message):
    answer = site.get(address)
    assert answer.status_code == status
    assert message in answer.text


def test_search_pages_through_exactly_the_matches(site, release):
    address, seen = "/search?nodes=3-4&degree=2%2B&acyclic=no&htc=inconclusive&dimension=", []
    while address:
        page = site.get(address).text
        seen += map(int, re.findall(r'href="/graph/(\d+)"', page))
        address = html.unescape("".join(re.findall('rel="next" href="([^"]*)"', page)))
    where = "nodes IN (3, 4) AND degree > 1 AND NOT acyclic AND htc = 'inconclusive'"
    assert seen == [row["id"] for row in release.select(f"SELECT id FROM graphs WHERE {where} ORDER BY id")]
    assert "76 matches" in page
    assert 'href="/class/' in site.get("/search?table=classes&has_dag=no&page=99999").text


@pytest.mark.parametrize("example", EXAMPLES.values())
def test_examples(site, example):
    page = site.get("/", params={"graph": example})
    assert page.text.count('class="node"') >= read_text(example).graph.n
    assert "<math" in page.text


def test_the_json_of_a_report_has_its_effect(site):
    exports = site.get("/", params={"graph": '"a 1" -> b -> c', "effect": 'c <- "a 1"'}).text.partition('"exports"')[2]
    form = {name: html.unescape(value) for name, value in re.findall(r'"hidden" name="(\w+)" value="(.*?)"', exports)}
    assert [effect["nodes"] for effect in site.get("/api/lookup", params=form).json()["effects"]] == [["a 1", "c"]]


def test_a_graph_on_six_nodes_has_a_page(site):
    page = site.get(f"/graph/{canonical(graph('1->2, 2->3, 3->4, 4->5, 5->6')).id}")
    assert "Globally identifiable" in page.text
    assert "computed for this page" in page.text


@pytest.mark.parametrize(
    ("add", "remove", "edges"),
    [
        ("c -> a", "", "a -> b, b -> c, b <-> c, c -> a"),
        ('"d e"', "", 'a -> b, b -> c, b <-> c, "d e"'),
        ("", "c <-> b, a -> b", "a, b -> c"),
        ("", "c -> b", "a -> b, b -> c, b <-> c"),
        ("", "b", "a, c"),
    ],
)
def test_edits(add, remove, edges):
    assert_reads(edited("b ~ a; c ~ b; b ~~ c", add, remove), edges)


def read_back(element):
    """MathML as the text of its structure."""
    inner = [read_back(child) for child in element]
    patterns = {"mfrac": "[{}]/[{}]", "msub": "{}({})", "msubsup": "{}({})^{}", "msup": "{}^{}"}
    if element.tag in patterns:
        return patterns[element.tag].format(*inner)
    return (element.text or "") + {"mtr": ",", "mtable": ";"}.get(element.tag, "").join(inner)


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("s_1_2/s_1_1", "[σ(a,<b>)]/[σ(a,a)]"),
        ("s_2_2 - (l_1_2**2 - 3)*(-x) - (x + 1)", "σ(<b>,<b>)−(λ(a→<b>)^2−3)(−x)−(x+1)"),
        ("-(x - 1)**2/(2*x + 1)", "[−(x−1)^2]/[2x+1]"),
        ("Determinant(Matrix([[1, x], [x - 2, w_1_1]]))", "1,x;x−2,ω(a,a)"),
    ],
)
def test_formulas(formula, shown):
    markup = str(typeset(formula, ["a", "<b>"])).replace("<wbr>", "")
    assert read_back(ElementTree.fromstring(f"<p>{markup}</p>")) == shown


def test_long_and_nested_formulas():
    assert "with <math" in typeset("Lambda((u1,), u1*u1)(s_1_1 + 1)", ["a"])
    folded = typeset(" + ".join(["s_1_1"] * 500), ["<b>"])
    assert "<details>" in folded
    assert "<b>" not in folded


def test_raw_html_in_the_manual_is_text(tmp_path):
    (tmp_path / "page.md").write_text("# Title\n\n## Two words\n\n<script>1</script>\n\n| a |\n|---|\n| b |")
    page = markdown_page(tmp_path / "page.md")
    assert "<script>" not in page
    assert 'id="two-words"' in page
    assert "<td>b</td>" in page


def test_a_search_leads_on_to_the_six_node_graphs_that_it_leaves_out(site):
    link = re.search(r'href="([^"]*)">acyclic 6-node', site.get("/search?nodes=6&degree=7").text)[1]
    assert "290" in site.get(html.unescape(link)).text
