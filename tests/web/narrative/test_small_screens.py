"""At 360 px, with usual and with doubled text, nothing on a narrative page is cut off or scrolls sideways."""

import pytest

from companion.engine.record import parse_record
from tests.companion.games.narrative.battles import BOON, FLAW, ability, hazard, record, trait
from tests.web.narrative.players import more, unit
from web import narrative

pytestmark = pytest.mark.browser

_CUT_OFF = """() => [...document.querySelectorAll("html, main *, dialog[open], dialog[open] *")]
    .filter((each) => each.checkVisibility() && !each.closest(".visually-hidden, svg, #news, input, select, textarea"))
    .filter((each) => each.getBoundingClientRect().right > innerWidth + 1
        || (each.scrollWidth > each.clientWidth + 1
            && (each.matches("button, html") || getComputedStyle(each).overflowX !== "visible")))
    .map((each) => each.outerHTML.slice(0, 90))"""


@pytest.fixture(params=[16, 32], ids=["usual text", "doubled text"])
def fits(request, serve, table, phones):
    """`fits(path)` opens a page, and `fits()` checks the one that is open again. Both give the phone."""
    phone = phones(serve(table, narrative.blueprint(table)), "/lists")
    sizes = {"fontSizes": {"standard": request.param}}
    phone.context.new_cdp_session(phone.page).send("Page.setFontSizes", sizes)

    def check(path=None):
        if path:
            phone.page.goto(path)
        if path == "/":
            phone.page.locator("#pools button").first.wait_for()
        assert phone.page.evaluate("parseInt(getComputedStyle(document.documentElement).fontSize)") >= request.param
        assert phone.page.evaluate(_CUT_OFF) == []
        return phone

    return check


def start(table, commands=(), guide=(), **given):
    plain = record(tokens=(1, 1), Ash=[BOON, FLAW, ability("lend"), trait("weakness", name="Afraid of fire")], **given)
    plain["setup"]["sides"]["A"]["name"] = "Christopher’s Lamplighters"
    plain["setup"]["guide"] = guide
    table.start(parse_record(plain | {"commands": list(commands)}))


def test_the_tracker_and_its_sheets(fits, table):
    gambit, done = {"do": "gambit", "side": "A", "take": "token"}, {"do": "done"}
    attack = {"do": "correct", "allow": {"do": "attack", "unit": "Ash", "target": "Bo"}}
    for commands in ([], [gambit, {"do": "move", "unit": "Ash", "to": "gate"}], [gambit, attack], [gambit, done, done]):
        fits("/lists")  # the table's page reloads itself for a new match, which would cut across the visit below
        start(table, commands, Asp=[hazard("injury", resist=True)], switches={"environment": True})
        phone = fits("/")
    unit(phone, "Ash").click()
    phone.page.get_by_text("Correct it, if you both agree").click()
    fits().press("Close").press("Cult: 2 tokens").sees("at the start")
    more(fits().press("Close"), "Paint areas")
    fits()
    fits("/lists")
    start(table, free=True)
    fits("/")


def test_the_guided_set_up(fits, table):
    start(table, guide=["count", "strengths", "advantages", "areas", "objectives", "deployment"])
    phone = fits("/")
    for step in ("Faction Strengths", "Unit advantages", "Areas", "Objectives", "Deployment"):
        phone.press("Next").sees(step, within="h1")
        fits()


def test_the_lists_and_the_trait_builder(fits):
    for path in ("/new/narrative", "/lists", "/lists/foundry", "/lists/drowned"):
        phone = fits(path)
    phone.press("Edit Cleaver").sees("On a modified roll of")
    fits()
