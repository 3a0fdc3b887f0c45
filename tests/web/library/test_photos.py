"""The players' own photos, from the phone to the report, a backup and a blog."""

import io
from contextlib import closing
from zipfile import ZipFile

import pytest
from PIL import Image
from playwright.sync_api import expect

from companion.store import PHOTOS, photos
from companion.store.backup.restoring import restore
from companion.store.photos import list_photos
from companion.store.recovery import open_store
from tests.companion.report.matches import SKIRMISH, TRICKY, battle, shelved, skirmish
from tests.companion.store.conftest import backup_of
from tests.web.records import seat
from tests.web.site import CODE
from web import narrative
from web.access import Access

GPS, ORIENTATION = 0x8825, 0x0112


def snapshot(colour="teal"):
    """As a phone that is held upright takes it: on its side, with a note of that and of where it was."""
    exif = Image.Exif()
    exif[ORIENTATION], exif[GPS] = 6, {1: "N"}
    Image.new("RGB", (1600, 1200), colour).save(file := io.BytesIO(), "JPEG", exif=exif)
    return file.getvalue()


@pytest.fixture
def match_id(table):
    return seat(table, skirmish(commands=SKIRMISH[:21]))


def report_zip(client, match_id, **options):
    with client.get(f"/library/{match_id}/export.report.zip", **options) as response:
        return ZipFile(io.BytesIO(response.data))


@pytest.mark.usefixtures("no_child")
def test_a_photo_lands_once_in_its_turn_upright_and_without_its_place_and_outlasts_an_undo(client, table, match_id):
    first, again = (client.post(f"/library/{match_id}/photos", data=snapshot()).json for _ in range(2))
    assert first == again == {"id": first["id"], "turn": 2}
    zipped, name = report_zip(client, match_id), f"photo-2-1-{first['id']}.jpg"
    assert zipped.read("report.md").decode().partition("## Turn 2")[2].count(name) == 1
    kept = Image.open(zipped.open(name))
    assert (kept.size, dict(kept.getexif())) == ((960, 1280), {})
    for _ in range(6):
        table.undo(match_id)
    assert name in report_zip(client, match_id).read("report.md").decode().partition("## Turn 1")[2]


@pytest.mark.usefixtures("no_child")
def test_a_watcher_gets_the_photos_of_a_match_only_once_it_is_no_longer_open(client, table, match_id):
    def count_photos():
        zipped = report_zip(client, match_id, headers={"Authorization": f"Bearer {watch_key}"})
        return sum(name.startswith("photo-") for name in zipped.namelist())

    watch_key = Access(table.store.documents, CODE).watch_key
    client.post(f"/library/{match_id}/photos", data=snapshot())
    assert count_photos() == 0
    table.put_aside(match_id)
    assert count_photos() == 1


@pytest.mark.usefixtures("no_child")
def test_a_photo_that_cannot_be_kept_is_refused_with_the_cause(client, table, match_id, monkeypatch):
    def error(data, query=""):
        return client.post(f"/library/{match_id}/photos{query}", data=data).json["error"]

    assert "not a JPEG" in error(b"a shopping list")
    assert "whole number" in error(snapshot(), "?turn=-1")
    assert client.post("/library/nobody/photos", data=snapshot()).status_code == 404
    monkeypatch.setattr(photos, "RESERVE_BYTES", 2**60)
    assert error(snapshot()) == "The photo cannot be kept: the disk is nearly full."
    monkeypatch.setattr(photos, "MAX_PHOTOS", 0)
    assert "Remove one" in error(snapshot())
    assert list_photos(table.store, match_id) == []


@pytest.mark.usefixtures("no_child")
def test_photos_come_back_from_a_backup_and_go_with_an_erased_match(client, table, tmp_path):
    match_id = shelved(table.store, battle())
    photos.add_photo(table.store, match_id, 1, b"ours")
    (tmp_path / "other").mkdir()
    with closing(open_store(tmp_path / "other")) as other:
        restore(other, backup_of(table.store), replace=True)
        photos.add_photo(other, match_id, 0, b"theirs")
        restore(table.store, backup_of(other))
    kept = [(photo.turn, photo.path.read_bytes()) for photo in list_photos(table.store, match_id)]
    assert kept == [(0, b"theirs"), (1, b"ours")]
    client.patch(f"/library/{match_id}", json={"deleted": True})
    client.delete(f"/library/{match_id}")
    assert list((table.store.folder / PHOTOS).iterdir()) == []


@pytest.mark.browser
@pytest.mark.usefixtures("no_child")
def test_a_photo_from_the_match_and_an_introduction_are_pasted_into_a_blog(serve, table, pages, phones):
    match_id, phone = seat(table, battle()), phones(serve(table, pages, narrative.blueprint(table)))
    page = phone.page
    page.route("**/photos", lambda route: route.abort(), times=1)
    with page.expect_file_chooser() as chooser:
        phone.press("Menu").check_usable().press("Take a photo")
    chooser.value.set_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": snapshot()})
    phone.sees("The photo is not kept yet").press("Try again").sees("under turn 1", "#toasts")

    page.goto(f"/library/{match_id}/report")
    expect(phone.press("Introduction").page.get_by_role("textbox")).to_have_value(
        "Watch met Cult. Watch fielded Ash, and Cult answered with Briar."
    )
    page.get_by_role("textbox").fill(f"A wet Sunday.\n{TRICKY[:40]}")
    phone.press("Save").sees("A wet Sunday.", "header:has(h1)").press("Copy for my blog").sees("Copied").check_usable()

    editor = phone.context.new_page()
    editor.set_content("<div contenteditable></div>")
    editor.click("div")
    editor.keyboard.press("Control+V")
    expect(editor.locator("p", has_text="A wet Sunday.")).to_have_text(f"A wet Sunday.{TRICKY[:40]}")
    expect(editor.locator("p > br")).to_have_count(1)
    expect(editor.locator("button, summary, h1, [class]")).to_have_count(0)
    widths = editor.locator("img").evaluate_all(
        "all => Promise.all(all.map((i) => i.decode().then(() => i.naturalWidth)))"
    )
    assert widths == [800, 640, 640, 600], "the card, two diagrams and the photo"

    phone.press("Remove this photo").press("Remove it")
    expect(page.get_by_alt_text("The players' photo")).to_have_count(0)
    assert list_photos(table.store, match_id) == []
