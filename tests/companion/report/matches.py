"""Small matches to review."""

from companion.engine.record import imported, parse_record

TRICKY = "=<img src=x onerror=alert(1)>[a](b)|</script>\x1b[31m"
"""A name that would be a formula, markup, a link, a table's edge or a colour if it ever stopped being text."""


def do(verb, **fields):
    return {"do": verb, **fields}


def rolls(*values):
    return [do("roll", value=value) for value in values]


SKIRMISH = [
    do("place", mini="A1", to="a1"),
    do("place", mini="B1", to="c4"),
    do("place", mini="A2", to="c1"),
    do("place", mini="B2", to="f6"),
    *rolls(2, 3),
    do("end", mini="B1"),  # 7: Bo passes with a good shot to take
    do("move", mini="A1", to="b2"),
    do("attack", mini="A1", target="B1", joined=True),
    *rolls(5, 2),  # 11: B1 is slain
    do("end", mini="A1"),
    do("move", mini="A2", to="d2"),
    do("move", mini="A2", to="e3", joined=True),
    do("end", mini="A2"),  # 15
    do("attack", mini="B2", target="A2"),
    *rolls(1),
    do("end", mini="B2"),
    *rolls(1, 4),  # 20
    do("end", mini="A1"),
    do("attack", mini="A2", target="B2"),
    *rolls(6, 1),  # 24: Ann wins
]


def skirmish(a="Ann", b="Bo", commands=SKIRMISH, **more):
    def warband(name, side, *stats):
        minis = [{"id": f"{side}{n}", "attack": attack, "speed": speed} for n, (attack, speed) in enumerate(stats, 1)]
        return {"name": name, "minis": minis}

    sides = {"A": warband(a, "A", (2, 4), (3, 3)), "B": warband(b, "B", (3, 5), (4, 2))}
    return {"format": 1, "game": "teeny", "setup": {"sides": sides}, "commands": commands, **more}


def battle(a="Watch", narration="The gate groans."):
    sides = {
        "A": {"name": a, "objective": "Hold the gate", "units": [{"id": "A1", "name": "Ash", "area": "gate"}]},
        "B": {"name": "Cult", "tokens": 2, "units": [{"id": "B1", "name": "Briar", "area": "gate"}]},
    }
    commands = [
        do("gambit", side="A", take="token"),
        do("engage", unit="A1", target="B1"),
        *[do("done")] * 4,
        do("attack", unit="A1", target="B1"),
        *rolls(6),  # 8
        do("narrate", text=narration),
        do("finish", winner="A"),
    ]
    setup = {"areas": [{"id": "gate"}, {"id": "yard"}], "sides": sides}
    return {"format": 1, "game": "narrative", "setup": setup, "commands": commands}


def shelved(store, plain):
    record = parse_record(plain)
    return store.matches.add(record, *imported(record))
