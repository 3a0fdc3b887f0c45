import unicodedata
from itertools import combinations

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.engine.screen import Map, Pips, Screen
from companion.engine.squares import SQUARES
from companion.panel.notices import Hotspot, Invitation
from hardware.oled.drawing import pages
from tests.hardware.eyes import read_qr, read_screen

LONGEST_NAME = "Wolfeschlegelsteinhausen" * 4 + "berg"


def read(screen):
    return [read_screen(page) for page in pages(screen)]


def in_play(headline, *lines, **more):
    return Screen(headline, lines, layout="play", **more)


def lit(screen):
    [page] = pages(screen)
    return np.array(page.convert("L")) > 0


def count_patches(pixels, connectivity=8):
    return cv2.connectedComponents(pixels.astype(np.uint8), connectivity=connectivity)[0] - 1


def test_in_play_capitals_are_12_pixels_high_and_more_in_the_headline():
    rows = lit(in_play("H", "H", "H")).any(axis=1)
    assert (rows[:20].sum(), rows[20:38].sum(), rows[38:].sum()) == (14, 12, 12)


@pytest.mark.parametrize("name", ["Ж", "Ω", "山", "김"])
def test_the_letters_of_other_scripts_are_no_smaller(name):
    assert lit(in_play("", name)).any(axis=1).sum() >= 12


def test_a_lone_line_wraps_and_takes_the_headlines_row_only_if_it_must():
    assert read(in_play("Speed 4 Red", "The board was turned")) == [["Speed 4 Red", "The board was", "turned"]]
    assert read(in_play("Speed 4 Red", "First the other side must roll for the gambit")) == [
        ["First the other side", "must roll for the", "gambit"]
    ]


def test_further_lines_take_turns_in_the_last_row():
    assert read(in_play("Speed 4 Red", "Grik on c4?", "OK: yes", "NEXT: no")) == [
        ["Speed 4 Red", "Grik on c4?", "OK: yes"],
        ["Speed 4 Red", "Grik on c4?", "NEXT: no"],
    ]


@pytest.mark.parametrize(
    ("headline", "shown"),
    [
        ("Speed 6 Crimson", "Speed 6 Crimson"),
        (f"Speed 6 {LONGEST_NAME}", "Speed 6 Wolfesc…"),
        (f"{LONGEST_NAME} wins!", "Wolfeschleg… wins!"),
        ("The Grand Old Duke of York wins", "The Grand… wins"),
    ],
)
def test_a_long_name_gives_way_to_the_words_around_it(headline, shown):
    assert read(in_play(headline)) == [[shown]]


def test_accents_are_drawn_however_they_were_typed():
    name = "Éowyn Łódź"
    assert pages(in_play(name, name)) == pages(in_play(*[unicodedata.normalize("NFD", name)] * 2))
    assert pages(in_play(name)) != pages(in_play("Eowyn Lodz"))


@pytest.mark.parametrize("layout", ["play", "card", "menu", "verdict"])
def test_names_in_any_script_are_told_apart(layout):
    names = ["山田", "花子", "민준", "서연", "สม", "ชาย", "राम", "सीता", "علي", "نور", "דן", "רן", "🐉", "🐺", ""]
    pictures = [pages(Screen("Red", (name,), layout=layout)) for name in names]
    assert all(first != second for first, second in combinations(pictures, 2))


@pytest.mark.parametrize("value", range(1, 7))
def test_a_die_has_its_pips_in_a_line_and_under_a_verdict(value):
    assert count_patches(~lit(in_play("", "⚀⚁⚂⚃⚄⚅"[value - 1]))) == 1 + value
    assert count_patches(~lit(Screen("", layout="verdict", die=value))) == 1 + value


def test_each_special_is_a_pip_and_those_about_to_be_spent_are_hollow():
    pixels = np.pad(lit(in_play("", pips=Pips(kept=4, spending=2))), 1)
    assert (count_patches(pixels), count_patches(~pixels, connectivity=4)) == (6, 1 + 2)


@pytest.mark.parametrize("word", ["HIT", "SAVED", "SLAIN"])
def test_a_verdict_is_half_the_screen_high(word):
    screen = Screen(word, ("Grik",), layout="verdict", die=5)
    assert read(screen) == [[word, "Grik"]]
    assert lit(screen)[:40].any(axis=1).sum() >= 26


def test_a_menus_chosen_item_is_dark_on_light():
    lines = ("  Rematch", "→ Play alone", "  Shut down")
    assert read(Screen("Menu", lines, layout="menu")) == [["Menu", "Rematch", "→ Play alone", "Shut down"]]


@pytest.mark.slow
@settings(derandomize=True, max_examples=40, database=None, deadline=None)
@given(st.lists(st.lists(st.text("abeoABR24+", min_size=1, max_size=40), max_size=8).map(" ".join), max_size=7))
def test_however_long_a_cards_lines_no_letter_is_lost(lines):
    shown = "".join(row for page in read(Screen("Headline", tuple(lines))) for row in page[1:])
    assert shown.replace(" ", "") == "".join(lines).replace(" ", "")


def test_a_fourth_row_makes_a_cards_type_smaller_rather_than_turning_a_page():
    assert read(Screen("Four", tuple("abcd"))) == [["Four", *"abcd"]]


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, database=None, deadline=None)
@given(st.text(max_size=120), st.text(max_size=120), st.sampled_from(["play", "card", "menu", "verdict"]))
def test_any_text_at_all_can_be_drawn(headline, line, layout):
    assert {(page.mode, page.size) for page in pages(Screen(headline, (line,), layout=layout))} == {("1", (128, 64))}


@pytest.mark.parametrize(
    ("host", "port", "rows"),
    [
        ("10.42.0.1", 8080, ["10.42.0.1", ":8080"]),
        ("192.168.1.23", 80, ["192.168.1.23"]),
        ("192.168.100.123", 65535, ["192.168.100.", "123:65535"]),
    ],
)
def test_the_qr_code_joins_the_page_and_the_text_says_the_same(host, port, rows):
    invitation = Invitation(host, port, "K7MQ2X", "/join/K7MQ2X")
    [page] = pages(invitation.screen("Scan it"))
    assert read_qr(page) == invitation.url
    assert read_screen(page) == ["Scan it", *rows, "Join code:", "K7MQ2X"]


def test_the_hotspots_qr_code_escapes_its_own_punctuation():
    [page] = pages(Hotspot("Bob;s club", 'a:b,c"d\\e').screen())
    assert read_qr(page) == r"WIFI:T:WPA;S:Bob\;s club;P:a\:b\,c\"d\\e;;"


ROWS = ("......", "...B..", "......", "..A...", "......", "#.....")


def test_the_map_stands_beside_the_words_and_its_brightest_square_is_the_mini_that_is_up():
    screen = in_play("Speed 4 Red", "Snaggletooth the Bold", "Hits on ⚂+", map=Map(ROWS, up="c3", aim="d5"))
    assert read(screen) == [["Speed 4 Red", "Snaggletoo…", "Hits on ⚂+"]]
    inside = lit(screen)[22:58, -36:].reshape(6, 6, 6, 6)[:, :5, :, :5].sum(axis=(1, 3))
    assert [SQUARES[index] for index in np.argsort(-inside, axis=None)[:3]] == ["c3", "a1", "d5"]
