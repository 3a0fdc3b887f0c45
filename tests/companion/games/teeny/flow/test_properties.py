"""Whatever hands, a faulty camera and phones do, in any order."""

from random import Random

import msgspec
import pytest

from companion.engine.errors import Refused
from companion.engine.record import opening
from companion.engine.squares import NEIGHBOURS, SQUARES
from companion.engine.values import Refusal
from companion.games.teeny.flow import FLOW
from companion.games.teeny.rules import GAME
from tests.companion.games.teeny.flow.players import Players
from tests.companion.games.teeny.rules.chance import any_command, any_record

pytestmark = pytest.mark.slow

BUTTONS = [*"123456", "OK", "OK", "OK", "NEXT", "SPECIAL", "UNDO"]


def fumble(players, random):
    state, board, luck = players.state, players.board, random.random()
    free = [square for square in SQUARES if square not in board]
    if luck < 0.4:
        players.press(random.choice(BUTTONS))
    elif luck < 0.65 and state.waiting == "place" and free:
        players.put(**{random.choice(free): state.side or "A"})
    elif luck < 0.7 and board:
        start = random.choice([mini.at for mini in state.may_act() if mini.at in board] * 3 + list(board))
        end = random.choice([square for square in NEIGHBOURS[start] if square not in board] * 9 + free + [""])
        players.carry(f"{start}-{end}")
        if random.random() < 0.8:
            players.withdraw(unsure=tuple(random.sample(SQUARES, random.choice([0, 0, 0, 9]))))
    elif luck < 0.73:
        players.put(**{random.choice(SQUARES): random.choice("ABab")})
    elif luck < 0.8:
        players.board = {mini.at: mini.side for mini in state.minis.values() if mini.at}
        players.withdraw()
    elif luck < 0.9:
        random.choice([players.reach, players.lose_camera, lambda: players.wait(5)])()
    else:
        tap(players, random)


def tap(players, random):
    prompt = players.referee.prompt()
    offers = [*prompt.choices, *(prompt.die.faces if prompt.die else ())]
    if offers and players.state.turn and random.random() < 0.6:
        players.tap(*random.choice(offers).commands)
        return
    try:
        players.tap(any_command(random, players.state))
    except Refused:
        return


@pytest.mark.parametrize("seed", range(8))
def test_the_table_never_breaks_and_always_has_something_to_say(seed):
    random = Random(seed)
    players = Players(opening(any_record(random)), {})
    for _ in range(100):
        fumble(players, random)
        flow_state = players.referee.flow_state
        assert GAME.check_invariants(players.state) is None
        assert FLOW.decode(msgspec.json.encode(flow_state).decode()) == flow_state
        assert len(players.screen) >= 2 and all(players.screen)
        assert not isinstance(GAME.after(players.state, players.referee.pending_commands()), Refusal)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_muddle_the_buttons_alone_can_finish_the_match(seed):
    random = Random(seed)
    players = Players(opening(any_record(random)), {})
    for _ in range(40):
        fumble(players, random)
    players.lose_camera()
    for _ in range(3000):
        if players.state.winner:
            return
        players.press(random.choice([*"123456", "OK", "OK", "OK"]))
    pytest.fail(f"It is stuck at {players.screen}")


@pytest.mark.parametrize("seed", range(4))
def test_the_camera_alone_never_records_a_mini_where_no_base_was_seen_nor_a_die_that_nobody_gave(seed):
    random = Random(seed)
    players = Players(opening(any_record(random)), {})
    seen = set()
    for _ in range(30):
        free = [square for square in SQUARES if square not in players.board]
        if players.referee.flow_state.stories[0].intent.to and players.state.waiting == "place":
            players.press(2, 3)
        elif players.state.waiting == "place":
            players.put(**{random.choice(free): players.state.side or "B"})
        else:
            players.move(f"{random.choice(list(players.board))}-{random.choice(free)}")
        seen |= set(players.board.items())
        assert not any(words.startswith("roll") for words in players.record)
        assert all((mini.at, mini.side) in seen for mini in players.state.minis.values() if mini.at)
