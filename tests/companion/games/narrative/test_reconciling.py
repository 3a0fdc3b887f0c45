"""After a correction, what is awaited is what the corrected state would have asked."""

import random
from collections import Counter

import pytest

from companion.engine.values import Refusal, Undo
from companion.games.narrative.rules import GAME
from companion.games.narrative.rules import commands as ask
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.state import start
from tests.companion.games.narrative import chance
from tests.companion.games.narrative.battles import (
    BOON,
    Battle,
    ability,
    battle,
    crunch,
    hazard,
    melee,
    movement,
    record,
    specials,
    trait,
)

DRILLED, CLUMSY = crunch("moves", 2), trait("weakness", "attack", -1, name="Clumsy")
FUMES = hazard("injury", resist=True)


def choosing():
    plain = record()
    plain["setup"]["guide"] = ["strengths", "advantages"]
    return Battle(plain)


def owed(fight):
    return fight.state["sides"]["A"]["owes"]


def test_a_strength_that_is_taken_back_takes_its_debt_and_its_tokens_with_it():
    fight = choosing().do("take", side="A", trait=DRILLED).do("claim", side="B").do("correct", side="A", lose="moves")
    assert (owed(fight), fight.tokens, fight.done().state["stage"]) == (0, (0, 0), "advantages")


def test_a_disadvantage_that_is_taken_back_is_owed_again_unless_its_advantage_went_first():
    def answered():
        return choosing().done().do("take", unit="Ash", trait=BOON).do("impose", unit="Asp", trait=CLUMSY)

    assert owed(answered().do("correct", unit="Asp", lose="Clumsy")) == 1
    assert owed(answered().do("correct", unit="Ash", lose="Oath").do("correct", unit="Asp", lose="Clumsy")) == 0


def test_an_attack_whose_melee_is_corrected_away_is_ranged_or_is_given_back():
    apart = {"unit": "Ash", "target": "Bo", "linked": False}
    archer = melee(Ash=[crunch("reach"), crunch("attack", only="melee")]).attack().do("adjust", by=-1)
    assert archer.do("correct", **apart).prompt.detail == "Ash attacks Bo at range."
    assert archer.prompt.die.sum == "−1 by agreement"
    fight = melee().give("Bo", defense=1).attack().do("correct", **apart)
    assert (fight.state["waiting"], fight.chits("Bo")) == ("choice", {"defense": 1})
    assert fight.link("Ash", "Bex").attack("Ash", "Bex").state["waiting"] == "roll"


def test_a_chit_that_was_forgotten_counts_on_the_awaited_die():
    fight = melee().attack().give("Bo", defense=1)
    assert (fight.prompt.die.sum, fight.chits("Bo")) == ("−1 Defense", {})
    fight = (
        specials(Ash=[ability()]).special("ability").do("correct", unit="Ash", chit="plus-one", by=1, action="ability")
    )
    assert (fight.prompt.die.needs, fight.chits("Ash")) == ("4+", {})


def test_what_both_players_allowed_outlasts_a_correction():
    fight = movement().do("correct", allow={"do": "attack", "unit": "Bo", "target": "Ash"}).put("Ash", "gate")
    assert fight.prompt.detail == "Bo attacks Ash at range."


def test_turf_threatens_whoever_is_corrected_into_it_but_only_once():
    fight = specials(gate=[FUMES]).put("Ash", "gate")
    assert [choice.piece for choice in fight.offered("resist")] == ["Ash"]
    assert fight.do("resist", unit="Ash", trait="injury").put("Ash", "yard").offered("done")
    fight.put("Ash", "gate").do("resist", unit="Ash", trait="injury").roll(6)
    assert fight.put("Ash", "yard").put("Ash", "gate").offered("done")


@pytest.mark.parametrize(
    "correction", [{"unit": "Ash", "to": "gate"}, {"allow": {"do": "move", "unit": "Ash", "to": "gate"}}]
)
def test_a_unit_that_is_put_where_it_was_going_has_its_move_again(correction):
    fight = movement().do("move", unit="Ash", to="gate").do("correct", **correction)
    assert fight.told.endswith("The move of Ash is taken back: Ash is in gate already.")
    assert fight.do("move", unit="Ash", to="crypt").done()["Ash"].area == "crypt"


def test_in_the_free_tracker_dead_is_only_a_chit_until_the_referee_is_back():
    fight = battle(free=True).link("Ash", "Bo").give("Bo", defense=2, maimed=True, dead=True, slowed=True)
    assert fight.give("Bo", dead=-1).chits("Bo") == {"defense": 2, "slowed": True, "maimed": True}
    assert fight["Bo"].engaged == ("Ash",)
    assert fight.give("Bo", dead=1).do("correct", free=False).chits("Bo") == {"dead": True}


def awaited(state):
    """All that the prompt is worked out from, but for what a correction sets outright."""
    chits = {unit.id: (unit.defense, unit.plus_one) for unit in state.units.values()}
    return state.side, state.trial, state.trials, state.questions, state.journeys, Counter(state.hazards), chits


def correction_about(lot, state, command):
    """Mostly of the units that the command names, and of the traits that hold for them."""
    named = [name for name in (getattr(command, "unit", None), getattr(command, "target", None)) if name]
    unit = state.units[lot.choice(named or [*state.units])]
    target = lot.choice([*named, lot.choice([*state.units])])
    holders = [{"unit": unit.id}, {"side": unit.side}, *([{"area": unit.area}] if not state.stage else [])]
    held = [each.name for each in state.traits(unit) if each not in unit.lent] or ["nothing"]
    return lot.choice([
        ask.Correct(unit=unit.id, chit=lot.choice(["injury", "defense", "maimed", "dead"]), by=1),
        ask.Correct(unit=unit.id, chit="plus-one", by=1, action=lot.choice(held)),
        ask.Correct(unit=unit.id, chit=lot.choice(["injury", "maimed", "dead"]), by=-1),
        ask.Correct(unit=unit.id, to=lot.choice(state.places())),
        ask.Correct(unit=unit.id, target=target, linked=target not in unit.engaged),
        ask.Correct(gain=chance.trait(lot), **lot.choice(holders)),
        ask.Correct(lose=lot.choice(held), **lot.choice(holders)),
    ])  # fmt: skip


def only_asks(state, command):
    """Whether the command leaves something awaited, and brings about no result that a correction would have to undo."""
    events = GAME.decide(state, command)
    if isinstance(command, ask.Done):
        quiet = isinstance(events, Refusal) or {*map(type, events)} <= {did.Done, did.Began, did.Threatened}
        return quiet and not (state.journeys or state.hazards or state.trial or state.questions or state.stage)
    return isinstance(command, ask.Attack | ask.Special | ask.Attempt | ask.Resist | ask.Move | ask.Engage)


@pytest.mark.slow
def test_a_correction_after_a_declaration_asks_what_it_would_have_asked_before_it():
    followed = Counter()
    for seed, switches in enumerate(chance.EVERY_SWITCH):
        lot = random.Random(seed)
        state = start(chance.setup(lot, switches))
        for _ in range(120):
            command = chance.command(lot, state)
            if isinstance(command, Undo):
                continue
            if isinstance(after := GAME.after(state, [command]), Refusal) or after.free:
                continue
            for _ in range(5 * only_asks(state, command)):
                correction = correction_about(lot, state, command)
                late, corrected = GAME.after(after, [correction]), GAME.after(state, [correction])
                if isinstance(late, Refusal) or isinstance(corrected, Refusal) or not only_asks(corrected, command):
                    continue
                early = GAME.after(corrected, [command])
                assert awaited(late) == awaited(corrected if isinstance(early, Refusal) else early), (seed, correction)
                followed.update(map(type, GAME.decide(after, correction)))
            state = after
    assert all(followed[kind] > 5 for kind in (did.DieDropped, did.Redeclared, did.MoveWithdrawn, did.Spared))


def test_the_debt_is_always_what_the_traits_and_tokens_on_the_table_leave_unanswered():
    for seed in range(30):
        lot, state = random.Random(seed), choosing().match.state
        for _ in range(40):
            side, some = lot.choice("AB"), chance.trait(lot)
            held = [each.name for each in state.factions[side].traits] or ["nothing"]
            command = lot.choice([
                ask.Take(some, side), ask.Impose(some, side), ask.Claim(side), ask.Correct(side=side, gain=some),
                ask.Correct(side=side, lose=lot.choice(held)),
            ])  # fmt: skip
            state = state if isinstance(after := GAME.after(state, [command]), Refusal) else after
            for side, opponent in ("AB", "BA"):
                points = sum(each.points * (1 if each.is_advantage else -1) for each in state.factions[side].traits)
                assert state.factions[side].owes == max(0, points - state.tokens(opponent))
