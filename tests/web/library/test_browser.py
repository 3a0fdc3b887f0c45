import io
import json
import re
import threading

import pytest
from PIL import Image
from playwright.sync_api import expect

from companion.cli import main
from companion.engine.record import parse_record
from companion.games.teeny.portraits import Portraits
from companion.library.analyses import Reviewer
from tests.companion.report.matches import SKIRMISH, TRICKY, battle, do, shelved, skirmish
from web import library

pytestmark = pytest.mark.browser


@pytest.fixture
def site(serve, table, pages):
    return serve(table, pages)


def at(phone, depth):
    expect(phone.page.locator("#scrubber")).to_have_value(str(depth))
    return phone


def titles(phone):
    return expect(phone.page.locator(".matches a > b"))


def test_a_match_is_stepped_through_by_buttons_keys_scrubber_and_links(site, phones, table):
    phone = phones(site, f"/library/{shelved(table.store, skirmish())}")
    page = phone.sees("Where it turned").page
    at(phone, 4).press("Step forward").press("Step forward").press("Step forward")
    at(phone, 12).sees("needs 3+ Miss 1/3 Hit 2/3 luck +", "#moment").sees("Blue 1 is slain.", "#moment")
    expect(page.locator("#diagram .mini")).to_have_count(3)
    page.keyboard.press("ArrowLeft")
    expect(at(phone, 7).page.locator("#diagram .mini")).to_have_count(4)

    page.keyboard.press("Shift+ArrowRight")
    at(phone, 9)  # one tap moved and attacked
    page.keyboard.press("Shift+ArrowRight")
    expect(page).to_have_url(re.compile("#10$"))
    page.reload()
    at(phone, 10).sees("a hit", "#moment")

    page.locator("#scrubber").fill("18")
    at(phone, 18).sees("a miss", "#moment")
    graph = page.locator("#graph")
    graph.drag_to(graph, source_position={"x": 100, "y": 40}, target_position={"x": 334, "y": 40})
    at(phone, 24).sees("Ann 100%", "#standing")
    expect(page.get_by_role("button", name="Play on from here")).to_be_disabled()
    expect(phone.press("Link to here").page.get_by_label("Address")).to_have_value(re.compile(r"/library/\w+#24$"))
    phone.press("Copy").sees("Copied.").press("Close")
    page.keyboard.press("Home")
    expect(at(phone, 0).page.locator("#diagram .mini")).to_have_count(0)
    page.goto(page.url.partition("#")[0] + "#999")
    at(phone, 24)


def test_the_better_act_is_drawn_and_can_be_played_instead(site, phones, table):
    match_id = shelved(table.store, skirmish())
    phone = phones(site, f"/library/{match_id}")
    phone.page.get_by_text("What would have been better").click()
    phone.page.locator('.highlights a[href="#6-better"]').click()
    at(phone, 6).sees("Better: With Blue 1", "#moment")
    expect(phone.page.locator("#diagram .arrow.better").first).to_be_in_viewport()
    at(phone.press("Show played"), 7).press("Show better")
    phone.press("Play on from here").press("Start the new match").sees("Bo: Blue 1")
    live = table.snapshot.live
    assert (live.id != match_id, live.match.now.depth) == (True, 6)


def test_stepping_works_while_the_review_is_worked_out_and_stays_put_when_it_arrives(serve, phones, table, pictures):
    class Stalled:
        go = threading.Event()

        def step(self, job, function, arguments):
            assert self.go.wait(60)
            return function(*arguments)

    reviewer = Reviewer(table.store, Stalled())
    site = serve(table, library.blueprint(table, reviewer, pictures))
    phone = phones(site, f"/library/{shelved(table.store, skirmish())}#7").sees("Working out where it turned")
    at(phone.press("Step forward"), 12).sees("Hit 2/3", "#moment")
    Stalled.go.set()
    at(phone.sees("Win chance", "#standing"), 12).sees("Dice or play?")
    expect(phone.page.locator("#pending")).to_have_count(0)
    reviewer.close()


def test_a_match_is_found_renamed_noted_deleted_and_brought_back(site, phones, table):
    shelved(table.store, skirmish("Zoë"))
    shelved(table.store, battle())
    phone = phones(site).press("Library")
    phone.page.get_by_label("Search").fill("watch")
    titles(phone).to_have_text(["Watch v Cult"])
    phone.press("Watch v Cult").press("Options").press("Rename or note")
    phone.page.get_by_label("Title").fill(TRICKY)
    phone.page.get_by_role("textbox", name="Note").fill("What a night")
    phone.check_usable().press("Save").sees("<img src=x", "h1").sees("What a night")
    phone.press("Options").press("Delete").sees("Deleted =<img")
    titles(phone).to_have_text(["Zoë v Bo"])
    phone.press("Undo")
    titles(phone).to_have_count(2)

    phone.press("What a night").press("Options").press("Delete").sees("Deleted")
    phone.page.get_by_label("Show").select_option("Deleted")
    phone.sees("What a night", "#found").check_usable().press("Bring back").sees("No matches")
    assert not any(listing.deleted for listing in table.store.matches.listings())


def test_resume_and_rematch_put_a_match_on_the_table(site, phones, table):
    match_id = shelved(table.store, skirmish(commands=SKIRMISH[:7]))
    phone = phones(site, f"/library/{match_id}").press("Resume").sees("Ann: Red 1")
    assert table.snapshot.live.id == match_id
    phone.press("Library").sees("On the table").press("Ann v Bo").press("Options").press("Rematch")
    phone.sees("can be resumed").press("Put it aside").sees("Deployment", "h1")
    assert table.snapshot.live.id != match_id


def test_several_records_are_imported_and_a_bad_one_is_named(site, phones):
    def file(name, text):
        return {"name": name, "mimeType": "application/json", "buffer": text.encode()}

    phone = phones(site, "/library").sees("No matches yet").check_usable()
    with phone.page.expect_file_chooser() as chooser:
        phone.press("Import")
    chooser.value.set_files([file("good.json", json.dumps(battle())), file("bad.json", "{")])
    phone.sees("Imported 1 of 2").sees("bad.json: The record is not JSON").press("Close")
    titles(phone).to_have_text(["Watch v Cult"])


def test_a_battle_report_tells_the_story_and_steps_through_it(site, phones, table):
    phone = phones(site, f"/library/{shelved(table.store, battle(TRICKY, TRICKY))}")
    phone.sees("wiped out Cult without a loss").page.get_by_text("Each unit's fate").click()
    phone.sees("Killed by Ash in turn 1").sees("The token ledger").sees("2 tokens", "#diagram")
    phone.press("Ash cut down Briar").sees("Briar Dead", "#diagram").sees("Kill 1/6", "#moment")
    phone.sees("<img src=x onerror=alert(1)>", "#moment .narration")
    phone.press("Step back").sees("fights Ash", "#diagram")
    expect(phone.page.locator("main img")).to_have_count(0)


def test_a_battle_report_from_the_command_line_steps_through_as_a_file(site, phones, tmp_path):
    (tmp_path / "battle.json").write_text(json.dumps(battle(TRICKY, TRICKY)))
    assert main(["review", str(tmp_path / "battle.json"), "--html", str(tmp_path / "battle.html")]) == 0
    phone = phones(site, (tmp_path / "battle.html").as_uri() + "#6").sees("fights Ash", "#diagram")
    phone.press("Step forward").sees("Briar Dead", "#diagram").sees("</script>", "#moment .narration")


def test_a_review_opens_with_its_verdict_graph_and_turning_points_and_folds_the_rest(site, phones, table):
    page = phones(site, f"/library/{shelved(table.store, skirmish())}").sees("Where it turned").page
    for part in (".verdict", "#graph", ".lead li:first-child"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator("#findings details.card[open]")).to_have_count(0)
    page.locator(".lead a").first.click()
    expect(page.locator("#diagram")).to_be_in_viewport(ratio=0.9)


def test_two_phones_write_a_caption_without_losing_either_ones_words(site, phones, table):
    path = f"/library/{shelved(table.store, battle())}"
    one, two = phones(site, path).press("Battle report"), phones(site, f"{path}/report")
    for phone, words in ((one, TRICKY[:40]), (two, "Briar's last stand")):
        phone.press("Write the caption: Turn 1").page.get_by_role("textbox").fill(words)
        phone.press("Save")
        one.sees(TRICKY[:40], "[data-words='captions/1']")
    two.sees(f"The other phone has written “{TRICKY[:40]}”").check_usable().press("Save")
    two.sees("Briar's last stand", "[data-words='captions/1']")
    with one.page.expect_download() as download:
        one.check_usable().press("Save").press("Report as a web page")
    assert "Briar&#39;s last stand" in download.value.path().read_text()


def test_a_die_that_the_camera_read_keeps_its_picture_through_a_change_of_mind(site, phones, table, pictures, tmp_path):
    hit, save = do("roll", value=5, read_at=12.5), do("roll", value=2, read_at=20)
    match_id = shelved(table.store, skirmish(commands=[*SKIRMISH[:9], hit, do("undo"), hit, save, SKIRMISH[11]]))
    Image.new("RGB", (64, 64)).save(jpeg := io.BytesIO(), "JPEG")
    pictures.put_throw(match_id, 12.5, jpeg.getvalue())  # the other has gone to the quota
    (tmp_path / "match.html").write_bytes(site.open("GET", f"/library/{match_id}/export.html").read())
    for address in (f"/library/{match_id}", (tmp_path / "match.html").as_uri()):
        page = phones(site, f"{address}#12").sees("is slain", "#moment").page
        expect(page.locator(".roll img")).to_have_count(1)
        expect(page.locator(".roll", has_text="a hit").locator("img")).to_have_js_property("naturalWidth", 64)


def test_a_minis_name_and_face_are_in_its_review_and_its_report(site, phones, table):
    record, name = skirmish(), "<b>🐉" + "W" * 96
    record["setup"]["sides"]["A"]["minis"][0] |= {"name": name, "veteran": "0123456789ab"}
    Image.new("RGB", (160, 160), "lime").save(jpeg := io.BytesIO(), "JPEG")
    Portraits(table.store.documents).put("0123456789ab", jpeg.getvalue())
    path = f"/library/{shelved(table.store, record)}"
    phone = phones(site, f"{path}#12").sees("Where it turned")
    expect(phone.page.locator('#diagram [data-mini="A1"] image')).to_have_count(1)
    phone.page.get_by_text("Each mini's fate").click()
    face = phone.page.locator("th", has_text=name).locator("img")
    expect(face).to_have_js_property("naturalWidth", 160)
    phone.page.goto(f"{path}/report")
    expect(face).to_have_js_property("naturalWidth", 160)
    phone.check_usable()


def test_a_watcher_is_offered_nothing_that_changes_a_match(site, phones, table):
    match_id = shelved(table.store, skirmish(commands=SKIRMISH[:7]))
    phone = phones(site, f"/library/{match_id}", code=site.access.watch_key)
    at(phone, 4).press("Options").sees("Result card")
    for name in ("Resume", "Rematch", "Rename", "Delete", "Play on"):
        expect(phone.page.get_by_role("button", name=name)).to_have_count(0)


@pytest.mark.parametrize(("size", "dark"), [((360, 640), False), ((1024, 768), True)])
def test_every_page_is_usable_even_with_the_longest_names(site, phones, table, size, dark):
    teeny = table.start(parse_record(skirmish("W" * 100, note="n" * 2000))).id
    narrative = shelved(table.store, battle("W" * 100, "n" * 2000))
    phone = phones(site, f"/library/{teeny}#7", size=size, dark=dark).sees("Show better").check_usable()
    phone.press("Options").check_usable()
    for path, words in ((f"/{narrative}#9", "Dead"), ("", "2 matches"), ("/players", "A2 S4")):
        phone.page.goto(f"/library{path}")
        phone.sees(words).check_usable()
