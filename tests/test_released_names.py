"""The Python names that the manual shows stay where they are, and the names that a release stored are still read."""

import json
from contextlib import closing
from importlib import import_module
from operator import attrgetter

import msgspec
import pytest

from companion.engine.record import read_record
from companion.engine.registry import game_named
from companion.engine.signals import AiMove, Press, Signal
from companion.flow.referee import Referee
from companion.games.narrative.lists.formats import Army, Battlefield
from companion.store import Store
from companion.table import Table
from tests import SAMPLES

SCHEMAS = {
    "signals": Signal | AiMove,
    "lists": Army | Battlefield,
    **{
        f"{game} {part}": getattr(game_named(game), f"{part}_type")
        for game in ("teeny", "narrative")
        for part in ("setup", "command", "event")
    },
}


@pytest.mark.parametrize(
    "name",
    [
        "calibration.reading:read_squares",
        "calibration.watching:Watcher.see",
        "companion.flow.flow:Flow",
        "companion.table:Snapshot",
        "web.shell:add_game",
    ],
)
def test_a_name_that_the_manual_shows_is_where_it_was(name):
    module, attribute = name.split(":")
    assert attrgetter(attribute)(import_module(module))


def test_a_disputed_match_is_replayed_from_its_stored_signals():
    with closing(Store()) as store:
        table = Table(store, lambda: 0)
        started = table.start(read_record(SAMPLES / "teeny-record-1.json"))
        table.on_signal(Press(1, "UNDO"))
        table.flush()
        [press] = [signal for signal in store.matches.signals(started.id) if isinstance(signal, Press)]
        transition = Referee.of(started.match).on_signal(press)
        assert transition.referee.match.state == table.open_match(started.id).match.state != started.match.state
        assert table.snapshot.live.id == started.id


def stored_names(schema):
    """Each tag, and each path of keys beneath it, that a schema writes."""
    found = set()

    def walk(kind, path, within):
        if isinstance(kind, msgspec.inspect.StructType) and kind.cls not in within:
            path = f"{path}<{kind.tag_field}={kind.tag}>" if kind.tag else path
            found.add(path)
            for field in kind.fields:
                found.add(f"{path}.{field.encode_name}")
                walk(field.type, f"{path}.{field.encode_name}", (*within, kind.cls))
        inner = (getattr(kind, name, None) for name in ("type", "item_type", "value_type"))
        for each in (*filter(None, inner), *getattr(kind, "types", ()), *getattr(kind, "item_types", ())):
            walk(each, path, within)

    walk(msgspec.inspect.type_info(schema), "", ())
    return found


@pytest.mark.parametrize("part", SCHEMAS)
def test_every_tag_and_key_that_format_1_stored_is_still_read(part):
    released = json.loads((SAMPLES / "stored-names-1.json").read_text())
    assert set(released[part]) - stored_names(SCHEMAS[part]) == set()
