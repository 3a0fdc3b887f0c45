"""Seeded matches by players who move their minis, press their dice, and say nothing. They are a script, not people."""

from random import Random

from companion.engine.record import Record, opening
from companion.engine.signals import Press, View
from companion.engine.squares import SQUARES
from companion.engine.values import Roll
from companion.games.teeny.rules import GAME, activations
from companion.games.teeny.rules.commands import End, Place
from tests.companion.games.teeny.flow.players import rows_of

WARBAND = [(1, 6), (2, 5), (3, 4), (2, 3), (4, 2), (2, 4), (3, 3), (1, 5)]


def casual_match(seed, size=5):
    """The set-up, what the table hears, and the true state at the end."""
    minis = {side: [{"id": f"{side}{n}", "attack": a, "speed": s} for n, (a, s) in enumerate(WARBAND)] for side in "AB"}
    record = Record(format=1, game="teeny", setup={"sides": {side: {"minis": minis[side][:size]} for side in "AB"}})
    random, match, signals, shown = Random(seed), opening(record), [View(0, rows_of({}))], {}
    while not match.state.winner:
        for command in _choose(match.state, random):
            match = match.play(command)
            if isinstance(command, Roll):
                signals.append(Press(signals[-1].seconds + 1.5, str(command.value)))
        board = {m.at: m.side.lower() if m.down else m.side for m in match.state.minis.values() if m.at}
        if board != shown:
            signals += [View(signals[-1].seconds + 1, None), View(signals[-1].seconds + 3, rows_of(shown := board))]
    return record, signals, match.state


def _choose(state, random):
    if state.waiting == "place":
        free = [square for square in SQUARES if not state.on(square)]
        return [Place(state.unplaced(state.side or "A")[0].id, random.choice(free))]
    if state.waiting != "activation":
        return [Roll(random.randint(1, 6))]
    mini = random.choice(state.may_act())
    if state.active or random.random() < 0.1:
        return [End(mini.id)]
    kind = random.choices(activations.STRIKES, (6, 1, 1))[0]
    for to in random.sample(
        list(activations.shortest_paths(state, mini))[:12], k=min(12, len(activations.shortest_paths(state, mini)))
    ):
        if (steps := activations.approach(state, mini, to, kind)) is not None:
            there = GAME.after(state, steps)
            if targets := activations.legal_targets(there, there.minis[mini.id], kind):
                return [*steps, activations.strike_command(mini, kind, random.choice(targets))]
    return [
        *(activations.approach(state, mini, random.choice(list(activations.shortest_paths(state, mini))[:9])) or ()),
        End(mini.id),
    ]
