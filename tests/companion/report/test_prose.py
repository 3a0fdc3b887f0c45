"""A battle report's sentences, in both games."""

import re
from contextlib import suppress
from random import Random

import pytest

from companion.engine.errors import Refused
from companion.engine.match import Match
from companion.engine.record import opening
from companion.games.narrative.rules import GAME as NARRATIVE
from companion.report import stepping
from companion.report.prose import Deed, recount, worth_telling
from tests.companion.games.narrative import chance
from tests.companion.games.narrative.battles import BOON, FLAW, hazard, melee, movement
from tests.companion.games.teeny.rules.chance import any_command, any_record, any_scenario_match
from tests.companion.games.teeny.rules.diagrams import DUEL, teeny


def told(match):
    moments = match.moments()
    deeds = [deed for passage in stepping.passages(match, {}) for deed in stepping.deeds(match.game, moments, passage)]
    return recount(worth_telling(deeds))


@pytest.mark.parametrize(
    ("deeds", "words"),
    [
        (["Ash missed Bo", "Asp missed Bo"], "Ash and Asp missed Bo."),
        (["Ash missed Bo", "Ash missed Bex"], "Ash missed Bo and Bex."),
        (["Ash missed Bo", "Ash missed Bo"], "Ash missed Bo twice."),
        (["Ash charged Bo", "Ash wounded Bo"], "Ash charged Bo and wounded Bo."),
        (["Ash missed Bo", "Bo wounded Ash", "Asp charged Bex"], "Ash missed Bo, and Bo wounded Ash. Asp charged Bex."),
        (["Ash charged Bo", "Bo missed Asp", "Bex missed Asp"], "Ash charged Bo. Bo and Bex missed Asp."),
    ],
)
def test_lesser_deeds_run_together(deeds, words):
    assert recount(Deed(*deed.split()) for deed in deeds) == words


def test_a_teeny_activation_is_one_sentence():
    def duel():
        return teeny(DUEL, "c4")

    kill = duel().move("c4", "c3").attack("c4", "d4").hit_die(6).save_die(1).dash("c4", "c2")
    assert told(kill.match) == "Red 1 moved in and cut down Blue 2 with a six, then dashed away."
    assert told(duel().attack("c4", "d4").hit_die(3).save_die(6).match) == "Blue 2 saved against Red 1."
    assert told(duel().knockdown("c4", "d4").knockdown_die(6).match) == "Red 1 knocked Blue 2 down."
    assert told(duel().move("c4", "b4").end("c4").match) == "Red 1 fell back to b4."


def test_a_narrative_blow_is_told_without_its_sums():
    assert told(melee().attack().roll(3).match) == "Ash charged Bo and wounded Bo."
    assert told(melee().give("Bo", injury=3).attack().roll(3).match).endswith("Ash dealt one wound too many to Bo.")
    boon = melee(Ash=[BOON], tokens=(1, 0)).attack().do("boon")
    assert told(boon.match) == "Ash charged Bo. Ash called on a Heroic Boon (Oath) and cut down Bo."


def test_a_kill_that_a_flaw_took_back_is_not_told():
    fight = melee(Ash=[FLAW], tokens=(0, 1)).attack().roll(6).do("flaw")
    assert told(fight.match) == "Ash charged Bo. Ash was undone by a Tragic Flaw (Vain)."


def test_a_side_that_moves_in_a_body_is_named_once_and_a_hazard_takes_the_blame():
    fight = movement(names={"A": ("Ash", "Asp", "Ada"), "B": ("Bo",)}, gate=[hazard("injury") | {"name": "Fumes"}])
    for unit in ("Ash", "Asp", "Ada"):
        fight.do("move", unit=unit, to="gate")
    assert told(fight.done().done().match) == "Watch sent everyone to gate. “Fumes” took a toll on Ash, Asp and Ada."


@pytest.mark.parametrize("seed", range(9))
def test_any_play_at_all_is_told_in_whole_sentences(seed):
    lot = Random(seed)
    match, command = [
        lambda: (opening(any_record(lot)), any_command),
        lambda: (any_scenario_match(lot), any_command),
        lambda: (Match.begin(NARRATIVE, chance.setup(lot, lot.choice(chance.EVERY_SWITCH))), chance.command),
    ][seed % 3]()
    for _ in range(200):
        with suppress(Refused):
            match = match if match.outline.winner else match.play(command(lot, match.state))
    words = told(match)
    assert words.endswith(".")
    assert not re.search(r"None|  | [.,]|\.\.", words)
