"""Playtests: their sums, the command, and the runner in the background."""

import json
import time

import msgspec
import pytest

from companion.analysis.playtests import Playtests
from companion.cli import main
from companion.engine.errors import NotFound
from companion.games.teeny.playtest import Outcome, play_game, summarise
from companion.games.teeny.rules.setup import Setup
from tests import SAMPLES
from tests.web.records import teeny

ZAP = {"name": "Zap", "target": "enemy", "range": 5, "needs": 1, "effect": "slay"}


def setup_of(**options):
    return msgspec.convert(teeny(**options)["setup"], Setup)


def texts(summary):
    return {figure.label: figure.text for figures in summary.tables.values() for figure in figures}


def outcomes(a, b, draws=0):
    winners = ["A"] * a + ["B"] * b + ["draw"] * draws
    return [Outcome(winner, 2 + n % 3, (0, 0), False, False, {"dash": n % 2 * 3}) for n, winner in enumerate(winners)]


def settled(playtests, key):
    deadline = time.monotonic() + 120
    while (progress := playtests.progress(key)).status == "running" and time.monotonic() < deadline:
        time.sleep(0.05)
    return progress


def test_games_are_summed_into_wins_with_a_margin_a_length_and_specials():
    assert texts(summarise(setup_of(), outcomes(100, 100))) == {
        "Ann wins": "50% ± 7",
        "Bo wins": "50% ± 7",
        "Usual length": "3 turns, mostly 2 to 4",
        "Dash": "1.5 a game, in 50% of games",
        "Focus": "never used",
        "Knockdown": "never used",
    }


@pytest.mark.parametrize(
    ("results", "verdict"),
    [((10, 0), "Too few"), ((108, 92), "looks fair"), ((84, 116), "Bo has a slight"), ((150, 50), "Ann is favoured")],
)
def test_a_side_is_called_favoured_only_beyond_luck(results, verdict):
    assert verdict in summarise(setup_of(), outcomes(*results)).verdict


def test_a_game_is_the_same_each_time_and_counts_a_home_made_special():
    setup = setup_of(scenario={"specials": [ZAP]})
    assert play_game(setup, 1) == play_game(setup, 1)
    assert play_game(setup, 1).specials["special:Zap"] == 1


def test_sides_that_can_never_meet_are_given_up_on():
    wall = [file + rank for file in "abcdef" for rank in "34"]
    setup = setup_of(a=[(1, 3)], b=[(1, 3)], scenario={"blocked": wall, "zones": {"A": ["a1"], "B": ["f6"]}})
    assert texts(summarise(setup, [play_game(setup, 0)]))["Given up after 60 turns"].startswith("100%")


def test_the_command_plays_a_records_set_up_even_with_no_stats(tmp_path, capsys):
    record = teeny(scenario={"specials": [ZAP]}) | {"commands": []}
    record["setup"]["sides"]["B"] = {"size": 1}
    (tmp_path / "record.json").write_text(json.dumps(record))
    assert main(["playtest", str(tmp_path / "record.json"), "--games", "4"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("4 games.")
    assert "1.0 a game, in 100% of games" in printed.splitlines()[-1]


def test_the_narrative_game_cannot_be_playtested(capsys):
    assert main(["playtest", str(SAMPLES / "narrative-record-1.json")]) == 1
    assert "cannot be playtested" in capsys.readouterr().err


@pytest.mark.slow
def test_in_the_background_it_can_be_asked_twice_stopped_replaced_and_carried_on():
    playtests, setup, another = Playtests("teeny", games=6), setup_of(), setup_of(b=[(1, 2)])
    key = playtests.start(setup).id
    assert playtests.start(setup).id == key
    assert playtests.stop(key).status == playtests.stop(key).status == "stopped"
    playtests.start(setup)
    replacing = playtests.start(another).id
    assert playtests.progress(key).status == "stopped"
    assert settled(playtests, replacing).status == "done"
    playtests.start(setup)
    assert settled(playtests, key).summary == summarise(setup, [play_game(setup, number) for number in range(6)])
    assert playtests.start(setup).status == "done"
    with pytest.raises(NotFound):
        playtests.progress("unknown")
