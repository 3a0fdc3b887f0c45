"""Boons, Flaws, and the price of revival."""

import pytest

from tests.companion.games.narrative.battles import BOON, FLAW, ability, crunch, melee, specials

RAISE = ability("dead", -1, name="Raise")


@pytest.mark.parametrize("holder", ["Ash", "A", "yard"])
def test_a_boon_is_a_six_for_a_token_and_shows_its_words(holder):
    fight = melee(tokens=(1, 0), **{holder: [BOON]})
    assert not fight.offered("boon")
    [offer] = fight.attack().offered("boon")
    assert (offer.label, offer.note) == ("Boon: Oath", "Nobody is left behind. Watch pays 1 token: Kill.")
    assert "(Oath: Nobody is left behind)" in fight.do("boon").told
    assert (fight.chits("Bo"), fight.tokens) == ({"dead": True}, (0, 0))


@pytest.mark.parametrize(
    ("given", "why"), [({"tokens": (1, 0), "Bo": [BOON]}, "no Heroic"), ({"Ash": [BOON]}, "costs")]
)
def test_a_boon_needs_the_trait_and_the_token(given, why):
    assert not melee(**given).attack().refuses("boon", why).offered("boon")


@pytest.mark.parametrize(("switch", "chits"), [("all", {"injury": 1}), ("injuries", {"maimed": True})])
def test_a_boon_is_modified(switch, chits):
    fight = melee(Ash=[BOON, crunch("attack", -1)], tokens=(1, 0), switches={"boon": switch})
    assert fight.give("Ash", injury=1).give("Bo", defense=1).attack().do("boon").chits("Bo") == chits


def test_a_plus_one_counts_on_a_boon():
    fight = specials(Ash=[BOON, ability("defense")], tokens=(1, 0)).special("defense").roll(3).give("Ash", injury=2)
    assert fight.until("special").special("defense").do("boon").chits("Bo") == {"defense": 1}


@pytest.mark.parametrize(("by", "cost"), [(1, 2), (-1, 1), (-5, 1)])
def test_costs_are_never_below_one(by, cost):
    fight = melee(Ash=[BOON, FLAW, crunch("boon-cost", by), crunch("flaw-cost", by)], tokens=(2, 2)).attack()
    assert fight.do("boon").tokens == (2 - cost, 2)
    assert fight.do("undo").roll(3).do("flaw").tokens == (2, 2 - cost)


@pytest.mark.parametrize("holder", ["Ash", "A", "yard"])
@pytest.mark.parametrize("die", [4, 6])
def test_a_flaw_takes_back_the_results_but_not_the_chits_spent(holder, die):
    fight = melee(tokens=(0, 1), **{holder: [FLAW]}).give("Bo", defense=2, injury=3).attack().roll(die)
    assert "It stops to pose." in fight.offered("flaw")[0].note
    fight.do("flaw").refuses("attack", "no attack left", unit="Ash", target="Bo").refuses("flaw", "just after")
    assert (fight.chits("Bo"), fight["Bo"].engaged, fight.tokens) == ({"injury": 3, "defense": 1}, ("Ash",), (0, 0))


def test_a_flawed_attempt_earns_no_chit_and_its_own_stays_spent():
    fight = (
        specials(Ash=[FLAW, ability("injury")], tokens=(0, 1)).special("injury").roll(3).refuses("flaw", "successful")
    )
    fight.until("special").special("injury").roll(4).do("flaw")
    assert (fight.chits("Ash"), fight.chits("Bo")) == ({}, {})


def test_flaws_that_are_refused():
    melee(Ash=[FLAW], tokens=(0, 1)).attack().roll(2).refuses("flaw", "successful")
    melee(Ash=[FLAW], tokens=(1, 0)).attack().roll(6).refuses("flaw", "Cult has 0")
    melee(Bo=[FLAW], tokens=(1, 1)).attack().roll(6).refuses("flaw", "no Tragic Flaw")
    melee(Ash=[FLAW, BOON], tokens=(1, 1)).attack().do("boon").refuses("flaw", "A Boon cannot")
    melee(Ash=[FLAW], tokens=(0, 1)).attack().roll(6).done().refuses("flaw", "just after")


def test_words_names_and_undo_leave_a_flaw_open():
    fight = melee(Ash=[FLAW], tokens=(0, 1)).attack().roll(6).done().do("undo").do("narrate", text="A mighty blow")
    fight.do("rename", unit="Bo", name="Bo the Lucky").do("flaw")
    assert (fight.chits("Bo"), fight["Bo"].name) == ({}, "Bo the Lucky")


def test_a_flaw_cannot_be_paid_with_the_token_that_it_takes_back():
    specials(Ash=[FLAW, ability("tokens")]).special("tokens").roll(6).refuses("flaw", "Cult has 0")
    stolen = specials(Ash=[FLAW, ability("tokens", -1)], tokens=(0, 1)).special("tokens").roll(6)
    assert stolen.do("flaw").tokens == (0, 0)


@pytest.mark.parametrize(("by", "injury", "left"), [(0, 4, 3), (0, 2, 2), (-2, 3, 1)])
def test_revival_lowers_injuries_to_one_below_the_limit(by, injury, left):
    fight = specials(Ash=[RAISE], yard=[crunch("toughness", by)]).give("Bo", injury=injury, dead=True)
    assert fight.special("Raise").roll(5).chits("Bo") == {"injury": left}
    assert fight.state["waiting"] == "choice", "an area's advantage does not count, so it is free"


def test_play_waits_for_the_owners_forfeit():
    fight = specials(Ash=[RAISE], Bo=[BOON, FLAW], yard=[crunch("grit")]).give("Bo", dead=True).special("Raise").roll(5)
    assert (fight.state["waiting"], fight.state["side"], fight.prompt.side) == ("forfeit", "A", "B")
    fight.refuses("done", "forfeits").refuses("forfeit", "It is Bo", unit="Ash", trait="Raise")
    for kept in ("Vain", "grit"):
        fight.refuses("forfeit", "not an advantage", unit="Bo", trait=kept)
    fight.do("forfeit", unit="Bo", trait="Oath").refuses("forfeit", "Nobody", unit="Bo", trait="Oath")
    assert [trait.name for trait in fight["Bo"].traits] == ["Vain"]


def test_a_factions_advantage_is_lost_to_that_unit_only_and_it_may_act_this_turn():
    fight = specials(Ash=[RAISE], A=[crunch("reach")]).give("Asp", dead=True).special("Raise", "Asp").roll(5)
    fight.do("forfeit", unit="Asp", trait="reach").do("attempt", unit="Asp", name="Gasp").roll(1).until("battle")
    assert {choice.piece for choice in fight.offered("attack")} == {"Ash"}
    assert fight.give("Asp", dead=True).until("special").special("Raise", "Asp").roll(5).state["waiting"] == "choice"


def test_a_flaw_cancels_both_the_revival_and_the_forfeit():
    fight = specials(Ash=[RAISE, FLAW], Bo=[BOON], tokens=(0, 1)).give("Bo", injury=4, dead=True).special("Raise")
    assert (fight.roll(5).do("flaw").chits("Bo"), fight.state["waiting"]) == ({"injury": 4, "dead": True}, "choice")
    fight.do("undo").do("forfeit", unit="Bo", trait="Oath").refuses("flaw", "just after")
