import json
from random import Random

import pytest
from msgspec.structs import replace

from companion.engine.errors import Malformed, Refused, TooLarge
from companion.engine.parsing import parse_json
from companion.engine.record import exported, imported, opening, parse_record, read_record, written
from tests.companion.matches import duel, kept
from tests.companion.spoiling import spoilt

LUNGE = [{"do": "attack", "mini": "A1", "target": "B1"}, {"do": "roll", "value": 6}]


def export_of(record):
    return json.loads(written(exported(*imported(record))))


def test_an_export_carries_each_commands_events_and_its_undos():
    commands = export_of(duel(*LUNGE, {"do": "undo"}))["commands"]
    assert commands[-2]["events"][0] == {"event": "rolled-to-hit", "value": 6, "hit": True}
    assert commands[-1] == {"do": "undo", "events": []}


def test_import_applies_events_as_they_stand_so_that_an_old_ruling_still_opens():
    plain = export_of(duel(*LUNGE))
    plain["commands"][-1]["events"] = [{"event": "rolled-to-hit", "value": 6, "hit": False}]
    assert imported(parse_record(plain))[0].state.waiting == "activation"


def test_a_bare_command_is_judged_and_named():
    with pytest.raises(Refused, match=r"Command 5: It is Red's go"):
        imported(duel({"do": "end", "mini": "B1"}))


@pytest.mark.parametrize(
    "event",
    [
        {"event": "moved", "mini": "A1", "to": "d4"},
        {"event": "moved", "mini": "nobody", "to": "a1"},
        {"event": "won", "winner": "B"},
        {"event": "specials-corrected", "side": "A", "specials": -1},
    ],
)
def test_a_record_that_reaches_an_impossible_state_is_refused_whole(event):
    plain = export_of(duel({"do": "move", "mini": "A1", "to": "c4"}))
    plain["commands"][-1]["events"][-1] = event
    with pytest.raises(Refused, match="Command 5: It leads to an impossible state"):
        imported(parse_record(plain))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_record_reads_the_same_with_a_mark_crlf_and_blank_rows(tmp_path, encoding):
    path = tmp_path / "match.json"
    path.write_bytes(json.dumps(export_of(duel(*LUNGE)), indent=1).replace("\n", "\r\n\r\n").encode(encoding))
    assert imported(read_record(path))[0].state == imported(duel(*LUNGE))[0].state


@pytest.mark.parametrize("text", ["\x7f", "\x85 +AGE- ~{", "Zoë\x7f"])
def test_valid_json_is_read_whatever_its_characters_look_like(text):
    assert parse_json(json.dumps({"note": text}, ensure_ascii=False).encode(), "It") == {"note": text}


def test_json_in_a_code_page_is_refused():
    with pytest.raises(Malformed, match="It is not Unicode text"):
        parse_json('{"note": "Zoë"}'.encode("cp1252"), "It")


def test_keys_words_and_squares_may_be_in_any_letter_case():
    shouted = duel({"DO": "Move", "Mini": "A1", "to": "C4"})
    assert imported(shouted)[0].state.minis["A1"].at == "c4"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ('{"format": 1,', "is not JSON"),
        ("[" * 100 + "]" * 100, "nested more than 32 deep"),
        ("[" * 100_000, "nested more than 32 deep"),
        ('{"format": NaN}', "out of range"),
        ('{"format": 1, "title": "\\ud800"}', "not Unicode text"),
        ('{"format": 2, "anything": []}', "from a newer release"),
        ('{"format": 1, "game": "chess", "setup": {}}', "no game called 'chess'"),
        ('{"format": 1, "game": "teeny", "setup": {"sides": {"A": {"size": 9}}}}', r"sides\.A\.size"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_no_record_gets_a_message_that_names_the_cause(text, cause):
    with pytest.raises(Malformed, match=cause):
        opening(parse_record(parse_json(text, "It")))


def test_there_is_a_limit_to_a_records_commands():
    with pytest.raises(TooLarge, match="100,000"):
        parse_record({"format": 1, "game": "teeny", "setup": {}, "commands": [{}] * 100_001})


def test_a_stored_match_exports_as_it_was_imported():
    record = parse_record(export_of(duel(*LUNGE)) | {"title": "Café <b>", "started": "2026-01-02T03:04:05+00:00"})
    store, match_id = kept(record)
    assert store.matches.record(match_id) == replace(record, id=match_id)


def test_a_record_with_any_one_value_spoilt_is_refused_or_opens_but_never_crashes():
    random, clean = Random(0), json.dumps(export_of(duel(*LUNGE, {"do": "roll", "value": 1})))
    outcomes = set()
    for _ in range(400):
        try:
            match, _ = imported(parse_record(spoilt(json.loads(clean), random)))
            match.game.prompt(match.state)
            outcomes.add("opened")
        except (Malformed, Refused) as error:
            outcomes.add(type(error).__name__)
    assert outcomes == {"opened", "Malformed", "Refused"}
