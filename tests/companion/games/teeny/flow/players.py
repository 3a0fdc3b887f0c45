"""Two players at a board, with hands, buttons and a phone, and the referee that watches them."""

import msgspec

from companion.engine.record import Record, opening
from companion.engine.signals import AiMove, Blind, Press, Throw, ThrownDie, Tick, Tumble, View
from companion.engine.squares import SQUARES
from companion.engine.values import Undo
from companion.flow.referee import Referee
from tests.companion.games.teeny.rules.diagrams import drawn, position, stats

APART = """6 . . . . B B
           5 . . . . . .
           4 . . . . . .
           3 . . . . . .
           2 . . . . . .
           1 A A . . . ."""


def rows_of(board):
    letters = "".join(board.get(square, ".") for square in SQUARES)
    return tuple(letters[start : start + 6] for start in range(0, 36, 6))


class Players:
    def __init__(self, match, board, camera=True):
        self.referee = Referee.of(match)
        self.board = board
        self.seconds = 0.0
        self.cue = None
        if camera:
            self._hear(View(0, rows_of(board)))

    @property
    def state(self):
        return self.referee.match.state

    @property
    def record(self):
        """The commands that stand, as in "move c4 c5"."""
        return [_words(msgspec.to_builtins(moment.entry.command)) for moment in self.referee.match.moments()[1:]]

    @property
    def screen(self):
        screen = self.referee.screen()
        return [screen.headline, *screen.lines]

    @property
    def remark(self):
        return self.referee.screen().remark

    @property
    def verdict(self):
        verdict = self.referee.screen().verdict
        return verdict and (verdict.word, verdict.die, verdict.detail)

    @property
    def chores(self):
        return self.referee.screen().chores

    @property
    def pips(self):
        pips = self.referee.screen().pips
        return pips.kept, pips.spending

    @property
    def map(self):
        return self.referee.screen().map

    def press(self, *buttons):
        for button in buttons:
            self._hear(Press(self._later(), str(button)))
        return self

    def tumble(self):
        return self._hear(Tumble(self._later()))

    def throw(self, *values, colours=("", "")):
        return self._hear(Throw(self._later(), tuple(map(ThrownDie, values, colours))))

    def reach(self):
        """A hand hides the board."""
        return self._hear(View(self._later(), None))

    def withdraw(self, unsure=()):
        return self._hear(View(self._later(), rows_of(self.board), unsure))

    def see(self, **details):
        """The camera sees the board, and says more of it than its letters."""
        return self._hear(View(self._later(), rows_of(self.board), **details))

    def carry(self, *moves):
        """Moves bases, as in "c4-c5", without the camera seeing it yet."""
        carried = [(self.board.pop(move[:2]), move[3:]) for move in moves]
        self.board |= {to: letter.upper() for letter, to in carried if to}
        return self

    def move(self, *moves):
        return self.reach().carry(*moves).withdraw()

    def lift(self, square):
        return self.move(f"{square}-")

    def put(self, **letters):
        self.reach().board.update(letters)
        return self.withdraw()

    def wait(self, seconds):
        return self._hear(Tick(self._later(seconds)))

    def lose_camera(self):
        return self._hear(Blind(self._later()))

    def tap(self, *commands):
        return self._take(self.referee.take(commands, self._later()))

    def choose(self, label, piece=None):
        choices = self.referee.prompt().choices
        return self.tap(*next(each.commands for each in choices if each.label == label and piece in (None, each.piece)))

    def catch_up(self, label):
        return self.tap(*next(choice.commands for choice in self.referee.catch_up() if choice.label == label))

    def advise(self, *commands):
        return self._hear(AiMove(self._later(), self.referee.ai_position().key, list(msgspec.to_builtins(commands))))

    def undo_one_command(self):
        return self.tap(Undo())

    def _later(self, seconds=0.5):
        self.seconds += seconds
        return self.seconds

    def _hear(self, signal):
        return self._take(self.referee.on_signal(signal))

    def _take(self, transition):
        self.referee, self.cue = transition.referee, transition.cue
        return self


def _words(value):
    if isinstance(value, dict):
        return " ".join(key if each is True or key == "read_at" else _words(each) for key, each in value.items())
    return ", ".join(map(_words, value)) if isinstance(value, tuple) else str(value)


def table(diagram, to_act, camera=True, **options):
    return Players(position(diagram, to_act, **options), drawn(diagram), camera)


def empty_table(a, b, board=None, camera=True, **setup):
    """Warbands are lists of Attack and Speed, or only a number of minis."""

    def warband(side, minis):
        if isinstance(minis, int):
            return {"size": minis}
        return {"minis": [{"id": f"{side}{n}", "attack": a, "speed": s} for n, (a, s) in enumerate(minis, 1)]}

    record = Record(format=1, game="teeny", setup={"sides": {"A": warband("A", a), "B": warband("B", b)}, **setup})
    return Players(opening(record), board or {}, camera).wait(2)


def ladder():
    """Four minis out of each other's range, which go in the order a1, f6, b1, e6."""
    return table(APART, "a1", **{at: stats(1, speed) for at, speed in {"a1": 5, "f6": 4, "b1": 3, "e6": 2}.items()})
