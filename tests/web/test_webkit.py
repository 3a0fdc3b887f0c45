"""Teeny in the engine of an iPhone's browser."""

import pytest

from tests.web.webkit import webkit_phone  # noqa: F401

pytestmark = pytest.mark.browser


def test_a_whole_match_is_played_with_taps(serve, table, webkit_phone):  # noqa: F811
    phone = webkit_phone(serve(table)).press("Teeny")
    phone.select('[name="warbands"]', "Quick three").type('[data-key="A name"]', "Ann")
    phone.press("Start").sees("Ann is unluckiest")
    phone.tap("c3", "c5", "d2", "d4", "a1", "f6").roll(2, 5).sees("Ann: Kit", "h1")

    phone.tap("c3", "c4", "c5").sees("Needs 2+").roll(2).sees("Blue rolls to save").roll(5)
    phone.sees("slain", "#warbands").sees("Ann: Lark", "h1")
    phone.tap("d2", "d4").roll(2).sees("Blue: Odo", "h1")
    phone.press("Knockdown").tap("c4").roll(3).sees("stays up", "#log")
    phone.press("Undo").roll(4).sees("down", "#warbands")
    phone.tap("a1").press("Focus").tap("d4").sees("+1 for Focus").roll(3, 1)
    phone.press("Pass").sees("Turn 2 roll-off", "h1").roll(3, 4)
    phone.press("Menu").press("Correct specials").press("One more for Ann").press("We both agree")
    phone.sees("Ann has 4 specials", "#log").press("Pass").sees("Ann: Lark", "h1")
    phone.tap("d2", "e3", "e3").press("Dash").tap("e4").sees("Dashes to e4", "#log").tap("f6").roll(6, 3)
    phone.sees("Ann wins", "h1")
    assert table.snapshot.live.match.state.winner == "A"
