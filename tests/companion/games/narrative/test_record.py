"""The first format of a battle's record, which must open for good."""

from typing import get_args

from companion.engine.record import imported, read_record
from companion.games.narrative.rules import GAME
from companion.games.narrative.rules.events import NarrativeEvent
from tests import SAMPLES

SAMPLE = SAMPLES / "narrative-record-1.json"
CORRECTED = SAMPLE.with_name("narrative-corrections-1.json")
COUNTED = SAMPLE.with_name("narrative-counters-1.json")


def test_the_samples_have_every_event():
    entries = [entry for path in (SAMPLE, CORRECTED, COUNTED) for entry in imported(read_record(path))[1]]
    assert {type(event) for entry in entries for event in entry.events} == set(get_args(NarrativeEvent))


def test_the_sample_of_corrections_opens_whole():
    state = imported(read_record(CORRECTED))[0].state
    assert (state.hazards, state.journeys, state.trial, state.units["Ash"].area) == ((), (), None, "yard")
    assert (state.units["Bo"].dead, state.units["Bo"].defense) == (True, 1)


def test_the_sample_of_counters_opens_whole():
    state = imported(read_record(COUNTED))[0].state
    assert ([counter.name for counter in state.counters], state.units["Ash"].counters) == (["Fame"], {"Fame": 3})


def test_the_sample_opens_whole():
    state = GAME.describe(imported(read_record(SAMPLE))[0].state)
    assert (state["turn"], state["winner"], state["tokens"]) == (2, "A", {"A": 2, "B": 0})
    assert {unit["name"]: (unit["area"], unit["injury"], unit["dead"]) for unit in state["units"].values()} == {
        "Hazel": ("Mill", 0, False),
        "Millers 2": ("Weir", 1, False),
        "Reeves 1": ("Mill", 0, True),
        "Reeves 2": ("Weir", 0, True),
    }
