from functools import partial

import numpy as np
import pytest
import torch

from renyi import RenyiError
from renyi.runtime.crew import InProcess
from renyi.runtime.plans import compute, each
from renyi.runtime.scheduler import execute
from renyi.runtime.shard import Asset, Shard
from renyi.runtime.shelf import Shelf
from renyi.runtime.store import Folder

calls = []


@pytest.fixture(autouse=True)
def forget_calls():
    calls.clear()


def square(context, number):
    calls.append(number)
    if number < 0:
        raise ValueError("a program error")
    return {"square": np.array(number**2)}


def squares(numbers):
    results = yield from compute("squares", [Shard(partial(square, number=number)) for number in numbers])
    return [int(result["square"]) for result in results]


class LastFirst(InProcess):
    """Finishes shards out of order, and loses the first few."""

    def __init__(self, losses=0):
        super().__init__("cpu")
        self.losses = losses

    def has_room(self):
        return len(self._submitted) < 3

    def collect(self, report, backlog):
        [(ticket, result)] = super().collect(report, backlog)
        self.losses -= 1
        return [(ticket, result if self.losses < 0 else None)]


def test_results_keep_their_order_through_nested_plans_and_losses():
    def plan():
        first = yield from squares(range(5))
        return (yield from each([squares(first), squares([]), squares([7])]))

    assert execute(plan(), LastFirst(losses=2)) == [[0, 1, 16, 81, 256], [], [49]]


def test_a_shard_that_keeps_killing_workers_stops_the_job():
    with pytest.raises(RenyiError, match="5 workers in turn were lost"):
        execute(squares([1]), LastFirst(losses=99))


def test_a_program_error_is_not_retried_and_a_second_run_resumes(tmp_path):
    with pytest.raises(ValueError, match="a program error"):
        execute(squares([1, 2, -1, 3]), InProcess("cpu"), Shelf(Folder(tmp_path), "cpu"))
    assert execute(squares([1, 2, 3]), InProcess("cpu"), Shelf(Folder(tmp_path), "cpu")) == [1, 4, 9]
    assert calls == [1, 2, -1, 3]


def test_a_damaged_shard_is_computed_again(tmp_path):
    execute(squares([4]), InProcess("cpu"), Shelf(Folder(tmp_path), "cpu"))
    [stored] = (tmp_path / "shards").glob("*-*")
    stored.write_bytes(stored.read_bytes()[:-3])
    assert execute(squares([4]), InProcess("cpu"), Shelf(Folder(tmp_path), "cpu")) == [16]
    assert calls == [4, 4]


def test_a_key_changes_with_anything_that_the_result_depends_on(tmp_path):
    def key(function=square, data=b"model", at=500, device="cpu"):
        return Shelf(Folder(tmp_path), device).key(Shard(partial(function, np.arange(9999) == at), Asset(data, None)))

    assert key() == key()
    assert len({key(), key(function=squares), key(data=b"other"), key(at=501), key(device="cuda")}) == 5


def test_it_says_how_many_stored_shards_were_passed_over_and_why(tmp_path, capsys):
    execute(squares([1, 2, 3]), InProcess("cpu"), Shelf(Folder(tmp_path), "cuda"))
    (tmp_path / "shards" / ("0" * 40)).write_bytes(b"as the first release named them")
    assert "stored" not in capsys.readouterr().err
    execute(squares([1, 2, 4]), InProcess("cpu"), Shelf(Folder(tmp_path), "cpu"))
    said = capsys.readouterr().err
    assert "Passed over 2 stored shard(s), because of a change in the kind of device." in said
    assert "Passed over 1 stored shard(s), because an earlier release stored them." in said


def needs_little_memory(context):
    if context.memory_share > 0.25:
        raise torch.OutOfMemoryError
    return {"share": np.array(context.memory_share), "threads": np.array(torch.get_num_threads())}


def test_a_shard_has_one_thread_and_halves_its_memory_until_it_fits():
    def plan():
        return (yield from compute("memory", [Shard(needs_little_memory)]))

    threads = torch.get_num_threads()
    [result] = execute(plan(), InProcess("cpu"))
    assert (result["share"], result["threads"], torch.get_num_threads()) == (0.25, 1, threads)
