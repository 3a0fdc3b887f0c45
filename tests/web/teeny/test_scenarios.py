"""Scenarios on the shelf, as files, and in the editor."""

import json

import pytest
from playwright.sync_api import expect

from companion.engine.parsing import parse_json
from companion.games.teeny import scenarios
from companion.games.teeny.rules.scenario import Scenario, Special, Zones
from companion.games.teeny.rules.setup import MAX_MINIS
from tests import SAMPLES
from tests.web.records import teeny

API = "/api/teeny/scenarios"


def own(table):
    every = scenarios.all_scenarios(table.store.documents)
    return {key: scenario for key, scenario in every.items() if key not in scenarios.BUILT_IN}


def test_a_file_of_the_first_format_opens_and_is_written_back_the_same():
    data = (SAMPLES / "teeny-scenario-1.json").read_bytes()
    item = scenarios.parse(parse_json(data, "It"), "It")
    assert item.scenario.specials == (Special("Shove", "enemy", 1, 2, "push"),)
    assert json.loads(scenarios.written(item)) == json.loads(data)


@pytest.mark.parametrize("key", scenarios.BUILT_IN)
def test_each_built_in_scenario_holds_the_largest_warbands_and_survives_sharing(key):
    item = scenarios.saved(scenarios.BUILT_IN[key])
    item.scenario.check_room({"A": MAX_MINIS, "B": MAX_MINIS}, {"A": "A", "B": "B"})
    assert scenarios.parse(json.loads(scenarios.written(item)), "It") == item


def test_a_scenario_is_imported_once_from_a_file_a_record_or_bare(serve, table):
    site, bare = serve(table), {"name": "Hill", "cover": ["C3"]}
    key = site.call("POST", API, bare)[1]["key"]
    shared = json.dumps(site.call("GET", f"{API}/{key}.json")[1]).encode("utf-16")
    assert [site.call("POST", API, body)[1]["key"] for body in (shared, teeny(scenario=bare))] == [key, key]
    assert own(table) == {key: Scenario("Hill", cover=("c3",))}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (teeny(), "holds no scenario"),
        ({"format": 2, "scenario": {}}, "newer release"),
        ([1], "Expected `object`"),
        ({"blocked": ["c3"], "objectives": ["c3"]}, "c3 is blocked"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(serve, table, body, cause):
    status, answer = serve(table).call("POST", API, body)
    assert (status, cause in answer["error"], own(table)) == (400, True, {})


def test_a_save_may_be_repeated_but_not_made_from_a_stale_page(serve, table):
    site = serve(table)
    _, first = site.call("POST", API, {"name": "Hill"})
    path = f"{API}/{first['key']}?revision={first['revision']}"
    statuses = [site.call("PUT", path, {"name": name})[0] for name in ("Dale", "Dale", "Moor")]
    assert (statuses, own(table)) == ([200, 200, 409], {first["key"]: Scenario("Dale")})
    assert site.call("PUT", f"{API}/the-well", {"name": "Mine"})[0] == 422


@pytest.mark.browser
def test_a_scenario_is_made_in_the_editor_and_played(serve, table, phones):
    phone = phones(serve(table), "/lists").press("New scenario")
    page = phone.page

    def paint(brush, *squares):
        page.get_by_role("radio", name=brush).check()
        phone.tap(*squares)

    page.get_by_label("Name", exact=True).fill("The <b>hill</b>")
    paint("Blocked", "d4", "c4")
    paint("Objective", "c4")
    phone.sees("The objective on c4 is blocked", "#fault")
    paint("Blocked", "c4")
    paint("Zone A")
    page.locator('[data-square="a3"]').drag_to(page.locator('[data-square="b3"]'))
    phone.tap("c3")
    page.get_by_label("Turn limit").fill("1")
    phone.press("Add a special")
    page.get_by_label("Its name").fill("Shove")
    page.get_by_label("Effect").select_option("push")
    page.get_by_role("radio", name="3+").check()
    phone.sees("Shove: on a 3+, push an adjacent enemy one square away", "#specials")
    page.reload()
    phone.sees("room for only 3 a side", "#rules").check_usable()

    page.get_by_label("With these warbands").select_option("Quick three")
    phone.press("Playtest it").sees("Usual length", "#playtest").press("Stop the playtest").sees("Carry on")
    with page.expect_download() as download:
        phone.check_usable().press("Share as a file")
    shove, zones = Special("Shove", "enemy", 1, 3, "push"), Zones(("a3", "b3", "c3"))
    made = Scenario("The <b>hill</b>", "", ("d4",), (), zones, ("c4",), 1, (shove,))
    assert list(own(table).values()) == [made]
    assert scenarios.parse(json.loads(download.value.path().read_bytes()), "It").scenario == made

    phone.press("Play it").sees("Teeny Tiny Skirmishing", "h1")
    page.get_by_label("Warbands").first.select_option("Quick three")
    phone.press("Start").sees("unluckiest")
    phone.tap("c3", "c4", "b3", "f6", "a3", "e6").roll(2, 5).sees("Red: Kit", "h1")
    page.locator(".acts").get_by_role("button", name="Shove").click()
    phone.tap("c4").roll(3).sees("pushed to c5", "#log")
    phone.sees("Blue: Nib", "h1").press("Pass").sees("Red: Lark", "h1")
    phone.tap("b3", "c4").press("End activation")
    for headline in ("Blue: Odo", "Red: Moss", "Blue: Pike"):
        phone.sees(headline, "h1").press("Pass")
    phone.sees("Red wins", "h1")
    assert table.snapshot.live.match.state.points == (1, 0)


@pytest.mark.browser
def test_when_both_phones_edit_a_scenario_neither_loses_its_changes(serve, table, phones):
    site = serve(table)
    phone = phones(site, "/lists", dark=True)
    phone.page.locator("#scenario-file").set_input_files(SAMPLES / "teeny-scenario-1.json")
    expect(phone.page.get_by_label("Name", exact=True)).to_have_value("The well")
    (key,) = own(table)
    site.call("PUT", f"{API}/{key}", {"name": "Theirs"})
    phone.tap("a4").check_usable().page.locator("#save").click()
    phone.sees("changed on another phone").press("Save mine as a copy").sees("Saved", "#save")
    assert {each.name: "a4" in each.blocked for each in own(table).values()} == {"Theirs": False, "The well": True}
