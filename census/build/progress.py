"""Show on one line how far a build is and how long it has left, from the events that Snakemake logs."""

import logging
import time
from collections import Counter
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from census.build.estimate import rule_seconds
from census.build.plan import Plan


def announce(plan: Plan, dag: Any) -> None:
    """Log the expected cost of each job that is due. Snakemake's own events only count them."""
    kinds = {job: (job.rule.name, int(job.wildcards_dict.get("nodes", 0))) for job in dag.jobs}
    each = {kind: 1 + rule_seconds(plan, *kind) / shards for kind, shards in Counter(kinds.values()).items()}
    costs = {job.jobid: each[kinds[job]] for job in dag.needrun_jobs()}
    logger.info(f"The jobs should take about {sum(costs.values()):,.0f} s of CPU.", extra={"costs": costs})


@dataclass
class Forecast:
    """Jobs are known by their numbers, and times are seconds since the build began."""

    costs: dict[int, float]
    started: dict[int, float] = field(default_factory=dict)
    finished: float = 0
    most_at_once: int = 1

    def start(self, job: int, now: float) -> None:
        self.started[job] = now
        self.most_at_once = max(self.most_at_once, len(self.started))

    def finish(self, job: int) -> None:
        self.started.pop(job, None)
        self.finished += self.costs[job]

    def share_and_seconds_left(self, now: float) -> tuple[float, float]:
        """The pace is at first the expected one, so that compiling does not mislead, and then more the observed."""
        total = sum(self.costs.values())
        done = self.finished + sum(min(now - since, 0.9 * self.costs[job]) for job, since in list(self.started.items()))
        share = min(1, done / total)
        if not share:
            return 0, total / self.most_at_once
        pace = (1 - share) * (now + total / self.most_at_once) / (done + total) + share * now / done
        return share, (1 - share) * total * pace


def duration(seconds: float) -> str:
    if seconds <= 90:
        return f"{5 * max(1, ceil(seconds / 5))} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} hours"


class Display(logging.Handler):
    """A terminal gets a bar. A file gets a line for each tenth of the work."""

    def __init__(self, console: Console, notes: dict[str, str]) -> None:
        """`notes` has what to say when a job of a rule ends."""
        super().__init__()
        self.forecast: Forecast | None = None
        self.errors: list[logging.LogRecord] = []
        self._console, self._notes, self._rules = console, notes, dict[int, str]()
        self._began, self._tenths = time.monotonic(), 0
        self._live = Live(
            console=console, get_renderable=self._bar, transient=True, redirect_stdout=False, redirect_stderr=False
        )

    def _status(self) -> tuple[float, str]:
        if not self.forecast:
            return 0, ""
        share, left = self.forecast.share_and_seconds_left(time.monotonic() - self._began)
        return share, f"{int(100 * share)}% done, about {duration(left)} left"

    def _bar(self) -> Table:
        (share, status), line = self._status(), Table.grid(padding=(0, 1))
        line.add_row(ProgressBar(1, share, width=24), status, ", ".join(sorted({*self._rules.values()})))
        return line

    def emit(self, record: Any) -> None:
        event = getattr(record, "event", None)
        if record.levelno >= logging.ERROR:
            self.errors.append(record)
        elif hasattr(record, "costs"):
            self.forecast, self._began = Forecast(record.costs), time.monotonic()
            self._live.start()
        elif self.forecast and event == LogEvent.JOB_INFO:
            self.forecast.start(record.jobid, time.monotonic() - self._began)
            self._rules[record.jobid] = record.rule_name
        elif self.forecast and event == LogEvent.JOB_FINISHED:
            self.forecast.finish(record.job_id)
            if note := self._notes.get(self._rules.pop(record.job_id, "")):
                self._console.out(note, highlight=False)
            share, status = self._status()
            if not self._console.is_interactive and self._tenths < int(10 * share) < 10:
                self._tenths = int(10 * share)
                self._console.out(status, highlight=False)

    def close(self) -> None:
        self._live.stop()
        super().close()
