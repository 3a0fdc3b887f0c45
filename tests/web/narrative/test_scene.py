"""The scene and its objectives, the map, and what a phone has in sight."""

import pytest
from playwright.sync_api import expect

from companion.engine.record import opening_record
from companion.games.narrative.lists.battles import ready_battle
from companion.games.narrative.lists.ready import BATTLES
from tests.web.narrative.players import closed, unit, write
from tests.web.site import client_for
from web import narrative

_COVERED = """(selector) => [...document.querySelectorAll(selector)].filter((each) => {
    const { x, width, top, bottom } = each.getBoundingClientRect();
    return ![top + 2, bottom - 2].every((y) => each.contains(document.elementFromPoint(x + width / 2, y)));
}).map((each) => each.textContent)"""


@pytest.fixture
def site(serve, table):
    return serve(table, narrative.blueprint(table))


def test_a_ready_battle_that_there_is_not_is_refused_with_those_that_there_are(table):
    answer = client_for(table, narrative.blueprint(table)).post("/api/narrative/battles", json={"ready": "Waterloo"})
    assert (answer.status_code, answer.json["error"]) == (
        404,
        "The ready battles are Last ferry, Abbey bell, Soot and tin.",
    )


@pytest.mark.browser
def test_first_use_asks_who_is_playing_and_opens_on_the_scene_in_under_170_kilobytes(site, table, phones):
    phone = phones(site, "/join", code=None)
    network, sizes = phone.context.new_cdp_session(phone.page), []
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.on("Network.eventSourceMessageReceived", lambda event: sizes.append(len(event["data"])))
    network.send("Network.enable")
    network.send("Network.clearBrowserCache")
    phone.page.goto(f"/j/{site.code}")
    write(phone.press("narrative").press("Last ferry"), "Lamp Guild", "Sam").press("Begin")
    phone.sees("The catch: Captain Orla", "#scene").sees("Sam Lamp Guild", "#scene")
    phone.page.wait_for_function("document.querySelector('#scene img').naturalWidth > 0")
    print(f"First use of the narrative game took {sum(sizes) / 1000:.0f} kB.")
    assert 40_000 < sum(sizes) < 170_000
    assert phone.page.evaluate(_COVERED, "#scene :is(.pin, h3)") == []
    phone.check_usable().press("Sam goes first").sees("movement", "h1")
    assert phone.page.evaluate(_COVERED, "[data-unit], [data-move]") == []
    expect(unit(phone, "A2").get_by_role("img", name="Short bow")).to_be_visible()
    phone.check_usable().press("Scene").sees("Lift the strongbox", "dialog[open]").check_usable().press("Close")
    closed(phone).press("Menu").check_usable().press("End the battle").sees("Hold the Ferry", "dialog[open]")


@pytest.mark.browser
def test_units_on_their_way_into_a_region_stay_on_the_map(site, table, phones):
    table.start(opening_record("narrative", ready_battle(BATTLES[2], {})))
    phone = phones(site, dark=True).press("Roll for it").roll(6, 1).sees("movement", "h1")
    phone.page.locator('[data-move="The works"]').click()
    phone.sees("Sixpence, Jackdaw, Tinsel and Rook head for The works.", "#log").press("Done")
    expect(phone.page.locator('.pin[aria-label^="Edge of The works"] .mark')).to_have_count(4)
    expect(phone.check_usable().page.locator("#log")).not_to_contain_text("to The works")
