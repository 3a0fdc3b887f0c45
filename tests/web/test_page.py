"""What every game's page does, shown with Teeny."""

import pytest
from playwright.sync_api import expect

from tests.web.records import duel, mini, place, roll, seat, teeny
from tests.web.site import Site

pytestmark = pytest.mark.browser

ROLL_OFF = teeny(place("A1", "c3"), place("B1", "c5"))
OFFLINE = "Out of touch with the table"


def revision(table):
    return table.snapshot.live.match.revision


def test_a_stranger_types_the_code_and_arrives_where_they_were_going(serve, table, phones):
    phone = phones(serve(table), "/more", code=None).check_usable()
    phone.page.get_by_label("Join code").fill("nonsense")
    phone.press("Join").sees("That is not this table's code.")
    phone.page.get_by_label("Join code").fill("test42")
    phone.press("Join").sees("More", "h1").check_usable()
    assert not phone.page.evaluate("isSecureContext")


def test_a_watcher_follows_each_match_until_the_code_is_changed(serve, table, phones):
    site = serve(table)
    watcher = phones(site, code=site.access.watch_key).sees("The table is clear")
    seat(table, ROLL_OFF)
    watcher.sees("Ann rolls").check_usable()
    expect(watcher.page.get_by_role("button", name="Undo")).to_be_hidden()
    expect(watcher.page.locator("#die button:enabled")).to_have_count(0)
    player = phones(site).roll(3)
    watcher.sees("Bo rolls")
    player.press("More").press("Invite").sees("TEST42").check_usable().press("Change the code")
    watcher.sees("Join the table")
    player.sees(site.code, "#code")


def test_a_doubled_tap_does_not_answer_the_next_die_too(serve, table, phones):
    seat(table, ROLL_OFF)
    phone = phones(serve(table), hurried=False).sees("Ann rolls")
    # Twice before the table has answered, and once more the instant that it has.
    phone.page.evaluate("""() => new Promise((done) => {
        const tap = () => document.querySelector('[data-face="3"]').click();
        const answered = new MutationObserver(() => (tap(), answered.disconnect(), done()));
        answered.observe(document.getElementById("log"), { childList: true });
        tap();
        tap();
    })""")
    phone.roll(5).sees("Ann has impetus", "#log")
    assert revision(table) == 4


def test_a_tap_on_a_page_that_is_behind_is_not_counted(serve, table, phones):
    site, match_id = serve(table), seat(table, ROLL_OFF)
    phone = phones(site).sees("Ann rolls")

    def another_phone_is_quicker(route):
        site.call("POST", f"/api/matches/{match_id}/commands", roll(2))
        route.continue_()

    phone.page.route("**/taps", another_phone_is_quicker)
    phone.roll(2).sees("that tap was not counted").sees("Bo rolls")
    assert revision(table) == 3


def test_a_phone_says_when_it_is_out_of_touch_and_catches_up_after_a_restart(serve, table, phones):
    site, match_id = serve(table), seat(table, ROLL_OFF)
    phone = phones(site).sees("Ann rolls")
    site.close()
    phone.sees(OFFLINE).roll(6).sees("The table did not answer.")
    again = Site(table, port=site.port)
    try:
        again.call("POST", f"/api/matches/{match_id}/commands", roll(2))
        phone.sees("Ann rolls 2", "#log")
        expect(phone.page.get_by_text(OFFLINE)).to_be_hidden()
    finally:
        again.close()
    assert revision(table) == 3


def test_a_phone_that_slept_gives_up_its_stream_and_catches_up_on_waking(serve, table, phones):
    site, match_id = serve(table), seat(table, ROLL_OFF)
    phone = phones(site).sees("Ann rolls")
    turn_screen = """(off) => {
        Object.defineProperty(document, "hidden", { value: off, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    phone.page.evaluate(turn_screen, True)
    site.call("POST", f"/api/matches/{match_id}/commands", roll(2))
    phone.page.wait_for_timeout(300)
    phone.sees("Ann rolls", "#detail").page.evaluate(turn_screen, False)
    phone.sees("Bo rolls", "#detail")


def test_a_phone_that_cannot_get_a_stream_still_follows(serve, table, phones):
    site, match_id = serve(table), seat(table, ROLL_OFF)
    site.app.view_functions["events.events"] = lambda: ("", 503)
    phone = phones(site).sees("Ann rolls")
    site.call("POST", f"/api/matches/{match_id}/commands", roll(2))
    phone.sees("Bo rolls")
    expect(phone.page.get_by_text(OFFLINE)).to_be_hidden()


def test_conceding_undoing_drawing_and_a_rematch(serve, table, phones):
    match_id = seat(table, duel())
    phone = phones(serve(table)).sees("Ann: Red 1")
    phone.press("Menu").check_usable().press("Concede").press("Bo concedes").sees("Ann wins", "h1")
    phone.press("Undo").sees("Ann: Red 1", "h1")
    phone.press("Menu").press("Agree a draw").press("We both agree").sees("A draw", "h1")
    phone.press("Rematch").sees("Deployment", "h1")
    assert table.snapshot.live.id != match_id


def test_the_odds_are_shown_to_those_who_want_them(serve, table, phones):
    seat(table, duel({"do": "attack", "mini": "A1", "target": "B1"}))
    phone = phones(serve(table)).sees("Needs 3+")
    expect(phone.page.locator("#die")).not_to_contain_text("2/3")
    phone.press("Menu").page.get_by_label("exact odds").check()
    phone.page.reload()
    phone.sees("Miss 1/3", "#die").sees("Hit 2/3", "#die")


def test_the_log_goes_back_to_the_start(serve, table, phones):
    seat(table, teeny(place("A1", "c3"), place("B1", "c5"), *[roll(3)] * 38))
    phones(serve(table)).press("Earlier").sees("Ann places Red 1, Attack 2 and Speed 4, on c3.", "#log")


def test_a_name_stays_text_and_a_long_one_breaks_nothing(serve, table, phones):
    record, name = duel(), "<img src=x onerror=alert(1)></title>{{7*7}}" + "W" * 55
    record["setup"]["sides"]["A"] |= {"name": name, "colour": "url(//elsewhere.test)"}
    seat(table, record)
    phone = phones(serve(table)).sees(f"{name} has impetus", "#log").check_usable()
    expect(phone.page.locator("main img")).to_have_count(0)
    assert phone.page.title().startswith(name)


def test_a_disk_that_takes_nothing_is_said_so_on_the_page(serve, table, phones):
    seat(table, duel())
    phone = phones(serve(table)).sees("Ann: Red 1")
    table.store.database.rows("PRAGMA query_only = ON")
    phone.tap("c4").sees("Not saved: the disk is read-only.", "#trouble")
    table.store.database.rows("PRAGMA query_only = OFF")
    phone.tap("c4").sees("moves to c4", "#log")
    expect(phone.page.locator("#trouble")).to_be_hidden()
    assert mini(table, "A1").at == "c4"


def test_first_use_takes_under_170_kilobytes_all_from_the_table(serve, table, phones):
    site = serve(table)
    phone = phones(site, "/join", code=None)
    network, sizes, hosts = phone.context.new_cdp_session(phone.page), [], set()
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.on("Network.eventSourceMessageReceived", lambda event: sizes.append(len(event["data"])))
    network.on("Network.requestWillBeSent", lambda event: hosts.add(event["request"]["url"].split("/")[2]))
    network.send("Network.enable")
    network.send("Network.clearBrowserCache")
    phone.page.goto(f"/j/{site.code}")
    phone.press("Teeny").sees("An even match").press("Start").sees("places first")
    print(f"First use took {sum(sizes) / 1000:.0f} kB.")
    assert 40_000 < sum(sizes) < 170_000
    assert hosts == {f"table.local:{site.port}"}


def test_the_home_screens_icons_need_no_code(serve, table, phones):
    page = phones(serve(table), code=None).page
    statuses = page.evaluate("""async () => {
        const { icons } = await (await fetch(document.querySelector("[rel=manifest]").href)).json();
        const apple = document.querySelector("[rel=apple-touch-icon]").href;
        const paths = [apple, ...icons.map(({ src }) => `/static/${src}`)];
        return Promise.all(paths.map(async (path) => (await fetch(path)).status));
    }""")
    assert statuses == [200] * 3
