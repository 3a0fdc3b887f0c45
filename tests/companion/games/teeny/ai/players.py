"""Players to measure the opponent against. They ask the rules, and share nothing with its search."""

from companion.engine.squares import SQUARES, distance
from companion.engine.values import SIDES, other
from companion.games.teeny.ai import choose
from companion.games.teeny.rules import activations, dice
from companion.games.teeny.rules.commands import Dash, End, Place
from companion.games.teeny.rules.decide import legal_commands, try_commands


def opponent(strength):
    return lambda state, random: choose(state, strength, random.getrandbits(32))


def at_random(state, random):
    """Any legal command, each as likely as the next."""
    return (random.choice(legal_commands(state)),)


def greedy(state, random):
    """The likeliest kill that any of its minis can reach, with whatever Dashes and Focus that takes.

    Between equal chances it spends the fewest specials. With nobody in reach it walks towards the nearest enemy.
    No kill is on offer in deployment, so it places at random.
    """
    if state.waiting == "place":
        empty = [square for square in SQUARES if not state.on(square)]
        return (Place(random.choice(state.unplaced(state.side)).id, random.choice(empty)),)
    if state.active:
        return (End(state.actor.id),)
    attacks = [attack for mini in state.may_act() for attack in _attacks(state, mini)]
    random.shuffle(attacks)
    for _, commands in sorted(attacks, key=lambda attack: attack[0], reverse=True):
        if try_commands(state, *commands):
            return commands
    return _advance(state, random.choice(state.may_act()))


def greedy_without_specials(state, random):
    """The same, with only its two actions."""
    return greedy(state.but(specials=dict.fromkeys(SIDES, 0)), random)


def _attacks(state, mini):
    """The shortest way to attack each enemy, with Focus and without, whether or not it can be paid for."""
    ways = activations.shortest_paths(state, mini)
    for enemy in state.on_board(other(mini.side)):
        way = next((way for square, way in ways.items() if distance(square, enemy.at) <= mini.attack), None)
        for kind in ("attack", "focus") if way is not None else ():
            steps = activations.walk(state, mini, way, kind)
            chance = dice.kill_chance(mini.attack, enemy.speed, kind == "focus", enemy.down, state.switches.six_saves)
            cost = (kind == "focus") + sum(isinstance(step, Dash) for step in steps)
            yield (chance, -cost), (*steps, activations.strike_command(mini, kind, enemy))


def _advance(state, mini):
    enemies = state.on_board(other(mini.side))
    ways = {square: way for square, way in activations.shortest_paths(state, mini).items() if len(way) <= 2 - mini.down}
    nearest = min(ways, key=lambda square: min(distance(square, enemy.at) for enemy in enemies))
    return (*activations.walk(state, mini, ways[nearest]), End(mini.id))
