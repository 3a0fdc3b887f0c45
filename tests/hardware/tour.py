"""Every kind of screen, found by playing: seeded players, now and then clumsy, at the real table and its real menu."""

import random
import re
from collections.abc import Iterator
from contextlib import closing

import msgspec

from companion.engine.errors import StorageError
from companion.engine.record import FORMAT, Record
from companion.engine.screen import DIE_FACES, Screen
from companion.engine.signals import AiMove, Blind, Tick, View
from companion.games.narrative.menu import PRESETS as BATTLES
from companion.games.narrative.rules.commands import Finish
from companion.games.teeny.ai import choose
from companion.games.teeny.presets import PRESETS
from companion.panel import notices
from companion.panel.main_menu import main_menu
from companion.panel.menu import Card, Menu
from companion.panel.notices import Hotspot, Invitation
from companion.table import Snapshot
from tests.hardware.player import Player

SQUARES = [f"{file}{rank}" for rank in "654321" for file in "abcdef"]
PAGE = Invitation("192.168.1.23", 8080, "K7MQ4X", "/j/K7MQ4X")
HOTSPOT = Invitation("10.42.0.1", 8080, "K7MQ4X", "/j/K7MQ4X", Hotspot("Skirmish", "k4mw-7qxd"))
SCENARIO = {
    "name": "The well",
    "turns": 4,
    "cover": ["b3"],
    "objectives": ["c3", "d4"],
    "specials": [
        {"name": "Shove", "target": "enemy", "range": 2, "needs": 3, "effect": "push"},
        {"name": "Switch", "target": "friend", "range": 3, "needs": 1, "effect": "swap"},
    ],
}


def teeny_screens(names=("Red", "Blue"), matches=8, inputs=400) -> Iterator[Screen]:
    for seed in range(matches):
        setup = msgspec.to_builtins(PRESETS[1].record().setup)
        for side, name in zip("AB", names, strict=True):
            setup["sides"][side] |= {"name": name} | ({"minis": None, "size": 2} if seed % 4 == 1 else {})
        if seed % 4 == 2:
            setup["solo"] = {"strength": "easy"}
        if seed % 3 == 2:
            setup["scenario"] = SCENARIO
        with closing(Player()) as player:
            player.table.start(Record(format=FORMAT, game="teeny", setup=setup))
            hands = _Hands(player, random.Random(seed), blind=seed % 4 == 3, clumsiness=0.12 * (seed >= 4))
            for _ in range(inputs):
                yield from player.watch()
                if player.match.outline.winner:
                    break
                hands.act()


class _Hands:
    def __init__(self, player, chance, blind, clumsiness):
        self.player, self.chance, self.blind, self.clumsiness = player, chance, blind, clumsiness
        self.table, self.board = player.table, {}
        self.show()

    def act(self):
        live, chance = self.table.snapshot.live, self.chance
        steps = [choice for choice in live.prompt.choices if choice.kind in ("place", "move")]
        if position := live.referee.ai_position():
            plan = msgspec.to_builtins(choose(position.state, "easy", position.key))
            self.table.on_signal(AiMove(self.player.clock(), position.key, list(plan)))
        elif chance.random() < self.clumsiness:
            chance.choice([self.stray, self.topple, self.hide, self.dither, lambda: self.player.press("UNDO")])()
        elif self.board != self.recorded() and chance.random() < 0.3:
            self.board = self.recorded()
            self.show()
        elif steps and not self.blind and chance.random() < 0.4:
            step = chance.choice(steps)
            mini = live.match.state.minis[step.piece]
            self.board = self.recorded()
            self.board.pop(mini.at, None)
            self.board[step.target] = mini.side
            self.show()
        else:
            self.player.press(chance.choice([*"123456" * 2, "OK", "OK", "OK", "NEXT", "SPECIAL", "SPECIAL"]))

    def recorded(self):
        match = self.player.match
        letters = "".join(match.game.board_rows(match.state))
        return {square: letter for square, letter in zip(SQUARES, letters, strict=True) if letter != "."}

    def show(self):
        letters = "".join(self.board.get(square, ".") for square in SQUARES)
        seconds, rows = self.player.clock(), tuple(re.findall("......", letters))
        self.table.on_signal(Blind(seconds) if self.blind else View(seconds, rows))

    def stray(self):
        for square in self.chance.sample(sorted(self.board), min(len(self.board), self.chance.choice([1, 2]))):
            self.board[self.chance.choice(SQUARES)] = self.board.pop(square)
        self.show()

    def topple(self):
        for square in sorted(self.board)[:1]:
            self.board[square] = self.board[square].lower()
        self.show()

    def hide(self):
        self.table.on_signal(View(self.player.clock(), None))

    def dither(self):
        self.player.clock.seconds += 6
        self.table.on_signal(Tick(self.player.clock()))


def narrative_screens(name=lambda name: name, matches=3, inputs=300) -> Iterator[Screen]:
    """`name` is given the name of each side and unit, and may give another."""
    for seed in range(matches):
        record, chance = BATTLES[seed % len(BATTLES)].record(), random.Random(seed)
        record.setup["switches"] = {"environment": seed % 2 == 1}
        for force in record.setup["sides"].values():
            for named in (force, *force["units"]):
                named["name"] = name(named.get("name") or named["id"])
        with closing(Player()) as player:
            player.table.start(record)
            for _ in range(inputs):
                yield from player.watch()
                player.press(chance.choice([*"123456", *["OK", "NEXT"] * 4, "SPECIAL"]))
            if not player.match.outline.winner:  # a battle lasts until the players agree that it is over
                player.table.submit(player.table.snapshot.live.id, [Finish("A")], player.match.revision)
            yield from player.watch()


def teeny_particulars():
    """The names of the toured sides and minis."""
    sides = msgspec.to_builtins(PRESETS[1].record().setup)["sides"].values()
    unnamed = {f"{side} {number}" for side in ("Red", "Blue") for number in (1, 2)}
    return {"Red", "Blue", *unnamed, *(mini["name"] for side in sides for mini in side["minis"])}


def narrative_particulars():
    """The words that the ready battles bring with them."""
    return set(re.findall(r'"(?:id|name)":"(.*?)"', msgspec.json.encode(BATTLES).decode()))


def menu_screens(names=("Red", "Blue")) -> Iterator[Screen]:
    with closing(Player()) as player:
        for player.panel.invitation in (None, PAGE, HOTSPOT):
            yield player.screen
        record = PRESETS[0].record()
        for side, name in zip("AB", names, strict=True):
            record.setup["sides"][side]["name"] = name
        player.table.start(record)
        seen = set()
        for invitation in (HOTSPOT, None):
            yield from _under(Menu(main_menu(player.table, invitation, shut_down=lambda: None)), seen)
            seen.remove("Menu")


def trouble_screens() -> Iterator[Screen]:
    said = [notices.CAMERA_LOST, notices.CAMERA_BACK, notices.two_at_once(None), notices.two_at_once("3")]
    with closing(Player(power_off=lambda: None)) as player:
        player.table.start(PRESETS[0].record())
        for words in [*said, notices.stuck("5"), notices.being_tested("NEXT")]:
            player.panel.toast(words)
            yield player.screen
        yield player.choose("Shut down").press("OK").screen
    yield Snapshot(trouble=StorageError("The disk is full.")).screen
    yield notices.notice("The database was damaged. Matches rescued: 12 whole, 1 in part.")
    yield notices.cannot_start("Cannot serve on 0.0.0.0, port 8080: address already in use.")


def _under(menu, seen) -> Iterator[Screen]:
    if isinstance(menu.showing, Card):
        yield menu.screen()
    elif menu.showing.title not in seen:
        seen.add(menu.showing.title)
        for _ in menu.showing.items:
            yield menu.screen()
            if deeper := menu.pressed("OK").menu:
                yield from _under(deeper, seen)
            menu = menu.pressed("NEXT").menu


def one_of_each(screens, names=()):
    """Those that say something which none before them did, apart from names, squares and numbers."""
    beginnings = {f"{name[:length]}…" for name in names for length in range(1, len(name))}
    words = map(re.escape, sorted({*names, *beginnings}, key=lambda word: (-len(word), word)))
    particulars = re.compile("|".join([*words, r"\b[a-f][1-6]\b", r"[-+−]?\d+", "^[→ ] ", f"[{DIE_FACES}][+]?"]))
    said = set()
    for screen in screens:
        wordings = {(particulars.sub("_", row), bool(screen.map)) for row in (screen.headline, *screen.lines)}
        if wordings - said:
            said |= wordings
            yield screen
