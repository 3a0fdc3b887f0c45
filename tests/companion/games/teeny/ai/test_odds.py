from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from companion import analysis
from companion.analysis.model import Analysis, DieRoll, Tally
from companion.engine.record import Record, imported
from companion.engine.values import FACES, Roll, Undo
from companion.games.teeny.ai.search import _without_dice
from companion.games.teeny.presets import PRESETS
from companion.games.teeny.rules import GAME, dice
from companion.games.teeny.rules.commands import Attack, Knockdown
from companion.games.teeny.rules.scenario import KNOCKDOWN
from companion.games.teeny.rules.setup import ATTACKS, SPEEDS
from companion.report.sections import dice_sections
from tests.companion.games.teeny.ai.players import greedy
from tests.companion.games.teeny.ai.positions import drawn, played

BOTH = (False, True)
SWITCHES = [
    {"tie": tie, "dash": dash, "six_saves": six}
    for tie, dash, six in product(("reroll", "swap"), ("free", "once"), BOTH)
]


def duel(attacker, target, **switches):
    return drawn(f"{attacker} {target} B12 . . .\n" + ". . . . . .\n" * 5, specials=(1, 1), acted="b6 c6", **switches)


def enumerated(state, happened):
    """The chance of something once the strike is settled, by putting every face of every die to the rules."""
    if not state.strike:
        return Fraction(happened(state))
    return sum(enumerated(GAME.after(state, [Roll(die)]), happened) for die in FACES) / len(FACES)


@pytest.mark.parametrize("switches", SWITCHES, ids=str)
def test_an_attacks_odds_are_what_the_rules_give_for_every_pair_of_stats(switches):
    for attack, speed, focus, down in product(ATTACKS, SPEEDS, BOTH, BOTH):
        if focus and attack == 1:
            continue  # the rules refuse it
        before = duel(f"A{attack}4", f"{'b' if down else 'B'}3{speed}", **switches)
        declared = GAME.after(before, [Attack("a6", "b6", focus)])
        slain = enumerated(declared, lambda state: state.minis["b6"].slain)
        assert dice.kill_chance(attack, speed, focus, down, switches["six_saves"]) == slain
        assert GAME.prompt(declared).die.odds()["Hit"] == dice.hit_chance(attack, focus)
        hit = GAME.after(declared, [Roll(6)])
        assert dice.chance_to_slay(speed, down, switches["six_saves"]) == enumerated(
            hit, lambda state: state.minis["b6"].slain
        )


@pytest.mark.parametrize("switches", SWITCHES, ids=str)
def test_a_knockdowns_odds_are_the_same_whatever_the_stats(switches):
    for attack, speed in product(ATTACKS, SPEEDS):
        declared = GAME.after(duel(f"A{attack}4", f"B3{speed}", **switches), [Knockdown("a6", "b6")])
        assert (
            dice.special_chance(KNOCKDOWN)
            == enumerated(declared, lambda state: state.minis["b6"].down)
            == Fraction(1, 2)
        )


def test_some_odds_worked_by_hand():
    assert dice.kill_chance(2, 3) == Fraction(4, 6) * Fraction(3, 6)
    assert dice.kill_chance(5, 2, focus=True, down=True) == Fraction(2, 6) * (1 - Fraction(4, 6) ** 2)
    assert dice.kill_chance(1, 6) == Fraction(5, 6)
    assert dice.kill_chance(1, 6, six_saves=True) == Fraction(25, 36)


def test_every_die_of_a_match_is_listed_with_the_odds_that_it_had():
    match = played(PRESETS[0].setup, (greedy, greedy), seed=1)
    moments = match.moments()
    rolls = analysis.find_rolls(match)
    assert [roll.depth for roll in rolls] == [m.depth for m in moments[1:] if isinstance(m.entry.command, Roll)]
    for roll in rolls:
        before, after = moments[roll.depth - 1].state, moments[roll.depth].state
        alike = sum(_without_dice(GAME.after(before, [Roll(die)])) == _without_dice(after) for die in FACES)
        assert sum(roll.odds.values()) == 1
        assert before.waiting == "roll-off" or roll.odds[roll.outcome] == Fraction(alike, 6)


def test_a_die_that_was_undone_does_not_count():
    match = played(PRESETS[0].setup, (greedy, greedy), seed=1)
    assert analysis.find_rolls(match.play(Undo())) == analysis.find_rolls(match)[:-1]


def narrative(commands, traits=(), **switches):
    sides = {
        "A": {"units": [{"id": "A1", "area": "yard", "traits": list(traits)}]},
        "B": {"units": [{"id": "B1", "area": "yard"}]},
    }
    setup = {"sides": sides, "areas": [{"id": "yard"}], "switches": switches}
    opening = [{"do": "gambit", "side": "A", "take": "token"}, {"do": "engage", "unit": "A1", "target": "B1"}]
    return imported(Record(format=1, game="narrative", setup=setup, commands=opening + commands))[0]


TO_SPECIAL, TO_BATTLE = [{"do": "done"}] * 2, [{"do": "done"}] * 4
ATTACK = [*TO_BATTLE, {"do": "attack", "unit": "A1", "target": "B1"}]
ATTEMPT = [*TO_SPECIAL, {"do": "attempt", "unit": "A1", "name": "Pray"}]


@pytest.mark.parametrize("finish", ["modified", "natural"])
@pytest.mark.parametrize("maimed", BOTH)
@pytest.mark.parametrize(("declaring", "on"), [(ATTACK, "attack"), (ATTACK, "attack-table"), (ATTEMPT, "special")])
def test_a_narrative_dies_odds_are_what_the_rules_do_with_its_faces(declaring, on, maimed, finish):
    maiming = [{"do": "correct", "unit": "B1", "chit": "maimed", "by": 1}] * maimed
    for by in (-5, -2, -1, 1, 2, 5):
        trait = {"name": "Odd", "kind": "strength", "effect": {"on": on, "by": by}}
        match = narrative(maiming + declaring, [trait], finish=finish)
        rolled = [match.play(Roll(die)) for die in FACES]
        results = Counter(each.now.entry.events[0].outcome for each in rolled)
        for each in rolled:
            [roll] = analysis.find_rolls(each)
            assert roll.odds[roll.outcome] == Fraction(results[each.now.entry.events[0].outcome], 6)


def test_a_plain_narrative_attack_has_the_tables_odds():
    [roll] = analysis.find_rolls(narrative([*ATTACK, {"do": "roll", "value": 4}]))
    sixth = Fraction(1, 6)
    assert roll.odds == {"Miss": sixth, "Defend": sixth, "Injure": 2 * sixth, "Maim": sixth, "Kill": sixth}
    assert (roll.side, roll.outcome) == ("A", "Injure")


def test_dice_are_tallied_against_expectation():
    def to_hit(side, value):
        return DieRoll(1, 1, side, "to hit", "5+", value, ("Miss",) * 4 + ("Hit",) * 2)

    roll_off = DieRoll(1, 1, "A", "for specials", "", 6, tuple("123456"))
    dice = analysis.summarise_dice([to_hit("A", 5), to_hit("A", 6), to_hit("A", 6), roll_off, to_hit("B", 1)], "A")
    assert dice.faces == (0, 0, 0, 0, 1, 3)
    assert dice.tallies == (Tally("Miss", 0, 2.0), Tally("Hit", 3, 1.0))
    assert dice.words == "4 dice averaging 5.8 against an expected 3.5: unusually high."
    assert analysis.summarise_dice([], "A").mean is None


@pytest.mark.parametrize(("count", "headings"), [(29, []), (30, ["Dice against expectation"])])
def test_a_review_compares_the_dice_with_fair_ones_only_once_a_side_has_rolled_thirty(count, headings):
    rolls = (DieRoll(1, 1, "A", "for specials", "", 6, tuple("123456")),) * count
    found = Analysis("teeny", count, rolls, {side: analysis.summarise_dice(rolls, side) for side in "AB"}, None)
    assert [section.heading for section in dice_sections(found, {"A": "Ann", "B": "Bo"})] == headings
