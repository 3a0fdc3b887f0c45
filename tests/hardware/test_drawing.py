import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.engine.screen import Map, Screen
from companion.engine.squares import SQUARES
from companion.panel.notices import Hotspot, Invitation
from hardware.oled.drawing import pages
from tests.hardware.eyes import read_qr, read_screen

MAX_NAME_LETTERS = "Wolfeschlegelsteinhausen" * 4 + "berg"


def read(screen):
    return [read_screen(page) for page in pages(screen)]


def test_a_screen_is_its_headline_over_its_wrapped_lines():
    screen = Screen("S6 Red", ("e6 A2 S4 hits on 3+", "Put it back, or OK to allow"))
    assert read(screen) == [["S6 Red", "e6 A2 S4 hits on 3+", "Put it back, or OK to", "allow"]]


def test_the_first_line_is_nearly_twice_as_tall_as_the_rest():
    [page] = pages(Screen("H", ("H",)))
    lit = np.array(page).any(axis=1)
    assert (lit[:20].sum(), lit[20:].sum()) == (13, 7)


@pytest.mark.parametrize(
    ("headline", "shown"),
    [
        ("Speed 6 Crimson", "Speed 6 Crimson"),
        (f"Speed 6 {MAX_NAME_LETTERS}", "Speed 6 Wolfeschl…"),
        (f"{MAX_NAME_LETTERS} wins!", "Wolfeschleg… wins!"),
        ("The Grand Old Duke of York wins", "The Grand… wins"),
        ("S4 The Most Ancient Order of the Sword", "S4 The Most… Sword"),
    ],
)
def test_a_long_name_gives_way_to_the_words_around_it(headline, shown):
    assert read(Screen(headline)) == [[shown]]


def test_accents_and_other_alphabets_are_drawn_however_they_were_typed():
    name = unicodedata.normalize("NFD", "Éowyn Łódź")
    assert read(Screen(name, (name, "Жук"))) == [["Éowyn Łódź", "Éowyn Łódź", "Жук"]]


@pytest.mark.slow
@settings(derandomize=True, max_examples=40, database=None, deadline=None)
@given(st.lists(st.lists(st.text("abgjABQ14+", min_size=1, max_size=40), max_size=8).map(" ".join), max_size=7))
def test_however_long_the_lines_no_letter_is_lost(lines):
    shown = "".join(row for page in read(Screen("Headline", tuple(lines))) for row in page[1:])
    assert shown.replace(" ", "") == "".join(lines).replace(" ", "")


def test_a_fifth_row_makes_the_type_smaller_rather_than_turning_a_page():
    assert read(Screen("Five", tuple("abcde"))) == [["Five", *"abcde"]]


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, database=None, deadline=None)
@given(st.text(max_size=120), st.text(max_size=120))
def test_any_text_at_all_can_be_drawn(headline, line):
    assert {(page.mode, page.size) for page in pages(Screen(headline, (line,)))} == {("1", (128, 64))}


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
    lines = ("Red 5: hit", "Snaggletooth A2 S4", "Hits on 3+")
    [picture] = pages(Screen("Speed 4 Red", lines, map=Map(ROWS, up="c3", aim="d5")))
    assert read_screen(picture)[1:] == list(lines)
    inside = np.array(picture)[-38:-2, -36:].reshape(6, 6, 6, 6)[:, :5, :, :5].sum(axis=(1, 3))
    assert [SQUARES[index] for index in np.argsort(-inside, axis=None)[:3]] == ["c3", "a1", "d5"]


def test_the_map_gives_way_to_words_that_need_its_room():
    lines = ("Twenty letters or so",) * 4
    assert pages(Screen("Speed 4 Red", lines, map=Map(ROWS))) == pages(Screen("Speed 4 Red", lines))
