"""The guided set-up."""

import msgspec
import pytest

from companion.engine.errors import Malformed
from companion.engine.record import opening_record
from companion.games.narrative.lists import ready
from companion.games.narrative.lists.battles import Entrant, battle
from companion.games.narrative.rules.traits import CRUNCHES, IMPACTS, Effect, Trait
from companion.games.narrative.rules.wording import menus, sentence
from tests.companion.games.narrative.battles import BOON, FLAW, Battle, crunch, record, trait


def guided(a=None, b=None, field=None, **options):
    setup = battle({"A": Entrant(a), "B": Entrant(b)}, field, **options)
    return Battle(msgspec.to_builtins(opening_record("narrative", setup)))


def owed(fight):
    return tuple(side["owes"] for side in fight.state["sides"].values())


def test_the_whole_set_up_in_order():
    fight = guided().refuses("done", "how many").refuses("muster", "from 1 to", count=0)
    fight.do("muster", count=3).do("muster", count=2).refuses("roll", "finish the set-up", value=1).done()
    fight.do("take", side="A", trait=crunch("grit")).do("claim", side="B").done()
    fight.do("take", unit="B2", trait=BOON).do("impose", unit="B1", trait=FLAW).done()
    fight.do("describe", text="A moor").done().do("describe", text="Sleet").done().refuses("done", "at least one area")
    assert fight.do("survey", area={"id": "tor"}).state["side"] == "B"
    fight.refuses("survey", "Two areas", area={"id": "tor"}).do("survey", area={"id": "bog"})
    fight.do("turf", area="bog", trait=FLAW).done().do("describe", side="A", text="Hold the tor").done()
    fight.do("describe", side="A", text="until dawn").done().refuses("deploy", "not theirs", unit="B1", to="tor")
    fight.do("deploy", unit="A1", to="tor").refuses("done", "1 unit to deploy").do("deploy", unit="A2", to="tor").done()
    state = fight.do("deploy", unit="B1", to="bog").do("deploy", unit="B2", to="bog").done().state
    assert (state["turn"], state["phase"], fight.tokens, list(state["units"])) == (
        1,
        "gambit",
        (0, 1),
        ["A1", "A2", "B1", "B2"],
    )
    assert (state["terrain"], state["atmosphere"], state["sides"]["A"]["complication"]) == (
        "A moor",
        "Sleet",
        "until dawn",
    )
    fight.refuses("claim", "set-up is over", side="A")


def test_each_point_of_advantage_owes_one_choice():
    fight = guided().do("muster", count=1).done().do("take", side="A", trait=crunch("reach", 2))
    assert (owed(fight), fight.state["to_do"]) == ((2, 0), "Red owes Blue 2 choices.")
    fight.refuses("done", "owes").refuses("claim", "Blue owes nothing", side="A")
    fight.refuses("impose", "takes 3", side="A", trait=trait("weakness", "attack", -3))
    fight.refuses("impose", "not a disadvantage", side="A", trait=BOON).refuses(
        "take", "not a Strength", side="A", trait=BOON
    )
    fight.refuses("impose", "whole faction", unit="A1", trait=FLAW)
    assert owed(fight.do("impose", side="A", trait=FLAW).do("claim", side="B")) == (0, 0)


@pytest.mark.parametrize(
    ("weakness", "warned"),
    [
        (trait("weakness", "attack", -1), True),
        (trait("weakness", "attack", -1, only="ranged"), False),
        (trait("weakness", "toughness", -1), True),
        (trait("weakness", "special", -1), False),
    ],
)
def test_a_disadvantage_on_the_mechanic_of_the_units_or_factions_advantage_is_warned_of(weakness, warned):
    fight = guided().do("muster", count=1).done().do("take", side="A", trait=crunch("toughness")).do("claim", side="B")
    fight.done().do("take", unit="A1", trait=crunch("attack", only="melee")).do("impose", unit="A1", trait=weakness)
    assert ("may not override" in fight.told) == warned


def test_moving_at_the_opponents_request_earns_the_owner_one_token_a_unit():
    fight = guided(ready.DROWNED, ready.MAGPIES, ready.ABBEY, guided=True).done().done()
    fight.refuses("deploy", "before it can be asked", unit="A1", to="Crypt", asked=True)
    fight.do("deploy", unit="A1", to="Crypt").do("deploy", unit="A1", to="Orchard", asked=True)
    assert fight.refuses("deploy", "already", unit="A1", to="Crypt", asked=True).tokens == (4, 3)


@pytest.mark.parametrize(
    ("lists", "steps"),
    [
        ((ready.DROWNED, ready.MAGPIES, ready.FERRY), ""),
        ((ready.DROWNED, ready.MAGPIES, None), "terrain atmosphere areas objectives complications deployment"),
        ((ready.DROWNED, None, ready.FERRY), "strengths advantages objectives complications deployment"),
        ((None, None, ready.FERRY), "count strengths advantages objectives complications deployment"),
    ],
)
def test_lists_skip_what_they_give(lists, steps):
    assert [step["stage"] for step in guided(*lists).state["guide"]] == steps.split()


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ({"names": {"A": ["Ash"], "B": ["Ash"]}}, "Two units"),
        ({"names": {"A": ["Ash"], "B": []}}, "at least one unit"),
        ({"areas": [{"id": "gate"}]}, "not on the battlefield"),
        ({"areas": [{"id": "yard", "squares": ["g9"]}]}, "not a square"),
        ({"Ash": [crunch("grit", only="melee")]}, "`only` goes with"),
        ({"Ash": [crunch("luck")]}, "traits.0..effect.on"),
        ({"switches": {"fog": True}}, "fog"),
    ],
)
def test_an_impossible_setup_is_refused_with_its_cause(given, why):
    with pytest.raises(Malformed, match=why):
        Battle(record(**given))


@pytest.mark.parametrize(
    ("built", "words"),
    [
        (Trait("-", "strength", Effect("attack", 1, "melee")), "+1 to its melee attacks"),
        (Trait("-", "weakness", Effect("toughness", -2)), "It takes 2 fewer injuries to kill"),
        (Trait("-", "ability", Effect("dead", -1)), "On a success, the target is revived"),
        (
            Trait("-", "special-weakness", Effect("injury"), resist=True),
            "Each special phase, unless resisted, it takes 1 injury",
        ),
        (Trait("-", "special-weakness", Effect("tokens", -1)), "Each special phase, its side loses 1 token"),
    ],
)
def test_a_trait_reads_back_as_a_sentence(built, words):
    assert sentence(built) == words


def test_the_menus_reach_every_effect_and_no_two_read_alike():
    effects = menus()["effects"]
    built = [Trait("-", "ability", Effect(on, by)) for on, menu in effects.items() for by in menu["amounts"]]
    assert set(effects) == {*CRUNCHES, *IMPACTS}
    assert len({sentence(each) for each in built}) == len(built)


def allow(fight, verb, **fields):
    return fight.do("correct", allow={"do": verb, **fields})


def test_a_trait_whose_step_has_ended_is_still_paid_for():
    fight = guided().do("muster", count=1).done().done()
    assert owed(allow(fight, "take", side="A", trait=crunch("grit"))) == (1, 0)
    fight.do("claim", side="B").done()
    assert allow(fight, "take", unit="A1", trait=BOON).tokens == (0, 2)
    assert (allow(fight, "impose", unit="A1", trait=FLAW).tokens, owed(fight)) == ((0, 1), (0, 0))
    assert [each["name"] for each in fight.state["units"]["A1"]["traits"]] == [BOON["name"], FLAW["name"]]


def test_an_area_whose_step_has_ended_is_added_without_going_back_to_it():
    fight = guided(ready.LAMPLIGHTERS, ready.MAGPIES, ready.FERRY, guided=True)
    state = allow(fight, "survey", area={"id": "bog"}).state
    assert (state["areas"][-1]["id"], state["stage"]) == ("bog", "objectives")
    fight.refuses("correct", "Two areas", allow={"do": "survey", "area": {"id": "bog"}})


def test_a_side_that_takes_the_others_name_is_told_apart():
    sides = guided().do("rename", side="A", name="Blue").state["sides"]
    assert [side["name"] for side in sides.values()] == ["Blue", "Rival Blue"]
