"""Nothing is lost to the other phone, a reload or a quick thumb. In Chromium."""

import re

import pytest
from playwright.sync_api import expect

from companion.engine.record import parse_record
from companion.games.narrative.lists import read_list
from companion.games.narrative.lists.shelf import KIND
from tests.companion.games.narrative.battles import FLAW, crunch, record
from tests.web.narrative.players import closed, more, unit, within, write
from web import narrative
from web.narrative import drafts

pytestmark = pytest.mark.browser

GAMBIT, DONE = {"do": "gambit", "side": "A", "take": "token"}, {"do": "done"}
OWLS = {"name": "Owls", "units": [{"name": "Hoot"}, {"name": "Pip"}, {"name": "Old"}]}


@pytest.fixture
def site(serve, table):
    return serve(table, narrative.blueprint(table))


def state_of(table):
    return table.snapshot.live.match.state


def guided(table, *stages):
    plain = record()
    plain["setup"]["guide"] = stages
    table.start(parse_record(plain))


def test_words_typed_on_one_phone_outlast_next_on_the_other_and_stay_in_their_own_box(site, table, phones):
    guided(table, "terrain", "atmosphere", "objectives", "deployment")
    red, blue = phones(site), phones(site)
    red.page.get_by_label("The terrain").press_sequentially("A mill")
    expect(blue.page.get_by_label("The terrain")).to_have_value("A mill")
    blue.press("Next")
    red.sees("Atmosphere", within="h1").page.keyboard.type(" by a weir")
    blue.sees("A mill by a weir", within="blockquote")
    expect(red.page.get_by_label("The atmosphere")).to_have_value("")

    write(blue, "The atmosphere", "Thunder").page.reload()
    expect(blue.page.get_by_label("The atmosphere")).to_have_value("Thunder")
    red.press("Next")
    write(red, "Objective of Watch", "Hold it")
    write(blue, "Objective of Cult", "Burn it")
    red.press("Next").sees("Deployment", within="h1").sees("Burn it", within="#log")
    state = state_of(table)
    assert (state.terrain, state.atmosphere) == ("A mill by a weir", "Thunder")
    assert [faction.objective for faction in state.factions.values()] == ["Hold it", "Burn it"]


def test_a_slow_that_is_being_typed_outlasts_the_movers_done(site, table, phones):
    moves = [{"do": "move", "unit": "Ash", "to": "gate"}]
    table.start(parse_record(record() | {"commands": [GAMBIT, *moves]}))
    mover, opponent = phones(site), phones(site)
    write(opponent.press("Slow…"), "Why", "Mud")
    mover.press("Done")
    closed(opponent.sees("Movement phase: Cult", within="#log").press("Slow it"))
    mover.sees("Ash is slowed: Mud.", within="#log")
    state = state_of(table)
    assert (state.units["Ash"].area, state.tokens("A"), state.phase, state.side) == ("yard", 1, "movement", "B")


def test_a_flaw_whose_story_is_being_typed_outlasts_the_attackers_done(site, table, phones):
    kill = [{"do": "attack", "unit": "Ash", "target": "Bo"}, {"do": "roll", "value": 6}]
    table.start(parse_record(record(Ash=[FLAW, crunch("reach")]) | {"commands": [GAMBIT, *[DONE] * 4, *kill]}))
    attacker, opponent = phones(site), phones(site)
    write(opponent.press("Tell it"), "What happens", "He stops to pose")
    attacker.press("Done")
    closed(opponent.sees("Battle phase: Cult", within="#log").press("Add to the story")).press("Flaw: Vain")
    attacker.sees("undone by its Flaw", within="#log").sees("He stops to pose", within="#log")
    assert (state_of(table).units["Bo"].dead, state_of(table).side) == (False, "B")


def test_a_save_keeps_the_other_phones_changes_to_the_list(site, table, phones):
    table.store.documents.put(KIND, "owls", OWLS)
    red, blue = phones(site, "/lists/owls"), phones(site, "/lists/owls")
    closed(within(red, "Unit 1", "Add a trait").press("Fleet"))
    within(write(red.press("Add a unit"), "Unit 4", "Screech"), "Unit 3", "Remove")
    closed(within(blue, "Unit 1", "Add a trait").press("Shields"))
    write(write(blue.press("Add a unit"), "Unit 4", "Barn"), "Name", "Night owls")
    red.page.get_by_role("button", name="Save", exact=True).click()
    red.sees("Army lists", within="h1")
    blue.page.get_by_role("button", name="Save", exact=True).click()
    blue.sees("changed on another phone", within="#merged").page.get_by_role("button", name="Save", exact=True).click()
    blue.sees("Army lists", within="h1")
    saved = table.store.documents.get(KIND, "owls")
    assert (saved["name"], [each["name"] for each in saved["units"]]) == (
        "Night owls",
        ["Hoot", "Pip", "Barn", "Screech"],
    )
    assert [each["name"] for each in saved["units"][0]["traits"]] == ["Shields", "Fleet"]


def test_an_unsaved_list_outlasts_a_reload_and_is_shared_as_it_is_shown(site, table, phones):
    table.store.documents.put(KIND, "owls", OWLS)
    phone = write(write(phones(site, "/lists/owls"), "Unit 2", "Ян"), "Name", "Стража")
    phone.page.on("dialog", lambda warning: warning.accept())
    phone.page.reload()
    with phone.page.expect_download() as shared:
        phone.press("Share as CSV")
    army = read_list(shared.value.path().read_bytes(), "").contents
    assert (shared.value.suggested_filename, army.units[1].name) == ("Стража.csv", "Ян")


def test_a_half_filled_sheet_outlasts_a_reload(site, table, phones):
    guided(table, "areas")
    phone = write(phones(site).press("Add an area"), "Name", "Mill")
    phone.page.reload()
    closed(phone.press("Add an area").press("Add it"))
    phone.press("Add Turf Crunch").page.get_by_label("Build your own").click()
    write(phone, "Name", "Slick").page.reload()
    closed(phone.press("Add Turf Crunch").press("Use this trait")).sees("yard gains the Strength Slick")
    expect(phone.press("Add an area").page.get_by_label("Name")).to_have_value("")
    assert "Mill" in state_of(table).areas


def test_a_ready_battle_takes_the_boxes_on_its_page_and_asks_before_it_replaces_a_match(site, table, phones):
    playing = table.start(parse_record(record() | {"commands": [GAMBIT]})).id
    phone = phones(site, "/new/narrative")
    phone.page.evaluate("(id) => localStorage.setItem('playing', JSON.stringify(id))", playing)  # as a tap in it does
    phone.page.get_by_text("House rules").click()
    for box in ("Free tracker", "Environment phase"):
        phone.page.get_by_label(box).check()
    phone.page.reload()
    phone.page.get_by_role("button", name="Start", exact=True).click()
    closed(phone.sees("Watch", within="dialog[open]").press("Close"))
    phone.press("Soot and tin").press("Begin").sees("Your match is in play").page.keyboard.press("Escape")
    expect(phone.page.locator("dialog[open]")).to_have_count(1)
    assert table.snapshot.live.id == playing
    phone.press("Begin").sees("Your match is in play").press("Put it aside").sees("Chits of")
    state = state_of(table)
    assert (state.free, state.switches.environment, state.switches.map) == (True, True, "large")


def test_quick_taps_in_the_free_tracker_all_count_from_both_phones(site, table, phones):
    table.start(parse_record(record(free=True)))
    red, blue = phones(site), phones(site)
    boxes = [phone.sees("Chits of Ash").page.get_by_label("Add Injury").bounding_box() for phone in (red, blue)]
    for _ in range(5):
        for phone, box in zip((red, blue), boxes, strict=True):
            phone.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    expect(unit(red, "Ash")).to_contain_text("Injury 10/4")
    assert red.page.get_by_label("Add Injury").bounding_box() == boxes[0], "The button moved under the finger."


def test_an_ambiguous_spreadsheet_is_asked_about_and_is_saved_only_once_its_names_look_right(site, table, phones):
    phone, sheet = phones(site, "/lists"), "Unit,Traits\n" + "Łucznik,Shields\n" * 3
    phone.page.locator("#file").set_input_files(
        {"name": "x.csv", "mimeType": "text/csv", "buffer": sheet.encode("cp1250")}
    )
    phone.sees("3 units, or one unit").press("Separate units").sees("Are these names right?").check_usable()
    language = phone.page.get_by_label("choose your language")
    language.select_option(label="Windows-1252 (Western European)")
    phone.sees("£ucznik", "dialog[open]")
    language.select_option(label="Windows-1250 (Central European)")
    phone.sees("Łucznik", "dialog[open]")
    assert not table.store.documents.keys("narrative-list")
    phone.press("They are right")
    expect(phone.page.get_by_role("textbox", name="Unit 3")).to_have_value("Łucznik")


def test_a_suggested_die_that_both_phones_tap_is_rolled_once(site, table, phones):
    table.start(parse_record(record(A=[crunch("reach")]) | {"commands": [GAMBIT, DONE, DONE]}))
    red, blue = phones(site).sees("Next: Ash attacks Bo"), phones(site).sees("Next: Ash attacks Bo")
    held = []
    blue.page.route("**/taps", lambda route: held.append(route))
    blue.roll(3)
    red.roll(3).sees("Next: Asp attacks Bo")
    blue.sees("Next: Asp attacks Bo")
    held[0].continue_()
    blue.sees("that tap was not counted")
    assert state_of(table).units["Bo"].injury == 1


def test_a_sheet_that_is_opened_while_a_tap_is_on_its_way_holds_its_own_taps_too(site, table, phones):
    table.start(parse_record(record(A=[crunch("reach")]) | {"commands": [GAMBIT, DONE, DONE]}))
    red, held = phones(site).sees("Next: Ash attacks Bo"), []
    red.page.route("**/taps", lambda route: held.append(route), times=1)
    red.roll(3).page.locator("[data-unit]", has_text="Asp").click()
    choice = red.page.locator("dialog[open] [data-tap]").first
    assert choice.get_attribute("aria-disabled") == "true"
    held[0].continue_()
    expect(choice).to_have_attribute("aria-disabled", "false")


def test_an_attempt_that_is_being_typed_outlasts_the_next_phases_die(site, table, phones):
    table.start(parse_record(record(A=[crunch("reach")]) | {"commands": [GAMBIT, DONE, DONE]}))
    red, blue = phones(site), phones(site)
    write(blue.press("Attempt…").press("Bex"), "What", "Pray")
    red.roll(1)
    closed(blue.sees("Ash rolls 1", within="#log").press("We both agree")).sees("Bex attempts Pray", within="#detail")
    assert (state_of(table).phase, state_of(table).side) == ("battle", "A")


def test_one_phone_holds_a_box_and_words_that_the_other_began_follow_whole(site, table, phones, monkeypatch):
    guided(table, "terrain", "atmosphere")
    red, blue = phones(site), phones(site)
    mine, theirs = (phone.page.get_by_label("The terrain") for phone in (red, blue))
    monkeypatch.setattr(drafts, "HOLD_SECONDS", 60)
    blue.page.route("**/drafts?*", lambda route: route.abort())
    theirs.press_sequentially("Barley")
    with red.page.expect_response(lambda answer: "Crows" in (answer.request.post_data or "")):
        mine.fill("Crows and the light")
    blue.page.unroute("**/drafts?*")
    blue.sees("The other player is writing: “Crows and the light”").page.reload()
    theirs.press("End")
    theirs.press_sequentially(" fields")
    monkeypatch.setattr(drafts, "HOLD_SECONDS", 0)
    mine.fill("Crows and the light going")
    expect(mine).to_have_value(re.compile("Barley fields"))
    monkeypatch.setattr(drafts, "HOLD_SECONDS", 60)
    expect(theirs).to_have_value(mine.input_value())
    mine.press("Control+End")
    mine.press_sequentially(".")
    expect(blue.sees("The other player is writing here.").page.get_by_label("The terrain")).not_to_be_editable()
    blue.press("Next").sees("Atmosphere", within="h1")
    assert state_of(table).terrain == "Crows and the light going\nBarley fields."


def test_a_trait_and_an_area_that_are_being_written_outlast_next_on_the_other_phone(site, table, phones):
    guided(table, "strengths", "areas", "objectives")
    red, blue = phones(site), phones(site)
    red.press("Add a Strength").page.get_by_label("Build your own").click()
    write(red, "Name", "Stubborn")
    blue.press("Next")
    closed(red.sees("Areas", within="h1").press("Use this trait"))
    write(red.press("Add an area"), "Name", "Mill")
    blue.sees("Stubborn", within="#log").press("Next")
    closed(red.sees("Objectives", within="h1").press("Add it"))
    state = state_of(table)
    assert (state.factions["A"].traits[-1].name, state.tokens("B"), list(state.areas)[-1]) == ("Stubborn", 1, "Mill")


def save_in_turn(first, second):
    first.page.get_by_role("button", name="Save", exact=True).click()
    first.sees("Army lists", within="h1")
    second.page.get_by_role("button", name="Save", exact=True).click()
    second.sees("changed on another", within="#merged").page.get_by_role("button", name="Save", exact=True).click()
    second.sees("Army lists", within="h1")


def test_a_unit_that_one_phone_renames_takes_the_trait_that_the_other_gives_it(site, table, phones):
    table.store.documents.put(KIND, "owls", OWLS)
    red, blue = write(phones(site, "/lists/owls"), "Unit 1", "Screech"), phones(site, "/lists/owls")
    save_in_turn(red, closed(within(blue, "Unit 1", "Add a trait").press("Fleet")))
    units = table.store.documents.get(KIND, "owls")["units"]
    assert [(each["name"], len(each.get("traits", ()))) for each in units] == [("Screech", 1), ("Pip", 0), ("Old", 0)]


def test_an_area_keeps_its_place_when_renamed_and_goes_where_the_other_phone_moves_it(site, table, phones):
    table.store.documents.put(
        KIND, "mill", {"name": "Mill", "areas": [{"id": each} for each in ("Weir", "Yard", "Loft")]}
    )
    red, blue = write(phones(site, "/lists/mill"), "Area 1", "Race"), phones(site, "/lists/mill")
    within(write(blue, "What it is like", "Wet"), "Area 3", "Move up").check_usable()
    save_in_turn(blue, red)
    areas = table.store.documents.get(KIND, "mill")["areas"]
    assert [(each["id"], each.get("text")) for each in areas] == [("Race", "Wet"), ("Loft", None), ("Yard", None)]


def test_a_counter_of_ones_own_asks_before_it_replaces_the_other_phones(site, table, phones):
    table.start(parse_record(record()))
    red, blue = (more(phones(site), "own chits").press("New chit or counter") for _ in range(2))
    write(red.press("Make your own"), "Name", "pinned")
    blue.press("Pinned")
    red.sees("Pinned is a chit", within="#log").press("Keep").sees("Replace Pinned?")
    assert [counter.by for counter in state_of(table).counters] == [-1]
    red.press("Replace it").sees("Pinned is a counter", within="#log")
