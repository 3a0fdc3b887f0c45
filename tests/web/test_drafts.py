"""A reload keeps whatever is half filled in."""

import pytest
from playwright.sync_api import expect

from tests.web.records import duel, mini, seat

pytestmark = pytest.mark.browser


def test_a_reload_keeps_a_half_filled_set_up(serve, table, phones):
    phone = phones(serve(table), "/new/teeny")
    page, second = phone.page, phone.page.get_by_role("region", name="Second side")
    second.get_by_label("Bases").select_option("yellow")
    second.get_by_label("Mini 2's Attack").select_option("5")
    page.get_by_label("Hard").check()
    second.get_by_role("textbox").fill("Christo")
    for _ in range(2):
        page.reload()
        expect(second.get_by_role("textbox")).to_have_value("Christo")
    expect(second.get_by_label("Bases")).to_have_value("yellow")
    expect(second.get_by_label("Mini 2's Attack")).to_have_value("5")
    expect(page.get_by_label("Hard")).to_be_checked()


def test_a_form_keeps_only_its_edits_and_only_until_it_is_saved(serve, table, phones):
    page = phones(serve(table), "/more").page

    def reload_with(note):
        page.reload()
        page.evaluate(
            """async (note) => {
                const { keepForm } = await import("/static/js/drafts.js");
                const main = document.querySelector("main");
                main.innerHTML = `<input id="title"><input id="note" value="${note}"><input id="box" type="checkbox">`;
                window.dropDraft = keepForm("notes", main);
            }""",
            note,
        )
        return page.input_value("#title"), page.input_value("#note"), page.is_checked("#box")

    reload_with("Old")
    page.fill("#title", "The fin")
    page.check("#box")
    assert reload_with("From the other phone") == ("The fin", "From the other phone", True)
    page.evaluate("dropDraft()")
    assert reload_with("Later") == ("", "Later", False)


def test_a_reload_keeps_a_correction_until_it_is_agreed(serve, table, phones):
    seat(table, duel())
    phone = phones(serve(table)).press("Correct Bo")
    phone.page.get_by_role("radio", name="Down").check()
    phone.page.get_by_role("combobox").select_option("d5")
    phone.page.reload()
    expect(phone.page.get_by_role("radio", name="Down")).to_be_checked()
    phone.press("We both agree").sees("Corrected", "#log")
    assert (mini(table, "B1").at, mini(table, "B1").down) == ("d5", True)
    expect(phone.page.locator("dialog.sheet:not(#menu, #rules)")).to_have_count(0)
    phone.page.reload()
    expect(phone.sees("Corrected", "#log").page.locator("dialog[open]")).to_have_count(0)
