import pytest

from companion.library.search import PAGE_SIZE, Query, search
from companion.report import wording
from companion.store.matches import Listing


def listing(id, **given):
    usual = {"game": "teeny", "title": "", "note": "", "started": "2026-03-04T20:00:00+01:00", "deleted": False}
    usual |= {"name_a": "Ann", "name_b": "Bo", "turn": 3, "winner": "A", "revision": 9, "seconds": 0}
    return Listing(id, **usual | given)


SHELF = [
    listing("plain"),
    listing("zoe", name_a="Zoë", winner="B", note="100% the dice"),
    listing("titled", title="Cup Final", name_a="annabel", started="2025-12-25T10:00:00Z"),
    listing("open", game="narrative", winner=None, name_a="Bo", name_b="ann "),
    listing("gone", deleted=True),
]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        (Query(), ["plain", "zoe", "titled", "open"]),
        (Query(q="ZOE"), ["zoe"]),
        (Query(q=" final  cup "), ["titled"]),
        (Query(q="%"), ["zoe"]),
        (Query(q="december 2025"), ["titled"]),
        (Query(q="2025-12"), ["titled"]),
        (Query(q="cup zoë"), []),
        (Query(player="Ann"), ["plain", "open"]),
        (Query(game="narrative"), ["open"]),
        (Query(show="unfinished"), ["open"]),
        (Query(show="deleted"), ["gone"]),
    ],
)
def test_a_search_finds(query, ids):
    assert [each.id for each in search(SHELF, query).listings] == ids


def test_pages_cover_every_match_once_and_end_at_the_last():
    shelf = [listing(str(n)) for n in range(2 * PAGE_SIZE + 1)]
    pages = [search(shelf, Query(page=page)) for page in (1, 2, 99)]
    assert [each for found in pages for each in found.listings] == shelf
    assert (pages[-1].page, pages[-1].pages, pages[-1].total) == (3, 3, len(shelf))


@pytest.mark.parametrize(
    ("turn", "seconds", "words"),
    [(0, 0, "Setting up"), (1, 20, "1 turn"), (4, 1390, "4 turns, 23 min"), (9, 3890, "9 turns, 1 h 05 min")],
)
def test_a_length(turn, seconds, words):
    assert wording.length(listing("x", turn=turn, seconds=seconds)) == words


def test_a_date_that_never_was_is_left_out():
    assert [wording.day(text) for text in ("2026-03-04T23:59:00-08:00", "2026-13-45T00:00:00", "")] == [
        "4 March 2026",
        "",
        "",
    ]


def test_a_win_chance_is_certain_only_when_it_is():
    assert [wording.percent(chance) for chance in (0, 0.001, 0.624, 0.999, 1)] == ["0%", "1%", "62%", "99%", "100%"]


RESULTS = [
    listing("won", name_a="Sam"),
    listing("lost", name_a="Sam", winner="B", note="Bo won easily"),
    listing("lost to a namesake", name_a="Samantha", name_b="Sam"),
    listing("drawn", name_a="Sam", name_b="Wong", winner="draw"),
    listing("anns", name_a="Mary Ann", name_b="Jo Ann", note="Lost the dice"),
]


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ("Sam won", ["won"]),
        ("won by sam", ["won"]),
        ("march Sam wins", ["won"]),
        ("Sam lost", ["lost", "lost to a namesake"]),
        ("Bo beat Sam", ["lost"]),
        ("Mary Ann won", ["anns"]),
        ("Jo Ann won", []),
        ("lost the dice", ["anns"]),
    ],
)
def test_a_search_for_a_result_minds_whose_it_was(words, ids):
    assert [each.id for each in search(RESULTS, Query(q=words)).listings] == ids
