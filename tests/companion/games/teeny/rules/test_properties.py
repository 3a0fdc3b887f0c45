from random import Random

import pytest
from msgspec import structs

from companion.engine.errors import Refused
from companion.engine.match import Entry
from companion.engine.parsing import parse_json
from companion.engine.record import exported, imported, opening, parse_record, written
from companion.engine.squares import SQUARES
from companion.engine.values import Refusal, Undo
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import Attack, Correct, End, Knockdown
from companion.games.teeny.rules.decide import try_commands
from tests.companion.games.teeny.rules.chance import any_command, any_record


def offers(prompt):
    return [*prompt.choices, *(prompt.die.faces if prompt.die else ())]


@pytest.mark.parametrize("seed", range(10))
def test_any_commands_leave_a_possible_state_with_a_way_on_and_a_way_back(seed):
    random = Random(seed)
    match, entries = opening(any_record(random)), []
    for _ in range(120):
        before, command = match.state, any_command(random, match.state)
        try:
            entries.append(Entry(command, match.judge(command)))
        except Refused as refusal:
            assert str(refusal).endswith(".")
            continue
        match = match.with_entry(entries[-1])
        assert GAME.check_invariants(match.state) is None
        assert match.state.winner or offers(GAME.prompt(match.state))
        assert all(sentence[0].isupper() for sentence in match.told(match.now))
        assert match.play(Undo()).state == before
    again, _ = imported(parse_record(parse_json(written(exported(match, entries)), "It")))
    assert again.state == match.state


@pytest.mark.parametrize("seed", range(6))
def test_whatever_the_prompt_offers_is_legal(seed):
    random = Random(seed)
    match = opening(any_record(random))
    for _ in range(60):
        offered = offers(GAME.prompt(match.state)) if match.state.turn else []
        assert not [offer for offer in offered if isinstance(GAME.after(match.state, offer.commands), Refusal)]
        if legal := list(GAME.legal(match.state)):
            match = match.play(random.choice(legal))


def awaited(state):
    die = GAME.prompt(state).die if state.strike else None
    slain = [mini.id for mini in state.minis.values() if mini.slain]
    return state.waiting, state.side, state.active, state.specials, slain, die


def replayed(state, commands):
    """As far as the strike goes: it may now be refused, or be settled by fewer dice."""
    for command in commands:
        state = try_commands(state, command) or state
        if not state.strike:
            break
    return state


def corrections_to(random, state):
    for mini in filter(None, (state.active.mini, state.strike.target)):
        yield Correct(mini, down=not state.minis[mini].down)
        yield from (Correct(mini, attack=attack) for attack in range(1, 6))
        if state.waiting != "save":
            yield Correct(mini, at=random.choice(SQUARES))
    if state.strike.target:
        yield from (Correct(state.strike.target, speed=speed) for speed in range(2, 7))


@pytest.mark.parametrize("seed", range(6))
def test_a_correction_during_a_strike_leaves_what_it_would_have_left_if_made_before(seed):
    random = Random(seed)
    state, compared = opening(any_record(random)).state, 0
    while not state.winner:
        command = random.choice(list(GAME.legal(state)))
        if isinstance(command, Attack | Knockdown):
            state = before = state.with_mini(command.target, down=isinstance(command, Attack) and random.random() < 0.5)
            strike = []
        state = try_commands(state, command)
        if not state.strike:
            continue
        strike.append(command)
        for correction in corrections_to(random, state):
            if late := try_commands(state, correction):
                corrected = {**before.minis, correction.mini: changed(before.minis[correction.mini], correction)}
                assert awaited(late) == awaited(replayed(before.but(minis=corrected), strike)), (strike, correction)
                compared += 1
    assert compared


def changed(mini, correction):
    given = {name: value for name, value in structs.asdict(correction).items() if value is not None and name != "mini"}
    return structs.replace(mini, **given)


@pytest.mark.parametrize("seed", range(6))
def test_correcting_who_has_acted_gives_the_go_to_whoever_play_would_have(seed):
    random = Random(seed)
    state = opening(any_record(random)).state
    while state.turn < 3:
        ready = state.may_act()
        command = End(random.choice(ready).id) if ready else random.choice(list(GAME.legal(state)))
        following = try_commands(state, command)
        if ready:
            assert try_commands(state, Correct(command.mini, acted=True)) == following
        if ready and following.turn == state.turn:
            assert try_commands(following, Correct(command.mini, acted=False)) == state
        state = following
