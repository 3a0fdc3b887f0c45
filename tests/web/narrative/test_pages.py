"""The narrative skirmish on phones, in Chromium at 360×640."""

import msgspec
import pytest
from playwright.sync_api import expect

from companion.engine.record import opening_record, parse_record
from companion.games.narrative.lists import read_list, ready
from companion.games.narrative.lists.battles import Entrant, battle
from companion.games.narrative.lists.shelf import KIND
from tests.companion.games.narrative.battles import BOON, ability, crunch, record, trait
from tests.companion.store import stored
from tests.web.narrative.players import agree, aim, closed, more, order, unit, within, write
from web import narrative

pytestmark = pytest.mark.browser


@pytest.fixture
def site(serve, table):
    return serve(table, narrative.blueprint(table))


def test_two_phones_go_through_set_up_and_a_battle_and_always_agree(site, table, phones):
    red, blue = phones(site, "/new/narrative"), phones(site, dark=True)

    def after(phone, told):
        """Both phones have heard of what one of them just did, and show the same."""
        closed(phone)
        for each in (red, blue):
            each.sees(told, within="#log li:first-child")
        return agree(table, red, blue)

    def onward(phone, told):
        return after(phone.press("Next"), told)

    red.check_usable().page.get_by_role("button", name="Start", exact=True).click()
    blue.page.get_by_role("button", name="2", exact=True).click()
    after(blue, "Blue 2 joins")
    onward(red, "Faction Strengths")

    within(red, "Red", "Add a Strength").page.get_by_label("Build your own").click()
    write(red, "Name", "Drilled").page.get_by_label("It changes").select_option("attack")
    red.page.get_by_label("Melee", exact=True).click()
    red.sees("+1 to its melee attacks", within="dialog[open]").check_usable().press("Use this trait")
    after(red, "Drilled")
    blue.sees("Red owes Blue 1 choice").check_usable().press("Blue takes a token")
    after(blue, "Blue gains 1 token")
    onward(blue, "Unit advantages")

    after(within(red, "Red 1", "+ Advantage").press("Oathbound"), "Oathbound")
    within(blue, "Red 2", "+ Disadvantage").press("Clumsy").sees("may not override it").press("Close")
    after(blue.press("Show-off"), "Show-off")
    after(within(blue, "Blue 2", "+ Advantage").press("Call back"), "Call back")
    after(red.press("Red takes a token"), "Red gains 1 token")
    after(within(blue, "Blue 1", "+ Advantage").press("Fleet"), "Fleet")
    after(red.press("Red takes a token"), "Red gains 1 token")
    onward(red, "Terrain")
    onward(write(red, "The terrain", "A mill <b>by</b> a weir"), "A mill <b>by</b> a weir")
    onward(write(blue, "The atmosphere", "Thunder"), "Thunder")
    after(write(red.press("Add an area"), "Name", "Mill").press("Add it"), "Mill")
    after(write(blue.press("Add an area"), "Name", "Weir").press("Add it"), "Weir")
    after(within(blue, "Weir", "Add Turf Crunch").press("Bad footing"), "Bad footing")
    onward(red, "Objectives")
    onward(write(red, "Objective of Red", "Hold the mill"), "Hold the mill")
    onward(write(blue, "The catch for Red", "without burning it"), "without burning it")
    after(red.press("Deploy the rest").press("Mill"), "Red 2 starts in Mill")
    onward(red, "Blue deploys")
    after(blue.press("Deploy the rest").press("Weir"), "Blue 2 starts in Weir")
    after(aim(blue, "B1", "oblige", "Mill"), "asked to start in Mill")
    after(aim(blue, "B2", "deploy", "Mill"), "Blue 2 starts in Mill")
    after(blue.press("Begin the battle"), "Turn 1 begins")

    after(red.check_usable().press("Red goes first"), "Red goes first")
    after(order(red, "A1", "Engage Blue 1"), "on Blue 1")
    after(order(red, "A2", "Engage Blue 2"), "on Blue 2")
    after(red.press("Done"), "Movement phase: Blue")
    after(order(blue, "B2", "Move to Weir"), "heads for Weir")
    state = after(write(red.press("Slow…"), "Why", "The sluice is open").press("Slow it"), "The sluice is open")
    assert (state.units["B2"].slowed, state.tokens("A"), state.tokens("B")) == (True, 2, 4)
    after(blue.press("Done"), "Special phase: Red")
    red.sees("Turn 1: battle", within="h1")

    after(order(red, "A2", "Attack Blue 2"), "in melee")
    blue.sees("+1 Drilled", within="#detail").sees("Maim", within="#die").check_usable()
    assert after(red.roll(5), "which makes 6: Kill. Blue 2 dies.").units["B2"].dead
    blue.sees("It always looks to see who is watching.", within="#choices").press("Flaw: Show-off")
    assert not after(blue, "undone by its Flaw").units["B2"].dead
    after(order(red, "A1", "Attack Blue 1"), "in melee")
    assert after(red.press("Boon: Oathbound"), "Blue 1 dies").units["B1"].dead
    expect(blue.page.get_by_role("button", name="Flaw:")).to_have_count(0)
    after(write(blue.press("Tell it"), "What happens", "He falls into the race.").press("Add to the story"), "He falls")

    after(blue.press("Done"), "Turn 2 begins")
    after(red.roll(1), "Red rolls 1")
    assert after(blue.roll(6), "Blue 2 moves to Weir").side == "B"
    after(order(blue, "B2", "Move to Mill"), "heads for Mill")
    after(blue.press("Done"), "Movement phase: Red")
    after(red.press("Done"), "Special phase: Blue")
    after(aim(blue, "B2", "special", "B1"), "attempts Call back on Blue 1")
    after(blue.roll(5), "Blue 1 lives again")
    revived = after(blue.press("Forfeit Fleet"), "loses the Strength Fleet").units["B1"]
    assert (revived.dead, revived.traits) == (False, ())

    red.press("Blue: 3 tokens").sees("Flaw against Red 2", within=".ledger").sees("Blue 2 was slowed").check_usable()
    red.press("Close").press("Menu").press("End the battle").sees("Hold the mill", within="dialog[open]").press(
        "Red wins"
    )
    assert after(red, "Red wins").winner == "A"
    more(blue, "Save as lists").press("Blue as it began").sees("Saved.")
    [kept] = stored(table.store, KIND)
    assert [[each["name"] for each in unit["traits"]] for unit in kept["units"]] == [["Fleet"], ["Call back"]]


def test_a_first_battle_starts_without_any_typing(site, table, phones):
    phones(site).press("The narrative skirmish").press("Abbey bell").press("Begin").sees("Turn 1: gambit")
    assert table.snapshot.live.match.state.name("B") == "Drowned Crew"


def test_a_plain_attack_is_three_taps_and_a_unit_is_offered_only_what_it_may_do(site, table, phones):
    plain = record(Ash=[crunch("reach")]) | {
        "commands": [{"do": "gambit", "side": "A", "take": "token"}] + [{"do": "done"}] * 4
    }
    table.start(parse_record(plain))
    phone = phones(site)
    unit(phone, "Asp").click()
    phone.sees("It can do nothing just now.").press("Close")
    order(phone, "Ash", "Attack Bo").roll(3).sees("Ash rolls 3: Injure.", within="#news")
    expect(unit(phone, "Bo")).to_contain_text("Injury 1/4")


def test_the_choices_that_need_words(site, table, phones):
    hazard = trait("special-weakness", "shove", name="Gale", resist=True)
    table.start(
        parse_record(
            record(tokens=(1, 0), switches={"environment": True}, Ash=[hazard, trait("weakness", name="Giddy")])
        )
    )
    phone = phones(site).press("Other price…").press("a Tragic Flaw on a unit of Watch")
    phone.page.get_by_label("Unit").select_option(label="Asp")
    closed(write(phone, "Name", "Rash").press("Give it")).sees("Asp gains the Tragic Flaw Rash")
    phone.press("then Cult").press("then special").press("−1 for Giddy").sees("−1 Giddy", "#detail")
    phone.check_usable().roll(3).press("To crypt").sees("Ash moves to crypt")
    write(phone.sees("Turn 1: environment", "h1").press("Attempt…").press("Asp"), "What", "Jeer").page.get_by_label(
        "On whom"
    ).select_option(label="Bo")
    phone.page.get_by_label("It changes").select_option("lend")
    phone.page.get_by_label("−1", exact=True).click()
    closed(phone.check_usable().press("We both agree")).roll(6).sees("Bo has Jeer: −1 to its attacks")
    phone.press("Turf…").press("gate").press("Fumes").sees("gate gains the Special Weakness Fumes")
    more(closed(phone), "Paint areas").press("Bands").tap("a6").check_usable().press("Keep").sees("painted")
    areas = table.snapshot.live.match.state.areas
    assert ([len(area.squares) for area in areas.values()], "a6" in areas["yard"].squares) == ([13, 12, 11], True)


def test_the_free_tracker_changes_a_chit_or_a_token_with_one_tap(site, table, phones):
    table.start(parse_record(record(Ash=[BOON, ability()])))
    phone = more(phones(site), "Free tracker").sees("Chits of Ash")
    unit(phone, "Bo").click()
    for chit, shown in (("Injury", "Injury 1/4"), ("+1", "+1"), ("Maimed", "Maimed")):
        phone.press(f"Add {chit}").sees(shown, within='[data-unit="Bo"]')
    phone.press("Remove Injury").sees("is healed").press("Give a token to Cult").sees("Cult gains 1 token")
    phone.check_usable().press("More for Bo").press("Put it in").press("gate").sees("Cult · gate").press("Close")
    phone.press("Undo")
    expect(phone.page.locator('[aria-label="yard"] [data-unit="Bo"]')).to_be_visible()
    state = table.snapshot.live.match.state
    assert (state.units["Bo"].injury, state.units["Bo"].maimed, state.tokens("B")) == (0, True, 1)


@pytest.mark.parametrize("dark", [False, True])
def test_twelve_a_side_with_every_chit_and_long_names_stays_usable(site, table, phones, dark):
    def tripled(army):
        units = (*(army.units * 3)[:11], msgspec.structs.replace(army.units[0], name="W" * 100))
        return Entrant(msgspec.structs.replace(army, units=units, name=army.name * 5))

    start = opening_record(
        "narrative", battle({"A": tripled(ready.MAGPIES), "B": tripled(ready.DROWNED)}, ready.FOUNDRY)
    )
    changes = [{"unit": f"B{n}", "to": "Market"} for n in (1, 2, 12)] + [{"unit": "B3", "chit": "dead", "by": 1}]
    changes += [{"unit": a, "target": b, "linked": True} for a, b in (("A1", "B1"), ("A2", "B1"), ("A12", "B12"))]
    changes += [{"unit": "A1", "chit": chit, "by": 2} for chit in ("injury", "defense", "plus-one", "slowed", "maimed")]
    commands = [{"do": "gambit", "side": "A", "take": "token"}, *({"do": "correct", **each} for each in changes)]
    table.start(msgspec.structs.replace(start, commands=commands))
    phone = phones(site, dark=dark)
    expect(phone.page.locator("[data-unit]")).to_have_count(24)
    expect(phone.page.locator(".ties line")).to_have_count(3)
    assert len({path.get_attribute("d") for path in phone.page.locator("#map .icon path").all()}) == 6
    unit(phone.check_usable(), "A12").click()
    phone.press("More for")
    phone.page.get_by_text("Correct it, if you both agree").click()
    phone.check_usable()


def test_a_list_is_imported_edited_copied_and_shared(site, phones):
    phone = phones(site, "/lists").check_usable()

    def bring(text):
        phone.page.locator("#file").set_input_files(
            {"name": "Owls.csv", "mimeType": "text/csv", "buffer": text.encode()}
        )

    bring("unit;trait\nHoot;Fleat\n")
    phone.sees("Row 2, column B (trait)", within="#report")
    bring("unit;trait\nHoot;Fleet\n")
    phone.sees("Its opponent starts with 1 token").check_usable().press("Edit Fleet").page.get_by_label("+2").click()
    closed(phone.sees("2 more moves", within="dialog[open]").press("Use this trait"))
    write(within(phone, "Unit 1", "Copy"), "Unit 2", "Screech").press("Save a copy").sees("Owls (copy)", within="h1")
    with phone.page.expect_download() as shared:
        phone.press("Share as CSV")
    army = read_list(shared.value.path().read_bytes(), "").contents
    assert [(each.name, each.traits[0].effect.by) for each in army.units] == [("Hoot", 2), ("Screech", 2)]
    phone.press("Delete").press("Delete it").sees("Army lists", within="h1").press("New battlefield")
    write(phone, "Name", "Barn").press("Add an area").press("Paint the areas").press("Quarters").press("Keep")
    closed(phone).press("Save").sees("Barn", within="h1").check_usable()
