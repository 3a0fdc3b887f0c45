"""How well the table follows players with each habit: `python -m tests.benchmarks.habits [PLAYERS...]`.

PLAYERS are traits of `ScriptedMatch` joined by "+", as in "any-order+looks+line-up". They press only their dice. Where
they place in any order and the setup has no line-up, a board counts as right if each square has the right side.
"""

import argparse
from collections import Counter

from tests.companion.tracking.marking import mark
from tests.companion.tracking.scripted import HABITS, ScriptedMatch

MIXED = "any-order+either-die+roll-first+equal-hits+idle-rolls+corpses"
PLAYERS = ["none", *HABITS, MIXED, "any-order+looks+line-up", "any-order+looks+alike"]


def report(players, seeds):
    traits = players.split("+")
    by_name = "any-order" not in traits or "line-up" in traits
    marks = sum((mark(ScriptedMatch(seed, *traits), by_name) for seed in seeds), Counter())
    print(
        f"{players}: {marks['ends']} of {marks['matches']} ends, {marks['found'] / marks['positions']:.0%} of",
        f"positions; at {marks['glances']} glances, {marks['goes'] / marks['glances']:.0%} whose go and",
        f"{marks['boards'] / marks['glances']:.0%} board; {marks['said'] / marks['minis']:.0%} of names said,",
        f"{marks['said_rightly'] / marks['said']:.0%} of them rightly; lost at {marks['lost']} glances,",
        f"{marks['lost_rightly']} of them with the go wrong",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="*", default=PLAYERS)
    parser.add_argument("--matches", type=int, default=20, help="how many each kind of players plays")
    parser.add_argument("--seed", type=int, default=1000, help="that of the first match")
    arguments = parser.parse_args()
    for each in arguments.players:
        report(each, range(arguments.seed, arguments.seed + arguments.matches))
