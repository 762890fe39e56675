import numpy as np
import pytest

from pokerbot.equity.ranges import parse_range
from pokerbot.solver import Solver, SolverError, engine, memory

RANGES = parse_range("10%"), parse_range("15%")


def run_solver(thread_count, iteration_count):
    solver = Solver("Kh9h5s2h", *RANGES, pot=100, stack=200, thread_count=thread_count)
    solver.run_iterations(iteration_count)
    return solver


@pytest.fixture
def force_chunks(monkeypatch):
    def reduce_chunk_size():
        monkeypatch.setattr(engine, "_MIN_CHUNK_BYTES", 1)
        monkeypatch.setattr(engine, "_MIN_CHUNK_TO_WORKSPACE_RATIO", 1)

    return reduce_chunk_size


def test_run_passes_any_thread_count_gives_identical_results(force_chunks):
    force_chunks()
    expected, *others = (run_solver(thread_count, 30) for thread_count in (1, 2, 5))
    for solver in others:
        assert solver.compute_exploitability_pct() == expected.compute_exploitability_pct()
        for line in "", "check check 3s check":
            np.testing.assert_array_equal(
                solver.get_node(line).values, expected.get_node(line).values
            )


def test_run_passes_in_chunks_matches_single_chunk(force_chunks):
    expected = run_solver(1, 5)
    force_chunks()
    solver = run_solver(2, 5)
    assert solver.memory_bytes > expected.memory_bytes  # one workspace for each chunk
    assert solver.compute_oop_ev() == pytest.approx(expected.compute_oop_ev(), abs=1e-2)
    assert solver.compute_exploitability_pct() == pytest.approx(
        expected.compute_exploitability_pct(), abs=1e-2
    )


def test_solver_exceeding_memory_is_refused_before_allocation(monkeypatch):
    monkeypatch.setattr(memory, "get_available_memory", lambda: 10**9)
    monkeypatch.setattr(engine, "allocate_vectors", None)
    ranges = [parse_range("random")] * 2
    with pytest.raises(
        SolverError, match=r"needs \d+\.\d GB of memory, but only 0.9 GB .* narrow the ranges"
    ):
        Solver("Kh9d5s", *ranges, pot=100, stack=1000)


def test_get_available_memory_container_limit_applies(monkeypatch, tmp_path):
    limit_path = tmp_path / "memory.max"
    monkeypatch.setattr(memory, "_CGROUP_LIMIT_PATH", limit_path)
    limit_path.write_text("max\n")
    assert memory.get_available_memory() > 10**6
    limit_path.write_text("1000000\n")
    assert memory.get_available_memory() == 10**6
