"""Teeny, played on the phone."""

import pytest
from playwright.sync_api import expect

from companion.engine.signals import Press, View
from tests.companion.games.teeny.flow.players import rows_of
from tests.hardware.wires import eventually
from tests.web.records import duel, mini, place, roll, seat, teeny
from tests.web.teeny.players import advise, camera_sees, lit, state

pytestmark = pytest.mark.browser


def test_a_whole_match_on_the_phone_alone(serve, table, phones):
    phone = phones(serve(table)).press("Teeny")
    phone.page.get_by_label("Warbands").select_option("Quick three")
    phone.page.get_by_label("First side").get_by_role("textbox").fill("Ann")
    phone.check_usable().press("Start").sees("Ann is unluckiest").check_usable()
    phone.tap("c3", "c5", "d2", "d4", "a1", "f6").roll(2, 5).sees("Ann: Kit", "h1")

    phone.tap("c3", "c4", "c5").sees("Needs 2+").check_usable().roll(2).sees("Blue rolls to save").roll(5)
    phone.sees("slain", "#warbands").sees("Ann: Lark", "h1")
    phone.tap("d2", "d4").roll(2).sees("Blue: Odo", "h1")
    phone.press("Knockdown").tap("c4").roll(4).sees("down", "#warbands").check_usable()
    phone.tap("a1").press("Focus").tap("d4").sees("+1 for Focus").roll(3, 1)
    phone.press("Pass").sees("Turn 2 roll-off", "h1").roll(3, 4)
    phone.press("Pass").sees("Ann: Lark", "h1")
    phone.tap("d2", "e3", "e3").press("Dash").tap("e4").sees("Dashes to e4", "#log").tap("f6").roll(6, 3)
    phone.sees("Ann wins", "h1").check_usable()
    assert state(table).winner == "A"


def test_warbands_colours_house_rules_and_an_opponent_are_chosen_and_remembered(serve, table, phones):
    phone = phones(serve(table), "/new/teeny", dark=True)
    page, second = phone.page, phone.page.get_by_role("region", name="Second side")
    page.get_by_label("Warbands").select_option("Quick three")
    second.get_by_label("Bases").select_option("yellow")
    second.get_by_label("One mini fewer").click()
    second.get_by_label("Mini 2's Attack").select_option("5")
    phone.sees("Red is favoured", "#balance")
    page.get_by_label("Hard").check()
    page.get_by_text("House rules").click()
    page.get_by_label("A six always saves").check()
    phone.check_usable().press("Start").sees("Deployment", "h1")

    setup = state(table).setup
    assert [(recruit.attack, recruit.speed) for recruit in setup.sides.B.minis] == [(1, 5), (5, 4)]
    assert (setup.name("B"), setup.solo.strength, setup.switches.six_saves) == ("Yellow", "hard", True)
    first = table.snapshot.live.id
    phone.tap("c3").sees("on c3", "#log").press("New").press("Teeny").sees("Red is favoured")
    phone.press("Start").press("Put it aside").sees("Deployment", "h1")
    assert (table.snapshot.live.id != first, state(table).setup) == (True, setup)


def test_stats_are_given_as_each_mini_is_placed(serve, table, phones):
    phone = phones(serve(table), "/new/teeny")
    phone.page.get_by_label("Warbands").select_option("later")
    phone.press("Start").press("Swap").sees("Blue is unluckiest")
    phone.page.get_by_role("group", name="Attack").get_by_label("5").check()
    phone.page.get_by_role("group", name="Speed").get_by_label("2").check()
    phone.check_usable().tap("e6").sees("Blue places Blue 1, Attack 5 and Speed 2, on e6.", "#log")


def test_any_mini_may_be_placed_next(playing):
    playing(teeny(a=[(2, 4), (3, 5)])).press("Attack 3 Speed 5").tap("a1").sees(
        "Ann places Red 2, Attack 3 and Speed 5, on a1.", "#log"
    )


def test_only_free_squares_are_lit_and_a_dearer_one_asks_first(playing, table):
    phone = playing(duel())
    assert (len(lit(phone, "move")), lit(phone, "dash"), lit(phone, "target")) == (23, [], ["c5"])
    phone.tap("f6").sees("That far takes 1 special.").press("Dash there").sees("Dashes to f6", "#log")
    assert state(table).specials["A"] == 1


def test_a_striker_may_dash_though_the_next_mini_could_attack_it(playing, table):
    phone = playing(duel({"do": "attack", "mini": "A1", "target": "B1"}, roll(1))).sees("Bo: Blue 1", "h1")
    assert lit(phone, "target") == ["c3"]
    phone.press("Dash with Red 1").tap("c1").sees("Dashes to c1", "#log")


def test_a_hit_with_no_target_yet_asks_for_one(playing):
    opening = [place("A1", "c3"), place("B1", "c5"), place("B2", "d4"), roll(2), roll(5)]
    phone = playing(teeny(*opening, {"do": "attack", "mini": "A1"}, roll(6), b=[(2, 3), (2, 2)]))
    assert lit(phone, "target") == ["c5", "d4"]
    phone.tap("d4").sees("Bo rolls to save Blue 2")


def test_what_the_rules_refuse_is_explained_and_may_be_allowed(playing):
    phone = playing(duel(a=[(1, 4)])).tap("c5").sees("Blue 1 is 2 squares from Red 1")
    phone.press("Allow it").sees("Both players allow it", "#log").sees("Needs 2+")


def test_allow_it_is_not_offered_while_the_page_would_still_ignore_it(playing):
    phone, held = playing(duel(a=[(1, 4)])).sees("Ann", "h1"), []
    phone.page.route("**/api/table?*", lambda route: held.append(route), times=1)
    phone.tap("c5")
    eventually(lambda: phone.page.evaluate("true") and held)  # Playwright hears of a request only while it is asked
    assert phone.page.get_by_role("button", name="Allow it").count() == 0
    held[0].continue_()
    phone.press("Allow it").sees("Both players allow it", "#log")


def test_every_kind_of_correction(playing, table):
    phone = playing(duel())
    page = phone.page
    phone.press("Menu").press("Correct a mini").press("on c5").check_usable()
    page.get_by_role("combobox", name="Square").select_option("c3")
    page.get_by_role("radio", name="Down").check()
    page.get_by_role("group", name="Speed").get_by_label("2").check()
    phone.press("We both agree").sees("is down", "#log")
    blue = mini(table, "B1")
    assert (mini(table, "A1").at, blue.at, blue.stats, blue.down) == ("c5", "c3", "A2 S2", True)

    phone.press("Correct Bo's").page.get_by_role("radio", name="Slain").check()
    phone.press("We both agree").sees("Ann wins", "h1")
    phone.press("Correct Bo's").page.get_by_role("radio", name="Standing").check()
    phone.press("We both agree").sees("say which square it goes on", "dialog[open]")
    page.get_by_role("combobox", name="Square").select_option("f6")
    phone.press("We both agree").sees("The match goes on.", "#log")

    phone.press("Menu").press("Correct specials").press("One more for Ann").press("We both agree")
    expect(page.get_by_role("link", name="3 specials")).to_be_visible()
    phone.press("Correct Ann's").page.get_by_label("It has acted").check()
    phone.press("We both agree").sees("Bo: Blue 1", "h1")


def test_the_keyboard_alone_can_play_and_each_change_is_spoken(playing):
    phone = playing(duel())
    page = phone.page
    page.get_by_role("link", name="5 specials").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    label = "c5, Bo's Attack 2 Speed 3, Blue 1, Attack Blue 1, needs 3+; saves on 4+"
    expect(page.locator(":focus")).to_have_accessible_name(label)
    page.keyboard.press("Enter")
    phone.sees("Red 1 attacks Blue 1. Speed 4: Ann. Ann rolls for Red 1 to hit. Needs 3+", "#spoken")
    expect(page.locator(":focus")).to_have_attribute("data-square", "c5")
    expect(page.locator('[data-face="6"]')).to_be_enabled()
    page.keyboard.press("6")
    phone.sees("Bo rolls to save")


def test_the_sides_differ_in_shape(playing):
    page = playing(duel()).page
    assert [page.locator(f'#board [data-mini="{name}"] .base').evaluate("e => e.tagName") for name in ("A1", "B1")] == [
        "circle",
        "rect",
    ]


@pytest.mark.parametrize(("size", "dark"), [((360, 560), True), ((768, 1024), False), ((1024, 768), True)])
def test_the_board_and_the_die_are_both_in_sight_on_any_screen(playing, size, dark):
    phone = playing(duel({"do": "attack", "mini": "A1", "target": "B1"}), size=size, dark=dark).check_usable()
    expect(phone.page.locator("#die")).to_be_in_viewport(ratio=1)
    phone.page.locator('[data-square="a1"]').click(trial=True)
    assert phone.page.evaluate("scrollY") == 0


def test_the_cameras_provisional_move_is_shown_and_a_tap_builds_on_it(playing, table):
    phone = playing(duel())
    camera_sees(table, c3="A", c5="B")
    camera_sees(table, d4="A", c5="B")
    expect(phone.page.locator('[data-square="d4"]')).to_have_attribute("data-lit", "selected")
    assert (lit(phone, "ghost"), lit(phone, "selected"), mini(table, "A1").at) == (["c3"], ["d4"], "c3")
    phone.tap("d4", "c5").sees("Red 1 moves to d4. Red 1 attacks Blue 1.", "#log")


def test_a_die_pressed_at_the_table_shows_on_the_phone(playing, table):
    phone = playing(duel())
    camera_sees(table, c3="A", c5="B")
    table.on_signal(Press(table.clock(), "6"))
    phone.sees("Ann rolls 6: a hit.", "#log")


def test_the_tables_question_is_answered_from_the_phone(playing, table):
    phone = playing(teeny())
    table.on_signal(View(table.snapshot.live.zero, rows_of({"c3": "A"})))
    phone.sees("Clear the board", "#question").check_usable().press("OK")
    expect(phone.page.locator("#question")).to_be_hidden()
    assert mini(table, "A1").at == "c3"


def test_catching_up_takes_the_board_as_it_stands(playing, table):
    phone = playing(duel())
    camera_sees(table, c3="A", c5="B")
    camera_sees(table, a1="A", f6="B")
    phone.page.locator("#open-menu").click()
    phone.press("Catch up").sees("Whose go is it?").check_usable()
    phone.press("Blue 1").sees("f6", "#log").sees("Bo", "h1")
    assert (mini(table, "A1").at, mini(table, "B1").at, state(table).side) == ("a1", "f6", "B")


def test_the_opponents_plan_is_drawn_and_carried_out_with_a_tap(playing, table):
    phone = playing(duel({"do": "end", "mini": "A1"}, solo={"side": "B"})).sees("The opponent is thinking.")
    camera_sees(table, c3="A", c5="B")
    plan = [{"do": "move", "mini": "B1", "to": "d4"}, {"do": "attack", "mini": "B1", "target": "A1"}]
    advise(table, *plan)
    phone.sees("Blue 1 goes to d4 and attacks Red 1.", "#detail")
    assert (lit(phone, "ghost"), lit(phone, "target")) == (["d4"], ["c3"])
    phone.press("Do it").sees("Bo rolls for Blue 1 to hit.")
    phone.press("Undo").sees("Blue 1 goes to d4", "#detail").tap("d4").sees("Bo rolls for Blue 1 to hit.")


@pytest.mark.parametrize("by_button", [False, True])
def test_a_striker_may_dash_though_the_opponent_plans_to_attack_it(playing, table, by_button):
    phone = playing(duel({"do": "attack", "mini": "A1", "target": "B1"}, roll(1), solo={"side": "B"}))
    camera_sees(table, c3="A", c5="B")
    advise(table, {"do": "move", "mini": "B1", "to": "d4"}, {"do": "attack", "mini": "B1", "target": "A1"})
    phone.sees("attacks Red 1. Red 1 may still Dash.", "#detail")
    (phone.press("Dash with Red 1") if by_button else phone.tap("c3")).tap("d4").sees("Red 1 Dashes to d4", "#log")
    assert mini(table, "B1").at == "c5"


def test_the_dashes_of_the_mini_before_are_not_charged_to_the_next(playing, table):
    phone = playing(duel())
    camera_sees(table, c3="A", c5="B")
    camera_sees(table, f3="A", c5="B")
    phone.sees("Red 1 has moved").tap("c5").sees("Bo: Blue 1", "h1").sees("Tap a dot to move")
    assert ("c6" in lit(phone, "move"), lit(phone, "dash")) == (True, [])


def test_the_opponent_may_place_first(playing, table):
    phone = playing(teeny(solo={"side": "B"})).sees("Ann is unluckiest")
    advise(table, place("B1", "e5"))
    phone.press("Swap").sees("Bo is unluckiest, and places first: Blue 1 goes on e5.").check_usable()
    phone.press("Do it").sees("Bo places Blue 1, Attack 2 and Speed 3, on e5.", "#log")


def test_the_turn_is_named_once_whatever_the_players_are_called(playing):
    record = teeny(place("A1", "c3"), place("B1", "c5"))
    record["setup"]["sides"]["A"]["name"] = "Ann Turner"
    phone = playing(record).sees("Turn 1 roll-off", "h1")
    assert phone.page.inner_text("#turn") == ""
    phone.roll(2, 5).sees("Ann Turner: Red 1", "h1").sees("Turn 1", "#turn")


def track(phone):
    return phone.page.locator("#track [role=img]").evaluate_all("all => all.map((each) => each.ariaLabel)")


def test_the_track_shows_who_has_gone_who_is_up_and_who_is_to_come(playing):
    opening = [place("A1", "c3"), place("B1", "c5"), place("A2", "a1"), roll(2), roll(5)]
    phone = playing(teeny(*opening, a=[(2, 4), (2, 2)]))
    assert track(phone) == ["Red 1 is up", "Blue 1 is to come", "Red 2 is to come"]
    phone.tap("c5").roll(1).sees("Bo: Blue 1", "h1").sees("3", "#track [aria-current]")
    assert track(phone) == ["Red 1 has gone", "Blue 1 is up", "Red 2 is to come"]


def test_a_word_explains_itself_and_leads_to_the_rules(playing):
    phone = playing(duel(switches={"six_saves": True})).press("impetus").sees("rolled lower", "dialog[open]")
    phone.press("All the rules").sees("A 6 always saves.", "#rules").check_usable()


def test_a_scenario_is_shown_and_its_special_is_played(playing, table):
    shove = {"name": "<i>Dash</i>", "target": "enemy", "range": 2, "needs": 3, "effect": "push"}
    scenario = {"blocked": ["d4"], "cover": ["c5"], "objectives": ["c3"], "turns": 1, "specials": [shove]}
    phone = playing(duel(scenario=scenario)).sees("Turn 1/1", "#turn").check_usable()
    expect(phone.page.locator('[data-square="d4"]')).to_have_accessible_name("d4, blocked")
    phone.page.get_by_role("button", name=shove["name"]).click()
    phone.page.locator("#detail .term").click()
    phone.sees("<i>Dash</i>: on a 3+, push", "dialog[open]").press("Close")
    phone.tap("c5").sees("Needs 3+").roll(3).sees("pushed to c6", "#log").press("Pass")
    phone.sees("Ann wins", "#victory").sees("By 1 point to 0").check_usable()
    expect(phone.page.locator("#points").get_by_role("img").first).to_have_accessible_name("Ann 1")
    phone.press("Menu").press("Correct points").press("One more for Bo").press("We both agree").sees("Bo has 1 point")


@pytest.mark.parametrize("solo", [None, {"side": "B"}])
def test_the_last_turn_is_ended_after_its_last_strike(playing, table, solo):
    strike = {"do": "attack", "mini": "B1", "target": "A1"}
    scenario = {"objectives": ["c5"], "turns": 1}
    phone = playing(duel({"do": "end", "mini": "A1"}, strike, roll(1), scenario=scenario, solo=solo))
    if solo:
        camera_sees(table, c3="A", c5="B")
        advise(table, {"do": "end", "mini": "B1"})
    phone.sees("Bo: Blue 1", "h1").press("Do it" if solo else "End activation").sees("Bo wins", "#victory")
    assert state(table).winner == "B"


@pytest.mark.parametrize("name", ["<b>Grik</b>", "🐉" * 100, "W" * 100])
def test_any_name_stays_text_and_keeps_to_its_square(playing, name):
    record = duel()
    record["setup"]["sides"]["A"]["minis"][0]["name"] = name
    page = playing(record).sees(name[:11], "h1").page
    tag, square = page.locator('#board [data-mini="A1"] .name text'), page.locator('[data-square="c3"]')
    assert tag.text_content()[0] == name[0]
    assert tag.bounding_box()["width"] <= square.bounding_box()["width"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_an_open_correction_outlasts_the_other_phones_die(serve, phones, table):
    seat(table, duel({"do": "attack", "mini": "A1", "target": "B1"}))
    site = serve(table)
    ann, bo = phones(site), phones(site)
    ann.press("Correct Ann's").page.get_by_role("group", name="Attack").get_by_label("5").check()
    bo.roll(6)
    ann.sees("rolls 6", "#log").press("We both agree")
    bo.sees("Attack 5", "#warbands")

    ann.press("Correct Bo's").page.get_by_role("radio", name="Down").check()
    bo.roll(1)
    ann.sees("Ann wins", "#log").press("We both agree").sees("That has changed since")
    expect(ann.page.get_by_role("radio", name="Slain")).to_be_checked()
    assert not mini(table, "B1").down
