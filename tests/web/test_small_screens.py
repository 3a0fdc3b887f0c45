"""Every page fits a phone 360 px wide, with text at its usual size and at twice that."""

from urllib.parse import urlsplit

import pytest

from companion.cli.assembly import Assembly, Drivers
from companion.cli.demo import demo_settings
from tests.companion.report.matches import battle, skirmish
from tests.web.records import place, roll, seat, teeny

pytestmark = pytest.mark.browser

TEXT_SIZES_PX = (16, 32)
NOT_PAGES = ("/api/", "/j/")
MAX_LISTS = 3
NAMES = ("Christopher", "Wilhelmina")

_FIND_MISFITS = """() => {
    const width = document.documentElement.clientWidth;
    const misfits = document.documentElement.scrollWidth > width ? ["The page scrolls sideways."] : [];
    // A table may scroll within its card; the news and a note's excerpt are told in full elsewhere.
    const excused =
        ".visually-hidden, :is(.card, .scrolls):has(table), table, table *, " +
        ".news, .news *, .excerpt, .excerpt *, svg *";
    for (const each of document.querySelectorAll("body *")) {
        if (!each.checkVisibility() || each.matches(excused)) continue;
        const box = each.getBoundingClientRect();
        const say = (fault) => misfits.push(`${fault}: ${each.outerHTML.replace(/\\s+/g, " ").slice(0, 90)}`);
        const holdsWords = each.matches("button, .button") || getComputedStyle(each).overflowX !== "visible";
        if (box.width && (box.right > width + 1 || box.left < -1)) say("Off the screen");
        else if (holdsWords && !each.matches("input, select, textarea") && each.scrollWidth > each.clientWidth + 1)
            say("Cut");
    }
    return misfits.slice(0, 6);
}"""


def named(record):
    for side, name in zip("AB", NAMES, strict=True):
        record["setup"]["sides"][side]["name"] = name
    return record


def played(record, count):
    return named(record | {"commands": record["commands"][:count]})


# Wilhelmina's mini is offered Dash, Focus, Knockdown and Pass, and the one that has just missed it may still Dash.
FIVE_BUTTONS = teeny(
    place("A1", "c3"), place("B1", "c4"), roll(5), roll(6), {"do": "attack", "mini": "A1", "target": "B1"}, roll(1)
)
MATCHES = {
    "deployment": teeny(a=[(2, 4)] * 8),
    "stats at the table": teeny(sides={"A": {"size": 2}, "B": {"size": 2}}),
    "a roll-off": played(skirmish(), 5),
    "five buttons": FIVE_BUTTONS,
    "a save": played(skirmish(), 10),
    "a win": skirmish(),
    "a gambit": played(battle(), 0),
    "a battle's die": played(battle(), 7),
    "a battle won": battle(),
}


@pytest.fixture
def assembly(tmp_path):
    settings = demo_settings(tmp_path, "127.0.0.1", 0)
    with Assembly(settings, Drivers.of(settings)) as assembly:
        assembly.port, assembly.code = assembly.server.port, assembly.access.code
        yield assembly


def find_misfits(phone, what):
    """What does not fit on the page as it stands, with its folded parts open."""
    phone.page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    found = []
    for size in TEXT_SIZES_PX:
        phone.page.evaluate(f"document.documentElement.style.fontSize = '{size}px'")
        found += [f"{what}, at {size} px. {misfit}" for misfit in phone.page.evaluate(_FIND_MISFITS)]
    return found


def test_the_match_page_fits_at_every_stage(assembly, phones):
    phone, misfits = phones(assembly), []
    for stage, record in MATCHES.items():
        phone.page.goto("about:blank")
        seat(assembly.table, named(record))
        phone.page.goto("/")
        phone.page.wait_for_selector("#log li")
        misfits += find_misfits(phone, stage)
    misfits += find_misfits(phone.press("Menu"), "the menu")
    assert not misfits, "\n".join(misfits)


def test_every_page_that_a_link_leads_to_fits(assembly, phones):
    for record in (battle(), skirmish()):
        seat(assembly.table, named(record))
    phone, misfits = phones(assembly), []
    paths = ["/"]
    for path in paths:
        phone.page.goto(path)
        phone.page.wait_for_selector("main:not(:has(progress:not([hidden])))")
        misfits += find_misfits(phone, path)
        if (mistake := phone.page.locator(".highlights a[href$='-better']").first).count():
            mistake.click()
            misfits += find_misfits(phone.sees("Show played", ".moment"), f"{path}, at a mistake")
        links = phone.page.locator("a[href]:not([download])").evaluate_all("all => all.map((each) => each.href)")
        pages = dict.fromkeys(urlsplit(link).path for link in links)
        fresh = [page for page in pages if page not in paths and "." not in page and not page.startswith(NOT_PAGES)]
        paths += fresh[:MAX_LISTS] if path == "/lists" else fresh
    assert len(paths) > 12
    assert not misfits, "\n".join(misfits)
