import pytest
from playwright.sync_api import expect

from tests.hardware.wires import eventually
from tests.web.site import app_for, client_for
from web import doctor as page
from web.access import Access


@pytest.mark.browser
@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
def test_a_phone_is_told_what_is_wrong_and_sees_it_mended(bench, table, serve, phones, dark):
    bench.answers = {"vcgencmd": "throttled=0x50005", "timedatectl": "no"}
    with bench.doctor() as doctor:
        phone = phones(serve(table, page.blueprint(doctor)), "/more", dark=dark).press("Doctor")
        phone.sees("To mend: Power.").sees("official supply", "[data-part=Power]").sees("as this phone does")
        phone.check_usable()
        bench.answers["vcgencmd"] = "throttled=0x0"
        phone.press("Check again").sees("Nothing is wrong.")


@pytest.mark.browser
def test_each_button_lights_as_it_is_pressed_and_then_goes_back_to_the_match(bench, table, serve, phones):
    with bench.doctor() as doctor:
        bench.press("1")  # before the test began, so it proves nothing
        phone = phones(serve(table, page.blueprint(doctor)), "/doctor").press("Sound the buzzer").sees("four notes")
        eventually(lambda: [state.state for state in bench.pins.pin(12).states].count(0.5) >= 4)
        assert not bench.rig.buttons_borrowed

        phone.press("Test the buttons").sees("pin 36", "dialog")
        bench.press("OK")
        expect(phone.page.locator("[data-heard] b")).to_have_text(["OK ✓"])
        phone.check_usable()
        for button in bench.settings.buttons.pins:
            bench.press(button)
        phone.sees("Every button was heard.")
        eventually(lambda: not bench.rig.buttons_borrowed)


@pytest.mark.browser
def test_a_phone_that_is_put_down_names_the_silent_buttons_and_lets_them_go(bench, table, serve, phones):
    bench.set("buttons", layout="six")
    with bench.doctor() as doctor:
        phone = phones(serve(table, page.blueprint(doctor)), "/doctor")
        phone.page.clock.install()
        phone.press("Test the buttons").sees("pin 22", "dialog")
        for button in "12356":
            bench.press(button)
        expect(phone.page.locator("[data-heard]")).to_have_count(5)
        phone.page.clock.fast_forward(31_000)
        phone.sees("Not heard: 4 (pin 16).")


@pytest.mark.browser
def test_what_was_skipped_has_no_row_and_its_reason_is_folded_away(bench, table, serve, phones):
    bench.set("buzzer", kind="none")
    with bench.doctor() as doctor:
        phone = phones(serve(table, page.blueprint(doctor)), "/doctor").sees("Disk", "#findings")
        assert "Buzzer" not in phone.page.inner_text("main")
        phone.press("What was not checked").sees("Buzzer: The settings", "#skipped").check_usable()


def test_a_watcher_can_neither_look_nor_take_the_buttons(bench, table):
    access = Access(table.store.documents)
    with bench.doctor() as doctor:
        client = app_for(table, page.blueprint(doctor), access=access).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {access.watch_key}"
        answers = [client.get("/doctor"), client.get("/doctor/findings"), client.post("/doctor/buttons")]
        assert [answer.status_code for answer in answers] == [403] * 3
        assert not bench.rig.buttons_borrowed


def test_what_is_not_there_cannot_be_tested(bench, table):
    bench.set("buttons", layout="none")
    bench.set("buzzer", kind="none")
    with bench.doctor() as doctor:
        client = client_for(table, page.blueprint(doctor))
        assert [client.post(f"/doctor/{part}").status_code for part in ("buttons", "buzzer")] == [404, 404]
        assert [client.get(f"/doctor/findings?now={now}").status_code for now in ("nan", "inf", "x")] == [200] * 3


def test_the_oleds_chip_is_switched_from_a_phone(bench, table):
    with bench.doctor() as doctor:
        client = client_for(table, page.blueprint(doctor))
        assert b"driven as an SSD1306" in client.get("/doctor/findings").data
        assert [client.post("/doctor/chip/sh1106").status_code for _ in range(2)] == [200, 200]
        assert b"driven as an SH1106" in client.get("/doctor/findings").data


def test_the_board_can_be_had_from_a_phone(table):
    client = client_for(table, page.blueprint(doctor=None))
    assert client.get("/doctor/board.pdf?a=green&b=white").data.startswith(b"%PDF")
    assert "too alike" in client.get("/doctor/board.pdf?a=blue").json["error"]
