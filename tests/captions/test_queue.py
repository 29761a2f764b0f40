"""The queue's order and limits, with a model that waits until it is let go."""

import threading
from types import SimpleNamespace

import pytest

from wiki_assist.captions.queue import CaptionQueue, in_order
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.errors import BusyError
from wiki_assist.text.context import Context


class HeldModel:
    backend = SimpleNamespace(batch_size=4)

    def __init__(self):
        self.begun, self.released, self.batches = threading.Event(), threading.Event(), []

    def caption(self, requests):
        self.begun.set()
        self.released.wait(60)
        self.batches.append(titles := [request.context.page_title for request in requests])
        if "bad" in titles:
            raise ValueError("bad")
        return titles


@pytest.fixture
def model():
    return HeldModel()


@pytest.fixture
def submit(model):
    queue = CaptionQueue(3)

    def submit(title, bulk=False):
        return queue.submit(model, CaptionRequest(Context(title)), bulk)

    submit("first")
    model.begun.wait(60)
    yield submit
    model.released.set()


def test_single_captions_share_a_batch_and_pass_a_whole_article(model, submit):
    article = [submit(f"image {n}", bulk=True) for n in range(9)]
    singles = [submit("a"), submit("b")]
    assert [ticket.place for ticket in (*singles, article[0])] == [1, 2, 3]
    model.released.set()
    assert [t.result() for t in (*singles, *article)] == [
        "a",
        "b",
        *(f"image {n}" for n in range(9)),
    ]
    assert model.batches[1] == ["a", "b"]


def test_a_full_queue_refuses_until_somebody_leaves(submit):
    tickets = [submit(title) for title in "abc"]
    with pytest.raises(BusyError, match="busy: 3 captions wait"):
        submit("d")
    tickets[0].cancel()
    assert submit("d").place == 3


def test_one_editors_failure_is_not_anothers(model, submit):
    bad, good = submit("bad"), submit("good")
    model.released.set()
    assert good.result() == "good"
    with pytest.raises(ValueError, match="bad"):
        bad.result()


def test_an_unforeseen_failure_of_one_item_stops_no_run():
    def submit(divisor):
        return SimpleNamespace(result=lambda: [6 // divisor])

    first, failure, last = in_order([2, 0, 3], submit, ahead=2)
    assert (first, last) == ([3], [2])
    assert "ZeroDivisionError" in str(failure)
