import json
import os
import signal
import threading
import time
from contextlib import closing

import msgspec
import pytest

from companion.analysis import analyse
from companion.engine.errors import NotFound
from companion.engine.record import exported
from companion.games.teeny.review.judgement import EVALUATOR
from companion.games.teeny.rules.commands import End
from companion.jobs import Job, Worker
from companion.library.analyses import KIND, Reviewer
from companion.store import Store
from companion.store.staging import erase
from companion.table import Table
from tests import SAMPLES
from tests.companion.games.teeny.test_analysis import FACE_TO_FACE, match_of
from tests.hardware.wires import eventually

SAMPLE = SAMPLES / "review-1.json"
MATCH = match_of(*FACE_TO_FACE)


@pytest.fixture(scope="module")
def worker():
    with closing(Worker()) as worker:
        yield worker


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "table.db")) as store:
        yield store


@pytest.fixture
def reviewer(store, worker):
    with closing(Reviewer(store, worker)) as reviewer:
        yield reviewer


@pytest.fixture
def match_id(store):
    entries = [moment.entry for moment in MATCH.moments()[1:]]
    return store.matches.add(exported(MATCH, entries), MATCH, entries)


def finished(reviewer, match_id):
    for _ in range(12_000):
        review = reviewer.review(match_id)
        if review.analysis or review.trouble:
            return review
        time.sleep(0.01)
    raise AssertionError("The review never finished.")


def test_a_review_is_made_in_the_background_and_then_kept(store, reviewer, match_id):
    assert reviewer.cached(match_id) is None
    assert reviewer.review(match_id).analysis is None
    assert finished(reviewer, match_id).analysis == analyse(MATCH)
    assert Reviewer(store, Worker()).review(match_id).analysis == analyse(MATCH)


def test_play_goes_on_while_the_worker_is_stuck(store, worker, reviewer, match_id):
    child = Job(worker).run(os.getpid)
    os.kill(child, signal.SIGSTOP)
    try:
        reviewer.review(match_id)
        table = Table(store, time.monotonic)
        table.resume(match_id)
        table.submit(match_id, [End("A1")], MATCH.revision)
        assert reviewer.review(match_id).progress < 1
    finally:
        os.kill(child, signal.SIGCONT)
    assert finished(reviewer, match_id).analysis.revision == store.matches.listing(match_id).revision > MATCH.revision


def test_a_review_survives_the_death_of_the_child(worker, reviewer, match_id):
    child = Job(worker).run(os.getpid)
    os.kill(child, signal.SIGSTOP)
    reviewer.review(match_id)
    os.kill(child, signal.SIGKILL)
    assert finished(reviewer, match_id).analysis == analyse(MATCH)


@pytest.mark.parametrize("change", [{"format": 99, "analysis": "new"}, {"format": 0}, {"evaluator": 0}])
def test_another_releases_review_is_made_again(store, reviewer, match_id, change):
    finished(reviewer, match_id)
    store.documents.put(KIND, match_id, store.documents.get(KIND, match_id) | change)
    assert reviewer.cached(match_id) is None
    assert finished(reviewer, match_id).analysis == analyse(MATCH)


def test_a_stored_review_opens_whole(store, reviewer, match_id):
    sample = json.loads(SAMPLE.read_text())
    sample["analysis"]["revision"] = MATCH.revision
    store.documents.put(KIND, match_id, sample | {"evaluator": EVALUATOR.version})
    assert json.loads(msgspec.json.encode(reviewer.cached(match_id))) == sample["analysis"]


def test_a_review_that_cannot_be_stored_is_still_given(store, reviewer, match_id):
    store.database.rows("PRAGMA query_only = ON")
    assert finished(reviewer, match_id).analysis == analyse(MATCH)
    assert reviewer.cached(match_id) is None


def test_a_review_that_fails_says_so(store, match_id, caplog):
    with closing(Reviewer(store, worker=None)) as reviewer:
        assert "could not be reviewed" in finished(reviewer, match_id).trouble
    assert "AttributeError" in caplog.text


class HeldWorker:
    """Holds the first job's steps until told to go on, and runs all steps in this process."""

    def __init__(self):
        self.first, self.go = None, threading.Event()

    def step(self, job, function, args):
        self.first = self.first or job
        assert job is not self.first or self.go.wait(60)
        return function(*args)


def test_a_long_review_holds_up_no_other_and_leaves_nothing_once_its_match_is_erased(store, match_id):
    entries = [moment.entry for moment in MATCH.moments()[1:]]
    other_id, worker = store.matches.add(exported(MATCH, entries), MATCH, entries), HeldWorker()
    with closing(Reviewer(store, worker)) as reviewer:
        reviewer.review(match_id)
        eventually(lambda: worker.first)
        assert finished(reviewer, other_id).analysis == analyse(MATCH)
        store.matches.amend(match_id, deleted=True)
        erase(store, match_id)
        worker.go.set()
        eventually(lambda: worker.first.is_cancelled)
    assert store.documents.keys(KIND) == [other_id]


def test_there_is_no_review_of_a_match_that_does_not_exist(reviewer):
    with pytest.raises(NotFound):
        reviewer.review("nothing")
