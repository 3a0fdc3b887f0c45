"""Seeded random set-ups and commands."""

from contextlib import suppress

import msgspec

from companion.engine.errors import Malformed
from companion.engine.record import Record, opening
from companion.engine.squares import SQUARES
from companion.engine.values import Roll
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import Attack, Correct, Dash, End, Knockdown, Move, Place, Stand, Target


def any_record(random, **extra):
    def warband(side):
        size = random.randint(1, 5)
        minis = [
            {"id": f"{side}{n}", "attack": random.randint(1, 5), "speed": random.randint(2, 6)} for n in range(size)
        ]
        return {"size": size} if random.random() < 0.15 else {"minis": minis}

    switches = {
        "tie": random.choice(["reroll", "swap"]),
        "dash": random.choice(["free", "once"]),
        "six_saves": random.random() < 0.5,
    }
    setup = {"sides": {side: warband(side) for side in "AB"}, "switches": switches, **extra}
    return Record(format=1, game="teeny", setup=setup)


def any_scenario(random):
    def squares(most):
        return random.sample(SQUARES, random.randint(0, most))

    def special(number):
        effect = random.choice(["push", "down", "stand", "swap", "slay"])
        reach = {"range": random.randint(1, 5), "needs": random.randint(1, 6)}
        return {"name": f"Trick {number}", "target": random.choice(["enemy", "friend"]), "effect": effect, **reach}

    return {
        "blocked": squares(8),
        "cover": squares(14),
        "zones": {side: squares(12) for side in "AB" if random.random() < 0.6},
        "objectives": squares(5),
        "turns": random.choice([None, 1, 2, 4]),
        "specials": [special(number) for number in range(random.randint(1, 3))],
    }


def any_scenario_match(random):
    """The opening of the first random scenario that is not refused."""
    while True:
        with suppress(Malformed):
            return opening(any_record(random, scenario=any_scenario(random)))


def any_act(random, state):
    mini, another, square = *random.choices(list(state.minis), k=2), random.choice(SQUARES)
    return random.choice(
        [
            Place(mini, square, random.choice([None, 2]), random.choice([None, 3])),
            Move(mini, square),
            Dash(mini, square),
            Stand(mini),
            Attack(mini, random.choice([None, another]), random.random() < 0.3),
            Knockdown(mini, another),
            Target(mini),
            End(mini),
        ]
    )


def any_correction(random, state):
    mini, another = random.choices(list(state.minis), k=2)
    change = random.choice(
        [
            {"at": random.choice(SQUARES)},
            {"swap": another},
            {"down": random.random() < 0.5},
            {"slain": random.random() < 0.5},
            {"acted": random.random() < 0.5},
            {"attack": random.randint(0, 6)},
            {"speed": random.randint(1, 7)},
        ]
    )
    specials = Correct(side=random.choice("AB"), specials=random.randint(-1, 6))
    return random.choice([Correct(mini=mini, **change), Correct(allow=any_act(random, state)), specials])


def any_command(random, state):
    """Mostly legal, so that the match gets somewhere."""
    luck = random.random()
    if luck < 0.12:
        return any_correction(random, state)
    if luck < 0.24:
        return any_act(random, state)
    return random.choice(list(GAME.legal(state)) or [Roll(random.randint(0, 7))])


def played_out(random, match, most=10_000):
    """The bare commands of a match played at random to its end."""
    commands = []
    while not match.state.winner and len(commands) < most:
        command = random.choice(list(GAME.legal(match.state)))
        match = match.play(command)
        commands.append(msgspec.to_builtins(command))
    return commands
