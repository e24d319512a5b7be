"""Tell a model's format from its text."""

import re
from collections import Counter

from census.formats.edges import QUOTED

_MARK = re.compile(r"[<>→←↔—]|-[-\s]|o-o|@")
_PLAIN_EDGES = re.compile(r"(?:[\w.]++ ?(?:->|<->|<-) ?[\w.]++(?:, ?|\s*+\Z))++")
_R_SCRIPT = re.compile(
    r"""(?m)^[ \t]*+[\w.$]++\s*+(?:<-|=)\s*+(?:(?:paste0?|c)\s*+\(\s*+)?(?:'[^']*?|"[^"]*?)(?:~|\bdag\s*+\{)"""
    r"""|\A\s*+'[^']*?(?:~|\{)|\A\s*+"(?=[^"]*?\n)(?=[^"]*?~)[^"]*+"\s*+\Z"""
    r"""|^[^#"\n]*?\b(?:sem|cfa|growth|lavaan|dagitty|dagify|specifyModel|library)\("""
)
# Each of these signs is sought in the text without its comments and quoted names.
_SIGNS = [
    ("tetrad", r"(?im)^[ \t]*Graph Nodes:"),
    ("macaulay2", r"\bmixedGraph(?:[ \t]*+\(|[ \t]++\w)"),
    ("dagitty", r"(?i)\A\s*+(?:strict\s+)?(?:dag|mag|pdag|pag)\b[\w\s]*+\{"),
    ("dagitty", r"(?is)\A\s*+digraph\b[\w\s]*+\{.*?(?:<->|<-\s*+[\w{]|[\[,]\s*+(?:latent|exposure|outcome)\s*+[],])"),
    ("dot", r"(?i)\A\s*+(?:strict\s+)?(?:di)?graph\b[\w\s.]*+\{"),
    ("gml", r"(?s)\A(?:\s*+(?:Creator|Version)\b[^\n]*+)*+\s*+graph\s*+\[(?!\s*+\w++\s*+=)"),
    ("mplus", r"(?im)^[ \t]*+(?:MODEL|VARIABLE)[ \t]*+:(?!=)[^~;<>]{0,5000}+(?:;|\Z)"),
    ("mplus", r"(?is)\A(?=[^~<>]*+\Z)(?=[^;]*+;).*?(?:\w\s++(?:BY|P?ON|P?WITH)\s++\w|\|\s*+\w++@)"),
]


def _is_table(text: str) -> bool:
    """Return whether an early line is the header of an edge list, or the first is that of a matrix."""
    head = text[:2000]
    if head.count("\n") == 0:
        return False
    lines = [[cell.strip(' "').lower() for cell in re.split('[,;\t|]|" +"', line)] for line in head.split("\n")]
    rows = [cells[0].split() if len(cells) == 1 else cells for cells in lines if any(map(str.strip, cells))]
    for top, below in zip(rows[:5], rows[1:], strict=False):
        titles = set() if top[0].startswith("#") else set(top)
        has_ends = {"from", "to"} <= titles or {"source", "target"} <= titles or {"v", "w", "e"} <= titles
        edge_list = has_ends and ("type" in titles or len(below) - len(top) in (0, 1))
        if re.search(r"\w *(?:<-|->|[→←↔])", below[0]) or (below[1:2] and re.fullmatch("<?->?|[→←↔]", below[1])):
            return False  # This is edge text, after a list of its nodes.
        if edge_list or (not top[0] and below[0] in titles - {""} and len(below) > 1):
            return True
    return False


def _is_grid(text: str) -> bool:
    """Return whether several lines have several cells and none has an edge. As edge text, they would be lone nodes."""
    if _MARK.search(text):
        return False
    cells = re.sub(rf"({QUOTED})|#.*", lambda found: "name" if found[1] else "", text[:100_000])
    return len(re.findall(r"(?m)^[ \t,;]*+[^\s,;]++[ \t,;]++\S", cells)) > 1


def _is_ram(code: str) -> bool:
    """Return whether paths are followed by parameters' names and values, which as edge text would be lone nodes."""
    arrow, name = r"[ \t]*+(?:<-*+>?|-*+>)[ \t]*+", r"[^\W\d][\w.]*+"
    path = rf"(?m)^[ \t]*+\(?{name}\)?{arrow}\(?{name}\)?[ \t]*+[,;][ \t]*+({name})[ \t]*+"
    lines = [line for line in code.split("\n") if line.strip()]
    value = r"NA|-?[\d.]++" if len(lines) > 1 else "NA"
    if re.search(rf"{path}[,;][ \t]*+(?:{value})[ \t]*+(?:$|[,;])", code):
        return True
    labels = re.findall(f"{path}$", code)
    return len(labels) == len(lines) > 2 and not set(labels) & set(re.findall(r"[\w.]++", re.sub("[,;].*", "", code)))


def _is_run_of_edges(code: str) -> bool:
    """Return whether only spaces part the edges, as in dagitty. A name of two words must not pass for that."""
    if "," in code or not re.search(r"\w[ \t]++\w", code) or re.search(r"[^\w\s.;<>-]", code):
        return False
    chains = re.sub(r"\s*+(?:<->|->|<-)\s*+", ">", " ".join(code.replace(";", " ").split())).split()
    uses = Counter(name for chain in chains for name in chain.split(">"))
    joints = zip(chains, chains[1:], strict=False)
    return all(">" in chain for chain in chains) and all(
        uses[before.rpartition(">")[2]] + uses[after.partition(">")[0]] > 2 for before, after in joints
    )


def detect_format(text: str) -> str:
    """Return the format that the content suggests, or edge text where nothing suggests another."""
    if _PLAIN_EDGES.fullmatch(text):  # A batch has thousands of these.
        return "edges"
    if re.match(r'\s*(?:\{\s*(?:\}|"[^"]*+"\s*+:)|\[)', text):
        return "json"
    if re.match(r"\s*<(?:\?xml|graphml|!)", text):
        return "graphml"
    if re.match(r"\s*+\S++ (?:[EOAUS]++|\d) @-?[\d.]++,", text):
        return "dagitty2"
    if is_r_script(text):
        return "r"
    code = re.sub(rf"{QUOTED}?|/\*(?s:.*?)(?:\*/|\Z)|(?:#|//|!|--\s).*", " ", text)
    for name, sign in _SIGNS:
        if re.search(sign, code):
            return name
    if _is_table(text):
        return "csv"
    if "~" in code:
        return "lavaan"
    if _is_ram(code):
        return "sem"
    if (re.search(r"[{\[]", code) and _MARK.search(code)) or _is_run_of_edges(code):
        return "dagitty"
    return "csv" if _is_grid(text) else "edges"


def is_r_script(text: str) -> bool:
    return bool(_R_SCRIPT.search(text)) and not re.search(r"(?m)^[ \t]*+(?:strict |di)*+graph\b.*\{|mixedGraph", text)
