"""What a tap means and costs on Teeny's page, and what the page makes of each blow."""

import pytest
from playwright.sync_api import expect

from companion.engine.values import Roll
from tests.web.records import duel, mini, place, roll, teeny
from tests.web.teeny.players import advise, lit, state

pytestmark = pytest.mark.browser

ATTACK = {"do": "attack", "mini": "A1", "target": "B1"}


def two_up(*commands):
    """Ann's Red 1 on c3 and Red 2 on a1 are both up. Only Red 1 reaches Blue 1 on c5, which reaches both."""
    opening = [place("A1", "c3"), place("B1", "c5"), place("A2", "a1"), roll(2), roll(5)]
    return teeny(*opening, *commands, a=[(2, 4), (2, 4)], b=[(4, 3)])


def prices(phone):
    found = "all => Object.fromEntries(all.map((each) => [each.dataset.price, each.textContent]))"
    return phone.page.locator("[data-price]").evaluate_all(found)


def stop_time(phone):
    """From now on, the page's timers run only when the test moves its clock."""
    phone.page.clock.install(time=0)
    phone.page.clock.pause_at(60_000)
    return phone.page.clock


def test_an_enemy_and_then_your_own_mini_is_your_attack_or_the_reason_against_it(playing, table):
    phone = playing(two_up()).tap("c5").sees("Tap the mini that attacks Blue 1.").check_usable()
    assert (lit(phone, "aimed"), lit(phone, "ready")) == (["c5"], ["c3"])
    phone.tap("a1").sees("Blue 1 is 4 squares from Red 2", "#toasts").sees("No enemy is in range.", "#detail")
    phone.tap("c5", "c3").sees("Ann rolls for Red 1 to hit.")
    assert [each.id for each in state(table).minis.values() if each.acted] == []


def test_a_mini_with_an_action_left_is_not_cut_short_by_a_tap_on_an_enemy(playing, table):
    phone = playing(duel({"do": "move", "mini": "A1", "to": "c2"}, b=[(4, 3)]))
    phone.tap("c5").sees("Blue 1 is 3 squares from Red 1", "#toasts").tap("c2").sees("Ann: Red 1", "h1")
    phone.tap("c1").sees("moves to c1", "#log").tap("c5").sees("Bo: Blue 1", "h1")
    assert lit(phone, "target") == ["c1"]


def test_who_would_pass_is_shown_before_a_later_mini_goes(playing, table):
    phone = playing(two_up()).tap("c5").sees("Red 1 and Red 2 pass", "#choices").press("Go with Blue 1")
    phone.sees("Bo: Blue 1", "h1").sees("Red 1 and Red 2 pass if it goes now.", "#detail")
    assert (state(table).side, lit(phone, "target")) == ("A", ["a1", "c3"])
    assert prices(phone) == {"a1": "PASS", "c3": "PASS"}
    phone.press("Back").sees("Ann: Red 1 or Red 2", "h1")
    phone.tap("c5").press("Go with").tap("c3").sees("Red 1 passes. Red 2 passes. Blue 1 attacks Red 1.", "#log")


def test_an_attack_that_takes_a_special_wears_a_coin(playing):
    phone = playing(duel(*({"do": "move", "mini": "A1", "to": square} for square in ("d3", "d4"))))
    assert prices(phone)["c5"] == "1"
    phone.tap("c5").sees("Needs 3+").sees("1 special", "#sides")


def test_the_board_stays_still_through_a_kill_and_each_blow_is_shown_and_goes(playing, table):
    record = duel(ATTACK)
    record["setup"]["sides"]["B"]["name"] = record["setup"]["sides"]["B"]["minis"][0]["name"] = "Wilhelmina " * 9
    phone = playing(record)
    page, flashes = phone.page, phone.page.locator(".flashes")
    board, clock = page.locator("#board").bounding_box(), stop_time(phone)

    def give(die):
        clock.run_for(1600)
        expect(flashes).to_be_empty()
        table.submit(table.snapshot.live.id, [Roll(die)])

    give(6)
    expect(flashes).to_have_text("Hit")
    give(4)
    expect(flashes).to_have_text("Saved")
    assert page.locator("#board").bounding_box() == board
    table.undo(table.snapshot.live.id)
    phone.sees("to save", "#detail")
    expect(flashes).to_be_empty()
    give(1)
    expect(flashes.locator(".blow b")).to_have_text("Slain")
    phone.sees("Ann wins!", ".banner")
    assert page.locator("#board").bounding_box() == board
    expect(flashes.locator(".banner")).to_have_css("pointer-events", "none")
    assert page.evaluate("document.getAnimations().length") == 0, "this phone asks for reduced motion"


def test_both_phones_see_the_die_that_the_table_rolled(playing, phones, serve, table):
    ann, bo = playing(duel(ATTACK)), phones(serve(table)).sees("Needs 3+")
    ann.press("Roll for me")
    bo.sees("The table throws the die. Ann rolls", "#log")
    value = table.snapshot.live.match.now.entry.command.value
    for phone in (ann, bo):
        phone.sees(f"{'Hit' if value > 2 else 'Miss'} The table rolled {value}.", "#toasts")


def test_with_no_camera_the_opponent_moves_by_itself_but_not_again_after_an_undo(playing, table):
    phone = playing(duel({"do": "end", "mini": "A1"}, solo={"side": "B"})).sees("thinking")
    advise(table, {"do": "move", "mini": "B1", "to": "d4"}, {"do": "attack", "mini": "B1", "target": "A1"})
    phone.sees("Bo rolls for Blue 1 to hit.")
    clock = stop_time(phone)
    table.undo(table.snapshot.live.id)
    phone.sees("Do it", "#choices")
    clock.run_for(5000)
    phone.press("Do it").sees("Bo rolls for Blue 1 to hit.")
    assert table.snapshot.live.match.revision == 11


def test_the_opponent_waits_for_a_dash_that_the_player_has_begun(playing, table):
    phone = playing(duel(ATTACK, roll(1), solo={"side": "B"}))
    clock = stop_time(phone)
    advise(table, {"do": "move", "mini": "B1", "to": "d4"}, {"do": "end", "mini": "B1"})
    phone.sees("Blue 1 goes to d4", "#detail")
    clock.run_for(3000)
    phone.press("Dash with Red 1")
    clock.run_for(3000)
    phone.tap("c2").sees("Red 1 Dashes to c2", "#log")
    assert mini(table, "B1").at == "c5"
