"""A batch of lookups reads the census in a few passes, rather than once for each model."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice

from census.errors import InputError
from census.model.table import Model
from census.report.record import Lookup, build_record
from census.report.subject import Subject
from census.store.reader import Census

_CHUNK = 5000


def records(
    lines: Iterable[Model | InputError],
    census: Census,
    subject_of: Callable[[Model], Subject],
    only: Collection[str] | None,
) -> Iterator[tuple[Model, Lookup] | InputError]:
    """Answer each line in order. One that is wrong, or that does not fit the question, yields its error."""

    def prepared(line: Model | InputError) -> Subject | InputError:
        try:
            return subject_of(line) if isinstance(line, Model) else line
        except InputError as error:
            return error

    subjects = map(prepared, lines)
    while waiting := list(islice(subjects, _CHUNK))[::-1]:
        census.expect("id", [each.canonical.id for each in waiting if isinstance(each, Subject) and each.canonical])
        census.expect("class_id", [each.class_id for each in waiting if isinstance(each, Subject) and each.class_id])
        while waiting:
            subject = waiting.pop()
            yield (subject.model, build_record(subject, only)) if isinstance(subject, Subject) else subject
