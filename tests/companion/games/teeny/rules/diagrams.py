"""Matches of Teeny set up from a diagram, in the letters of `read --json`, and played by naming squares."""

import msgspec

from companion.engine.errors import Refused
from companion.engine.match import Match, Moment
from companion.engine.squares import letters
from companion.engine.values import Roll
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import Attack, Correct, Dash, End, Knockdown, Move, Stand, Target
from companion.games.teeny.rules.setup import Setup


def stats(attack=2, speed=3):
    return {"attack": attack, "speed": speed}


def drawn(diagram):
    return letters(["".join(line.split()[1:]) for line in diagram.strip().splitlines()])


def position(diagram, to_act, specials=(2, 2), switches=None, solo=None, scenario=None, **stats_by_square):
    """Turn 1, with `to_act` up and its side holding impetus. Each mini's id is the square that it starts on."""
    board = drawn(diagram)
    warbands = {
        side: {"minis": [{"id": at, **stats_by_square.get(at, stats())} for at in board if board[at].upper() == side]}
        for side in "AB"
    }
    setup = msgspec.convert({"sides": warbands, "switches": switches or {}, "solo": solo, "scenario": scenario}, Setup)
    state = GAME.start(setup)
    up = state.minis[to_act]
    for at, letter in board.items():
        state = state.with_mini(at, at=at, down=letter.islower(), acted=state.minis[at].speed > up.speed)
    pools = dict(zip("AB", specials, strict=True))
    state = state.but(turn=1, first="A", impetus=up.side, side=up.side, step=up.speed, specials=pools)
    assert GAME.check_invariants(state) is None
    return Match(GAME, setup, Moment(state))


class Play:
    def __init__(self, match):
        self.match = match

    @property
    def state(self):
        return self.match.state

    @property
    def waiting(self):
        return self.state.waiting

    @property
    def slain(self):
        return [mini.id for mini in self.state.minis.values() if mini.slain]

    @property
    def up(self):
        return [mini.id for mini in self.state.may_act()]

    def do(self, *commands):
        for command in commands:
            self.match = self.match.play(command)
        return self

    def refusal(self, command):
        try:
            self.match.play(command)
        except Refused as refused:
            return str(refused)
        return None

    def move(self, mini, *squares):
        return self.do(*(Move(mini, square) for square in squares))

    def dash(self, mini, *squares):
        return self.do(*(Dash(mini, square) for square in squares))

    def stand(self, mini):
        return self.do(Stand(mini))

    def attack(self, mini, target=None, focus=False):
        return self.do(Attack(mini, target, focus))

    def knockdown(self, mini, target):
        return self.do(Knockdown(mini, target))

    def target(self, mini):
        return self.do(Target(mini))

    def end(self, *minis):
        return self.do(*map(End, minis))

    def correct(self, **fields):
        return self.do(Correct(**fields))

    def _die(self, awaited, *values):
        for value in values:
            assert self.waiting == awaited
            self.do(Roll(value))
        return self

    def hit_die(self, value):
        return self._die("hit", value)

    def save_die(self, value):
        return self._die("save", value)

    def knockdown_die(self, value):
        return self._die("knockdown", value)

    def roll_off(self, a, b):
        return self._die("roll-off", a, b)


def teeny(diagram, to_act, **options):
    return Play(position(diagram, to_act, **options))


DUEL = """6 . . . . . B
          5 . . . . . .
          4 . . A B . .
          3 . . . . . .
          2 . . . . . .
          1 A . . . . ."""
