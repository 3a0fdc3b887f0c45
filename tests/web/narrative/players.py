"""A player's thumb on the narrative skirmish's pages."""

from playwright.sync_api import expect

_EVERYTHING_SHOWN = """() => ["headline", "pools", "phases", "map", "log"]
    .map((id) => document.getElementById(id).textContent).join("|")"""


def unit(phone, name):
    return phone.page.locator(f'[data-unit="{name}"]')


def order(phone, name, act):
    """Taps a unit, and then something that it may do."""
    unit(phone, name).click()
    return phone.press(act)


def aim(phone, name, kind, target):
    unit(phone, name).click()
    phone.page.locator(f'dialog[open] [data-kind="{kind}"][data-target="{target}"]').first.click()
    return phone


def more(phone, entry):
    """Presses one of the entries that the menu keeps folded."""
    phone.press("Menu").page.locator("#menu details:not([open]) summary", has_text="More").click()
    return phone.press(entry)


def within(phone, label, press):
    """Presses a button in the card or group with this label."""
    part = phone.page.locator(f'main [aria-label="{label}"]')
    part.get_by_role("button", name=press, exact=True).first.click()
    return phone


def write(phone, label, text):
    sheets = phone.page.locator("dialog[open]")
    part = sheets.last if sheets.count() else phone.page
    part.get_by_label(label).and_(phone.page.locator("input, textarea")).first.fill(text)
    return phone


def closed(phone):
    expect(phone.page.locator("dialog[open]")).to_have_count(0)
    return phone


def agree(table, *phones):
    """Waits until no phone is behind the table, and checks that they all show the same battle."""
    for phone in phones:
        expect(phone.page.locator("#undo")).not_to_have_attribute("aria-disabled", "true")
    shown = phones[0].page.evaluate(_EVERYTHING_SHOWN)
    for phone in phones[1:]:
        phone.page.wait_for_function(f"(shown) => ({_EVERYTHING_SHOWN})() === shown", arg=shown)
    live = table.snapshot.live
    assert live.prompt.headline in shown
    return live.match.state
