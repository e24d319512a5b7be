"""Compare two models or fit one, in the server's workers. Each function gives JSON, or HTML for a page."""

from io import BytesIO
from typing import Any

from census.comparison.compare import SIDES, compare
from census.errors import InputError
from census.formats.options import ReadOptions
from census.formats.read import Source, model_from_text
from census.model.table import Model
from census.render import comparison
from census.render.data import json_text
from census.report.question import question_of
from census.web.lookups import Site, worker
from census.web.render import render
from census.worker import Budget

MAX_UPLOAD_BYTES = 32 << 20


def _side(side: str, text: str, reading: ReadOptions) -> Model:
    try:
        return model_from_text(text, reading)
    except InputError as error:
        raise InputError(f"the {side} model: {error}") from None


def compared(site: Site, texts: tuple[str, str], reading: ReadOptions, as_json: bool) -> str:
    first, second = (_side(side, text, reading) for side, text in zip(SIDES, texts, strict=True))
    result = compare(first, second, site.census, worker(False), site.timeout)
    if as_json:
        return json_text(result)
    return render("answer.html", blocks=comparison.describe(result, as_table=True), models=[first, second])


def fitted(
    site: Site, text: str, reading: ReadOptions, effect: str, data: bytes, options: dict[str, Any], as_json: bool
) -> str:
    """`options` are the fields of `DataOptions`, whose module is too slow to load in the server's own process."""
    from census.fitting.data import DataOptions
    from census.fitting.fit import fit, read_for_fit
    from census.render.fit import describe

    model, samples = read_for_fit(Source(text).model, reading, BytesIO(data), DataOptions(**options))
    effects = question_of(model, filter(str.strip, [effect])).effects
    result = fit(model, samples, Budget(worker(False), site.timeout), effects, thorough=as_json)
    return json_text(result) if as_json else render("answer.html", blocks=describe(result, full=True), models=[])
