"""The narrative skirmish in the engine of an iPhone's browser."""

import pytest

from tests.web.webkit import webkit_phone  # noqa: F401
from web import narrative

pytestmark = pytest.mark.browser


def test_a_whole_battle_is_set_up_and_played_with_taps(serve, table, webkit_phone):  # noqa: F811
    phone = webkit_phone(serve(table, narrative.blueprint(table)), "/new/narrative")

    def tap(name, told):
        phone.press(name).sees(told, "#log li:first-child")

    phone.click("#setup > .primary").sees("Unit count", "h1").click('.numbers [data-key="1"]').sees("Blue 1 joins")
    tap("Next", "Faction Strengths")
    phone.press("Add a Strength")
    tap("Swordmaster", "Red gains the Strength Swordmaster")
    tap("Blue takes a token", "Blue gains 1 token")
    tap("Next", "Unit advantages")
    tap("Next", "Terrain")
    phone.type("#guide textarea", "A mill")
    tap("Next", "Terrain: A mill. Set-up: Atmosphere.")
    tap("Next", "Areas")
    phone.press("Add an area").type("dialog[open] input", "Mill")
    tap("Add it", "gains an area: Mill")
    for step in ("Objectives", "Complications", "Deployment"):
        tap("Next", step)
    for onward, told in (("Next", "Blue deploys"), ("Begin the battle", "Turn 1 begins")):
        phone.press("Deploy the rest")
        tap("Mill", "starts in Mill")
        tap(onward, told)

    phone.press("Roll for it").roll(5).sees("Red rolled 5").roll(2).sees("Turn 1: movement", "h1")
    phone.click('[data-unit="A1"]')
    tap("Engage Blue 1", "closes on")
    for told in ("Movement phase: Blue", "Special phase: Red"):
        tap("Done", told)
    phone.click('[data-unit="A1"]').press("Attack Blue 1").sees("+1 Swordmaster", "#detail").roll(5).sees("Blue 1 dies")
    phone.press("End it").sees("Red wins", "h1")
    state = table.snapshot.live.match.state
    assert (state.winner, state.terrain) == ("A", "A mill")
