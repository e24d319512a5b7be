"""Records for many graphs, with the census read in a few passes rather than once a graph."""

from collections.abc import Collection, Iterator, Sequence

from census.graph.mixed import NamedGraph
from census.report.record import Record, build_record
from census.report.subject import Subject
from census.store.reader import Census
from census.worker import Worker

_CHUNK = 5000


def records(
    graphs: Sequence[NamedGraph], census: Census, only: Collection[str] | None, timeout: float
) -> Iterator[Record]:
    """In order. Each graph has `timeout` seconds of its own."""
    worker = Worker()
    for start in range(0, len(graphs), _CHUNK):
        subjects = [Subject(named, census, worker, timeout) for named in graphs[start : start + _CHUNK]]
        census.expect("id", [subject.canonical.id for subject in subjects if subject.canonical])
        census.expect("class_id", [subject.class_id for subject in subjects if subject.class_id])
        subjects.reverse()
        while subjects:
            yield build_record(subjects.pop(), only)
