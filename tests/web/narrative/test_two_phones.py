"""Nothing is lost to the other phone, a reload or a quick thumb. In Chromium."""

import pytest
from playwright.sync_api import expect

from companion.engine.record import parse_record
from companion.games.narrative.lists import read_list
from tests.companion.games.narrative.battles import FLAW, crunch, record
from tests.web.narrative.players import closed, unit, within, write
from web import narrative
from web.narrative.shelf import KIND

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
    closed(opponent.sees("Ash moves to gate", within="#log").press("Slow it"))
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
    phone.page.get_by_text("House rules").click()
    for box in ("Free tracker", "Environment phase"):
        phone.page.get_by_label(box).check()
    phone.page.reload()
    for start in (phone.page.get_by_role("button", name="Start", exact=True), phone.page.get_by_text("Soot and tin")):
        start.click()
        closed(phone.sees("Watch", within="dialog[open]").press("Keep playing it"))
        assert table.snapshot.live.id == playing
    phone.press("Soot and tin").press("Put it aside").sees("Chits of")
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


def test_an_attempt_that_is_being_typed_outlasts_the_next_phases_die(site, table, phones):
    table.start(parse_record(record(A=[crunch("reach")]) | {"commands": [GAMBIT, DONE, DONE]}))
    red, blue = phones(site), phones(site)
    write(blue.press("Attempt…").press("Bex"), "What", "Pray")
    red.roll(1)
    closed(blue.sees("Ash rolls 1", within="#log").press("We both agree")).sees("Bex attempts Pray", within="#detail")
    assert (state_of(table).phase, state_of(table).side) == ("battle", "A")
