"""What holds of any battle: one for each combination of switches, with traits and commands drawn by lot."""

import json
import random
from typing import get_args

import pytest

from companion.engine.errors import CompanionError, Refused
from companion.engine.match import Entry, Match
from companion.engine.record import exported, imported, parse_record, written
from companion.engine.values import FACES, SIDES, Refusal, Roll, Undo
from companion.games.narrative.flow.shortcuts import battle_prompt
from companion.games.narrative.lists import read_list
from companion.games.narrative.lists.battles import Entrant, army_of, battle, battlefield_of
from companion.games.narrative.lists.formats import written as written_list
from companion.games.narrative.lists.spreadsheet import to_csv
from companion.games.narrative.review import fates, ledger, narration
from companion.games.narrative.rules import GAME
from companion.games.narrative.rules import commands as ask
from companion.games.narrative.rules.decide import is_legal
from companion.games.narrative.rules.events import NarrativeEvent
from companion.games.narrative.rules.log import tell_outcome
from companion.games.narrative.rules.traits import CRUNCHES, IMPACTS
from tests.companion.games.narrative import chance

pytestmark = pytest.mark.slow

COMMANDS = 350


def played(seed, switches):
    """The match and its entries. What must hold of each single command is checked on the way."""
    lot, entries = random.Random(seed), []
    match = Match.begin(GAME, chance.setup(lot, switches, guided=seed % 5 == 0))
    history = [chance.frozen(match.state)]
    for left in reversed(range(COMMANDS)):
        command = chance.command(lot, match.state) if left else ask.Finish("draw")
        try:
            entries.append(Entry(command, match.judge(command)))
        except Refused:
            assert chance.frozen(match.state) == history[-1], "a refusal changes nothing"
            continue
        match = match.with_entry(entries[-1])
        history = history[:-1] if isinstance(command, Undo) else [*history, chance.frozen(match.state)]
        assert chance.frozen(match.state) == history[-1], "undo restores exactly"
    return match, entries


@pytest.fixture(scope="module")
def battles():
    return [played(seed, switches) for seed, switches in enumerate(chance.EVERY_SWITCH)]


def states(battles):
    return (moment.state for match, _ in battles for moment in match.moments())


def test_they_reach_every_event_and_every_effect(battles):
    events = [event for _, entries in battles for entry in entries for event in entry.events]
    attempted = {event.trial.effect.on for event in events if hasattr(event, "trial") and event.trial.effect}
    held = {
        trait.effect.on
        for match, _ in battles
        for unit in match.state.units.values()
        for trait in unit.traits
        if trait.effect
    }
    assert {type(event) for event in events} == set(get_args(NarrativeEvent))
    assert (attempted, held) == (set(IMPACTS), {*CRUNCHES, *IMPACTS})
    assert sum(len(entries) for _, entries in battles) > 8000


def test_tokens_and_chits_are_never_negative_and_links_are_mutual(battles):
    for state in states(battles):
        assert GAME.check_invariants(state) is None
        assert min(state.tokens(side) for side in SIDES) >= 0
        for unit in state.units.values():
            assert min(unit.injury, unit.defense) >= 0
            assert all(unit.id in state.units[enemy].engaged for enemy in unit.engaged)


def test_some_command_is_always_legal_and_all_that_is_offered_is(battles):
    for state in list(states(battles))[::3]:
        prompt = GAME.prompt(state)
        assert bool(GAME.legal(state)) != bool(state.winner)
        assert all(
            is_legal(state, *offer.commands) for offer in (*prompt.choices, *(prompt.die.faces if prompt.die else ()))
        )
        kinds = {choice.kind for choice in prompt.choices}
        assert ("boon" in kinds, "flaw" in kinds) == (is_legal(state, ask.Boon()), is_legal(state, ask.Flaw()))


def test_the_shortcuts_are_legal_and_lose_no_choice(battles):
    for state in list(states(battles))[::7]:
        plain, short = GAME.prompt(state), battle_prompt(state)
        offers = (*short.choices, *(short.die.faces if short.die else ()))
        assert not any(isinstance(GAME.after(state, offer.commands), Refusal) for offer in offers)
        assert {each.commands for each in plain.choices if each.kind != "done"} <= {each.commands for each in offers}
        if any(choice.kind in ("slow", "flaw") for choice in plain.choices):
            assert (short.headline, short.die) == (plain.headline, plain.die)


def test_counters_move_the_die_by_their_own_sum_and_the_odds_are_those_of_rolling_it(battles):
    counted = 0
    for state in (state for state in states(battles) if state.trial and state.waiting == "roll"):
        roller, target = state.units[state.trial.unit], state.units[state.trial.target]
        kinds = {"rolls": roller} | (
            {"attack": roller, "attacked": target} if state.trial.kind == "attack" else {"special": roller}
        )
        by = sum(
            each.by * (kinds[each.on].counters.get(each.name, 0) // each.every)
            for each in state.counters
            if each.on in kinds
        )
        if not by:
            continue
        counted += 1
        rest = sum(term.by for term in GAME.decide(state.but(counters=()), Roll(1))[0].terms)
        rolled = [GAME.decide(state, Roll(value))[0] for value in FACES]
        assert [each.modified for each in rolled] == [min(6, max(1, value + rest + by)) for value in FACES]
        shown = [face.outcome.removesuffix(": dies") for face in GAME.prompt(state).die.faces]
        assert shown == [tell_outcome(state.trial, each.outcome) for each in rolled]
    assert counted > 50


def test_a_gang_saved_as_it_stands_comes_through_both_files_and_its_next_battle_unchanged(battles):
    carried = 0
    for match, _ in battles:
        if match.state.stage:
            continue
        armies = {side: army_of(match.setup, match.state, side, fought=True) for side in SIDES}
        for army in armies.values():
            assert read_list(written_list(army), "").contents == read_list(to_csv(army), "").contents == army
        if all(army.living for army in armies.values()):
            carried += 1
            setup = battle(
                {side: Entrant(army) for side, army in armies.items()}, battlefield_of(match.setup, match.state)
            )
            for side, army in armies.items():
                assert list(army_of(setup, GAME.start(setup), side).units) == sorted(
                    army.units, key=lambda unit: unit.dead
                )
    assert carried > 10


def test_export_then_import_gives_the_same_state_with_events_or_without(battles):
    for match, entries in battles[::3]:
        plain = json.loads(written(exported(match, entries)))
        assert imported(parse_record(plain))[0].state == match.state
        for command in plain["commands"]:
            del command["events"]
        assert imported(parse_record(plain))[0].state == match.state


def test_the_ledger_adds_up_to_the_tokens(battles):
    for match, _ in battles:
        payments = ledger(match)
        totals = [sum(payment.by for payment in payments if payment.side == side) for side in SIDES]
        assert totals == [match.state.tokens(side) for side in SIDES]


def test_a_record_whose_events_were_shuffled_is_refused_or_can_still_be_shown_and_played(battles):
    lot, refused = random.Random(0), 0
    for match, entries in battles:
        whole = json.loads(written(exported(match, entries)))
        events = [event for command in whole["commands"] for event in command["events"]]
        for _ in range(5):
            commands = [*whole["commands"][: lot.randint(0, 20)], {"do": "done", "events": lot.sample(events, 2)}]
            try:
                edited, _ = imported(parse_record(whole | {"commands": commands}))
            except CompanionError:
                refused += 1
                continue
            json.dumps(GAME.describe(edited.state))
            for look_back in (ledger, narration, fates):
                look_back(edited)
            assert GAME.prompt(edited.state).headline
            assert GAME.legal(edited.state) or edited.state.winner
    assert refused > 20
