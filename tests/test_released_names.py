"""Programs and files of the first release keep working: its Python names, and the names that it stored."""

import json
from contextlib import closing
from importlib import import_module
from operator import attrgetter

import msgspec
import pytest

from companion.flow.referee import Referee, Ruling
from companion.games import game_named
from companion.games.narrative.lists.formats import Army, Battlefield
from companion.record import read_record
from companion.signals import AiMove, Press, Signal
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
        "calibration.watching:Watcher.expect",
        "companion.flow.flow:Flow",
        "companion.games:NAMES",
        "companion.games.narrative:GAME",
        "companion.games.teeny:GAME",
        "companion.table:Snapshot",
        "web.shell:add_game",
    ],
)
def test_a_name_that_the_first_manual_gave_is_where_it_was(name):
    module, attribute = name.split(":")
    assert attrgetter(attribute)(import_module(module))


def test_a_disputed_match_is_replayed_as_the_first_manual_described():
    with closing(Store()) as store:
        table = Table(store, lambda: 0)
        started = table.start(read_record(SAMPLES / "teeny-record-1.json"))
        table.hear(Press(1, "UNDO"))
        table.settle()
        [press] = [signal for signal in store.matches.signals(started.id) if isinstance(signal, Press)]
        ruling = Referee.of(started.match).hear(press)
        assert isinstance(ruling, Ruling)
        assert ruling.referee.match.state == table.sitting(started.id).match.state != started.match.state
        assert table.snapshot.sitting.id == started.id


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
