"""Costly requests are cut off, and hold up nothing else."""

import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from benchmarks.service import HARD_GRAPH, RUNAWAY
from census.errors import LimitReached
from census.web.pool import Overloaded, Pool


def test_stored_lookups_go_on_while_a_query_and_a_graph_are_cut_off(impatient_site):
    with ThreadPoolExecutor(2) as others:
        query = others.submit(impatient_site.post, "/api/sql", json={"query": RUNAWAY})
        graph = others.submit(impatient_site.post, "/api/lookup", json={"graph": HARD_GRAPH, "only": ["degree"]})
        answered = 0
        while not (query.done() or graph.done()):
            assert impatient_site.get("/api/lookup", params={"graph": f"a -> b{answered}"}).json()["degree"] == 1
            answered += 1
            time.sleep(0.05)
    assert answered > 3
    assert query.result().status_code == 422
    assert "time limit" in query.result().json()["detail"]
    assert graph.result().json()["undecided"] == ["degree"]


def test_overload_is_503(impatient_site):
    with ThreadPoolExecutor(6) as others:
        body = {"graph": HARD_GRAPH, "only": ["degree"]}
        answers = list(others.map(lambda _: impatient_site.post("/api/lookup", json=body), range(6)))
    assert {answer.status_code for answer in answers} == {200, 503}
    assert all("Retry-After" in answer.headers for answer in answers if answer.status_code == 503)


def test_a_query_that_fills_memory_is_refused_and_the_next_is_answered(site):
    answer = site.post("/api/sql", json={"query": "SELECT list(repeat('x', 1000) || range) FROM range(100000000)"})
    assert answer.status_code in (400, 422)
    assert "memory limit" in answer.json()["detail"]
    assert site.post("/api/sql", json={"query": "SELECT 1"}).json()["rows"] == [[1]]


def test_a_pool_queues_refuses_recovers_and_leaves_no_process():
    async def scenario(pool):
        first, second, third = await asyncio.gather(*(pool.run(os.getpid) for _ in range(3)), return_exceptions=True)
        assert first == second
        assert isinstance(third, Overloaded)
        with pytest.raises(LimitReached):
            await pool.run(os._exit, 1)
        assert await pool.run(os.getpid) != first
        return psutil.Process(await pool.run(os.spawnlp, os.P_NOWAIT, "sleep", "sleep", "100"))

    pool = Pool(1, 1, 60, background=False)
    child = asyncio.run(scenario(pool))
    pool.close()
    psutil.wait_procs([child], timeout=1)
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE
