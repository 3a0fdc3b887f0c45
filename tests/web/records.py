"""Small matches of Teeny to serve."""

from companion.engine.record import parse_record


def teeny(*commands, a=((2, 4),), b=((2, 3),), **setup):
    """A record. Each mini is an (Attack, Speed); side A is Ann in red and side B is Bo in blue."""

    def warband(side, name, colour, stats):
        minis = [{"id": f"{side}{n}", "attack": attack, "speed": speed} for n, (attack, speed) in enumerate(stats, 1)]
        return {"name": name, "colour": colour, "minis": minis}

    sides = {"A": warband("A", "Ann", "red", a), "B": warband("B", "Bo", "blue", b)}
    return {"format": 1, "game": "teeny", "setup": {"sides": sides, **setup}, "commands": list(commands)}


def place(mini, square):
    return {"do": "place", "mini": mini, "to": square}


def roll(value):
    return {"do": "roll", "value": value}


def duel(*commands, **options):
    """Ann's A2 S4 on c3 faces Bo's A2 S3 on c5. It is her go, and she has two specials to his five."""
    return teeny(place("A1", "c3"), place("B1", "c5"), roll(2), roll(5), *commands, **options)


def seat(table, record):
    """Puts a record on the table, and gives the match's id."""
    return table.start(parse_record(record)).id


def mini(table, name):
    return table.snapshot.live.match.state.minis[name]
