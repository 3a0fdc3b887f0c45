"""Whatever is thrown at the API, it never fails, and what it does not accept changes nothing."""

import copy
import json
from functools import reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.store import Store
from companion.table import Table
from tests.web.records import duel, roll, seat
from tests.web.site import client_for

pytestmark = pytest.mark.slow

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)

WORDS = ["do", "mini", "to", "target", "value", "side", "allow", "revision", "commands", "events", "event", "height"]
WORDS += ["move", "attack", "roll", "correct", "undo", "concede", "end", "slain", "A", "A1", "B1", "c4", "z9", "\ud800"]
AWKWARD_NUMBERS = [-1, 0, 7, 2**31, 2**63, -(2**63) - 1, 10**30, 1.5, 1e308, float("nan"), float("inf")]

words = st.sampled_from(WORDS) | st.text(max_size=4)
anything = st.recursive(
    st.none() | st.booleans() | st.integers(1, 6) | st.sampled_from(AWKWARD_NUMBERS) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=5,
)

COMMANDS = [
    {"do": "move", "mini": "A1", "to": "c4", "revision": 4},
    {"do": "attack", "mini": "A1", "target": "B1", "focus": True},
    {"do": "place", "mini": "A1", "to": "a1", "attack": 2, "speed": 4},
    {"do": "correct", "mini": "B1", "at": "a1", "down": True, "speed": 5},
    {"do": "correct", "side": "A", "specials": 3},
    {"do": "correct", "allow": {"do": "knockdown", "mini": "B1", "target": "A1"}},
    {"do": "concede", "side": "B"},
    roll(4),
]


def places_in(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [place for key, child in children for place in [(*path, key), *places_in(child, (*path, key))]]


@st.composite
def spoiled(draw, good):
    """Good JSON with one part replaced or dropped, or its text cut short."""
    value = copy.deepcopy(good)
    *way, last = draw(st.sampled_from(places_in(value)))
    harm = draw(st.sampled_from(["replace", "replace", "replace", "drop", "cut"]))
    if harm == "replace":
        reduce(getitem, way, value)[last] = draw(anything)
    elif harm == "drop":
        del reduce(getitem, way, value)[last]
    text = json.dumps(value)
    return text[: draw(st.integers(0, len(text)))] if harm == "cut" else text


@pytest.fixture(scope="module")
def table():
    store = Store()
    yield Table(store)
    store.close()


@pytest.fixture(scope="module")
def client(table):
    return client_for(table)


def throw(client, table, path, body):
    def everything():
        return table.snapshot, table.store.database.rows("SELECT total_changes()")

    before = everything()
    answer = client.post(path, data=body)
    if answer.status_code in (200, 201):
        assert client.get("/api/table").status_code == client.get("/").status_code == 200
    else:
        assert answer.status_code in (400, 409, 422), answer.text
        assert answer.json["error"]
        assert everything() == before


@seeded
@given(st.one_of(*map(spoiled, COMMANDS)))
def test_a_spoiled_command(client, table, body):
    throw(client, table, f"/api/matches/{seat(table, duel())}/commands", body)


@seeded
@given(spoiled({"commands": [{"do": "move", "mini": "A1", "to": "c4"}, *COMMANDS[3:6]], "revision": 4}))
def test_a_spoiled_tap(client, table, body):
    throw(client, table, f"/api/matches/{seat(table, duel())}/taps", body)


@seeded
@given(st.sampled_from(["commands", "taps", "undo", "answers"]), st.binary(max_size=20) | anything.map(json.dumps))
def test_anything_at_all(client, table, route, body):
    throw(client, table, f"/api/matches/{seat(table, duel())}/{route}", body)


@pytest.fixture(scope="module")
def records(client, table):
    """A bare record, and its export, whose events are taken on trust."""
    bare = duel(COMMANDS[4], COMMANDS[1], roll(6), {"do": "undo"}, roll(5), roll(1), switches={"tie": "swap"})
    return spoiled(bare) | spoiled(client.get(f"/api/matches/{seat(table, bare)}/record").json)


@settings(seeded, max_examples=500)
@given(st.data())
def test_a_spoiled_record(client, table, records, data):
    throw(client, table, "/api/matches", data.draw(records))


@seeded
@given(spoiled(duel(b=[(1, 6), (3, 2)], solo={"side": "B", "strength": "easy"})["setup"]))
def test_a_spoiled_setup(client, table, body):
    throw(client, table, "/api/teeny/balance", body)
