"""The OLED and the buttons on the page."""

import io
from contextlib import closing

import pytest
from PIL import Image, ImageSequence

from companion.engine.screen import Screen
from companion.games.teeny.presets import PRESETS
from hardware.oled.drawing import PNG_SCALE, as_png
from tests.hardware.eyes import read_screen
from tests.hardware.player import Player
from tests.hardware.wires import eventually
from tests.web.site import client_for
from web import panel, teeny


@pytest.fixture
def player():
    with closing(Player()) as player:
        yield player


def topics(player):
    return teeny.blueprint(player.table), panel.blueprint(player.panel, player.panel.press, as_png)


def frames(png):
    return [
        read_screen(frame.reduce(PNG_SCALE).convert("1"))
        for frame in ImageSequence.Iterator(Image.open(io.BytesIO(png)))
    ]


def test_a_press_on_the_page_changes_the_picture_on_the_page(player):
    client = client_for(player.table, *topics(player))
    before = client.get("/panel/screen").json
    after = client.post("/panel/presses", json={"button": "ok"}).json
    assert after["picture"] != before["picture"]
    assert frames(client.get(after["picture"]).data) == [[after["headline"], *map(str.strip, after["lines"])]]


def test_a_long_screen_turns_its_pages_there_too():
    assert frames(as_png(Screen("Long", tuple("abcdefg")))) == [["Long", *"abcd"], ["Long", *"efg"]]


@pytest.mark.parametrize("body", [{"button": "7"}, {"button": 3}, {}, []])
def test_a_button_that_does_not_exist_is_refused(player, body):
    answer = client_for(player.table, *topics(player)).post("/panel/presses", json=body)
    assert (answer.status_code, player.cues) == (400, [])
    assert answer.json["error"].startswith("The press is wrong")


@pytest.mark.browser
def test_the_keyboard_and_the_pointer_press_the_buttons(player, serve, phones):
    laptop = phones(serve(player.table, *topics(player)), "/panel")
    keyboard = laptop.page.keyboard
    laptop.sees("Welcome", within="#oled-words")
    laptop.check_usable()
    for key in ["Enter"] * 4:
        keyboard.press(key)
    laptop.sees("Red places", within="#oled-words")
    assert player.match.setup.sides.A.minis == PRESETS[0].setup.sides.A.minis

    keyboard.down("Enter")
    laptop.sees("→ Back to the match", within="#oled-words")
    keyboard.up("Enter")
    laptop.press("NEXT")
    keyboard.press("n")
    laptop.sees("→ End the match", within="#oled-words")
    for key in ["Enter"] * 3:
        keyboard.press(key)
    assert eventually(lambda: player.match.outline.winner) == "B"
