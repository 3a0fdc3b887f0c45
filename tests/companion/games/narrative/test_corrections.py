"""Corrections, the free tracker, and the story looked back on."""

import pytest

from companion.games.narrative.review import fates, ledger, narration
from companion.games.narrative.rules.traits import MAX_TRAITS
from companion.report.stepping import passages
from tests.companion.games.narrative.battles import BOON, FLAW, ability, battle, melee, movement, specials
from tests.companion.games.narrative.chance import CHITS


@pytest.mark.parametrize("chit", CHITS)
def test_the_free_tracker_adds_and_removes_any_chit_and_undoes_it(chit):
    fight = battle(free=True).do("correct", unit="Bo", chit=chit, by=1)
    assert fight["Bo"].count(chit) == 1
    fight.do("correct", unit="Bo", chit=chit, by=-1).refuses("correct", "already", unit="Bo", chit=chit, by=-1)
    assert (fight["Bo"].count(chit), fight.do("undo")["Bo"].count(chit)) == (0, 1)


def test_the_free_tracker_counts_turns_and_judges_nothing_until_the_referee_is_back():
    fight = battle(free=True).give("Ash", injury=5).done().refuses("roll", "referees nothing", value=3)
    assert (fight.state["turn"], fight.chits("Ash"), fight.prompt.die) == (2, {"injury": 5}, None)
    assert fight.do("correct", free=False).roll(2, 1).state["phase"] == "movement"


def test_tokens_are_corrected_but_never_below_none():
    fight = battle().do("correct", side="B", tokens=2).refuses("correct", "only 2", side="B", tokens=-3)
    assert fight.do("correct", side="B", tokens=-1).tokens == (0, 1)


@pytest.mark.parametrize("holder", [{"unit": "Ash"}, {"side": "A"}, {"area": "yard"}])
def test_a_trait_is_given_and_taken(holder):
    fight = melee(tokens=(1, 0)).attack().do("correct", gain=BOON, **holder)
    assert fight.offered("boon")
    assert (
        not fight.do("correct", lose="Oath", **holder)
        .refuses("correct", "no trait", lose="Oath", **holder)
        .offered("boon")
    )


@pytest.mark.parametrize("holder", [{"unit": "Ash"}, {"side": "A"}, {"area": "yard"}])
def test_nothing_gains_more_traits_than_a_list_can_hold(holder):
    fight = battle()
    for _ in range(MAX_TRAITS):
        fight.do("correct", gain=BOON, **holder)
    fight.refuses("correct", "more than 40 traits", gain=BOON, **holder)


def test_places_and_links_stay_possible():
    fight = melee().put("Bo", "gate").refuses("correct", "one area", unit="Ash", target="Bo", linked=True)
    fight.refuses("correct", "no enemy", unit="Ash", target="Asp", linked=True)
    fight.refuses("correct", "no area", unit="Ash", to="moon").refuses("correct", "one thing", unit="Ash", tokens=1)
    assert fight["Ash"].engaged == ()


def test_a_correction_drops_a_die_or_a_forfeit_that_it_has_made_pointless():
    assert melee().attack().give("Bo", dead=True).state["waiting"] == "choice"
    fight = specials(Ash=[ability("dead", -1)], Bo=[BOON]).give("Bo", dead=True).special("dead").roll(6)
    assert fight.do("correct", unit="Bo", lose="Oath").state["waiting"] == "choice"


def test_what_was_refused_can_be_allowed():
    fight = movement().do("correct", allow={"do": "attack", "unit": "Bo", "target": "Ash"})
    assert fight.told == "Both players allow it. Bo attacks Ash at range."
    assert fight.do("correct", allow={"do": "boon"}).chits("Ash") == {"dead": True}
    assert fight.do("correct", allow={"do": "flaw"}).chits("Ash") == {}
    assert fight.do("correct", allow={"do": "move", "unit": "Bo", "to": "gate"})["Bo"].area == "gate"
    assert (fight.tokens, fight.state["phase"], fight.state["side"]) == ((0, 0), "movement", "A")


def test_the_ledger_says_why_each_token_moved():
    fight = battle(tokens=(0, 1), Ash=[FLAW, ability("tokens", name="Forage")]).do("gambit", side="A", take="token")
    fight.do("move", unit="Asp", to="gate").do("slow", unit="Asp").until("special").special("Forage", "Ash").roll(6)
    assert [(each.side, each.by, each.why, each.balance) for each in ledger(fight.do("flaw").match)] == [
        ("B", 1, "at the start", 1),
        ("B", 1, "Watch declared the gambit", 2),
        ("A", 1, "Asp was slowed", 1),
        ("A", 1, "Forage on Ash", 2),
        ("A", -1, "taken back by a Flaw", 1),
        ("B", -1, "Flaw against Ash", 1),
    ]


def test_narration_goes_with_the_latest_command_or_any_earlier_one():
    fight = battle().do("gambit", side="A", take="token").do("move", unit="Ash", to="gate")
    fight.do("narrate", text="She runs.").do("narrate", text=" Horns! ", about=1).refuses(
        "narrate", "no words", text=" "
    )
    assert list(narration(fight.match).values()) == [["Horns!"], ["She runs."]]


def test_fates_leave_out_a_kill_that_was_flawed():
    fight = melee(Ash=[FLAW], Bex=[ability("dead", -1)], tokens=(0, 1)).attack().roll(6).do("flaw")
    fight.until("battle").attack().roll(6)
    assert [row.cells for row in fates(fight.match)][::2] == [
        ("Ash", "Unhurt", "1"),
        ("Bo", "Killed by Ash in turn 2", "0"),
    ]
    fight.until("special", "B").special("dead", "Bo", "Bex").roll(6)
    assert fates(fight.match)[2].cells[1] == "Unhurt, back from the dead in turn 3"


def test_a_players_words_are_ended_before_the_next_sentence():
    fight = melee(tokens=(1, 0), Ash=[BOON | {"text": "Never again"}]).attack()
    assert fight.offered("boon")[0].note == "Never again. Watch pays 1 token: Kill."
    assert fight.do("describe", topic="terrain", text="A mill").told == "Terrain: A mill."
    assert fight.do("narrate", text="She runs").told == "“She runs.”"
    slowed = movement().do("move", unit="Ash", to="gate").do("slow", unit="Ash", reason="Mud!")
    assert slowed.told.startswith("Ash is slowed: Mud! Watch gains")


def test_the_report_tells_each_move_once():
    fight = movement().do("move", unit="Ash", to="gate").do("engage", unit="Asp", target="Bo").done()
    assert [each.text for each in passages(fight.match, {}) if each.text][-2:] == [
        "Watch rolls 6 for the gambit. Cult rolls 1 for the gambit. Watch goes first.",
        "Ash moves to gate, and Asp engages Bo.",
    ]
