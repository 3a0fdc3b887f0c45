"""States and matches of Teeny for the review's tests: drawn, or reached by seeded play."""

from random import Random

from msgspec import structs

from companion.engine.match import Match
from companion.engine.squares import SQUARES
from companion.engine.values import SIDES
from companion.games.teeny.ai.fitting import random_setup
from companion.games.teeny.ai.search import play
from companion.games.teeny.presets import matchup
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import Attack, Correct, End, Knockdown, Move
from companion.games.teeny.rules.decide import legal_commands, try_commands
from companion.games.teeny.rules.setup import ATTACKS, SPEEDS, Switches
from companion.games.teeny.rules.state import start


def drawn(diagram, specials=(0, 0), acted="", **switches):
    """A's go, in turn 1. A mini is its side, Attack and Speed, in lower case if it is down; its id is its square."""
    cells = [cell for line in diagram.strip().splitlines() for cell in line.split()]
    minis = {square: cell for square, cell in zip(SQUARES, cells, strict=True) if cell != "."}
    bands = [[square for square, cell in minis.items() if cell[0].upper() == side] for side in SIDES]
    setup = matchup(*([(int(minis[square][1]), int(minis[square][2])) for square in band] for band in bands))
    state = start(structs.replace(setup, switches=Switches(**switches)))
    placed = {
        at: structs.replace(mini, id=at, at=at, down=minis[at][0].islower(), acted=at in acted.split())
        for mini, at in zip(state.minis.values(), bands[0] + bands[1], strict=True)
    }
    step = max(mini.speed for mini in placed.values() if not mini.acted)
    pools = dict(zip(SIDES, specials, strict=True))
    return state.but(minis=placed, turn=1, first="A", impetus="A", side="A", step=step, specials=pools)


def played(setup, players, seed):
    """A whole match."""
    match = Match.begin(GAME, setup)
    for commands, _ in play(match.state, dict(zip(SIDES, players, strict=True)), Random(seed)):
        for command in commands:
            match = match.play(command)
    return match


def unruly_match(seed, length=120, setup=None):
    """Legal commands at random, among corrections, acts that the players allow, and attacks with no target."""
    random = Random(seed)
    match = Match.begin(GAME, setup or random_setup(random))
    while match.now.depth < length and not match.state.winner:
        orderly = legal_commands(match.state) if random.random() < 0.75 else []
        command = random.choice(orderly) if orderly else _unruly(match.state, random)
        if try_commands(match.state, command):
            match = match.play(command)
    return match


def _unruly(state, random):
    mini, another = random.choices(list(state.minis), k=2)
    square = random.choice(SQUARES)
    ready = state.may_act()[0].id if state.may_act() else mini
    return random.choice([
        Attack(ready),
        Attack(ready, focus=True),
        Correct(mini=mini, at=square),
        Correct(mini=random.choice([mini, ready]), down=True),
        Correct(mini=mini, slain=True),
        Correct(mini=mini, acted=random.random() < 0.5),
        Correct(mini=mini, attack=random.choice(ATTACKS), speed=random.choice(SPEEDS)),
        Correct(side=random.choice(SIDES), specials=random.choice([0, 2, 9, 99])),
        Correct(allow=random.choice([Move(mini, square), Attack(mini), Knockdown(mini, another), End(mini)])),
    ])  # fmt: skip


def states_of(match):
    return [moment.state for moment in match.moments()]
