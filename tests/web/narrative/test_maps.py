"""A photo or drawing as a battlefield's map, and a gang's campaign, through the routes and in Chromium."""

import base64
import io
import json

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from calibration.decoding import MAX_UPLOAD_PIXELS
from companion.engine.record import parse_record
from companion.games.narrative.lists import read_list
from companion.games.narrative.lists.shelf import open_shelf
from companion.games.narrative.rules.setup import MAX_PICTURE_BYTES
from companion.store import Store
from companion.store.backup.restoring import restore
from tests import SAMPLES
from tests.companion.games.narrative.battles import crunch, record
from tests.companion.store.conftest import backup_of
from tests.web.narrative.players import closed, more, unit, write
from tests.web.site import client_for
from web import narrative

LISTS, PICTURES = "/api/narrative/lists", "/api/narrative/pictures"
SAMPLE = SAMPLES / "narrative-battlefield-2.json"
GAMBIT, DONE = {"do": "gambit", "side": "A", "take": "token"}, {"do": "done"}


@pytest.fixture
def client(table):
    return client_for(table, narrative.blueprint(table))


@pytest.fixture
def site(serve, table):
    return serve(table, narrative.blueprint(table))


def encoded(image, form="PNG", **options):
    image.save(out := io.BytesIO(), form, **options)
    return out.getvalue()


def prepared(client, data):
    jpeg = base64.b64decode(client.post(PICTURES, data=data).json["picture"])
    assert len(jpeg) <= MAX_PICTURE_BYTES
    return Image.open(io.BytesIO(jpeg))


@pytest.mark.slow
def test_a_large_noisy_photo_is_turned_upright_and_made_small(client):
    exif = Image.Exif()
    exif[0x0112] = 6
    image = prepared(client, encoded(Image.effect_noise((2000, 1500), 120), "JPEG", exif=exif))
    assert (image.width < image.height <= MAX_UPLOAD_PIXELS, dict(image.getexif())) == (True, {})


@pytest.mark.slow
def test_a_drawing_with_no_background_lies_on_white(client):
    assert prepared(client, encoded(Image.new("RGBA", (300, 200)))).getpixel((5, 5)) == (255, 255, 255)


@pytest.mark.slow
def test_a_list_whose_picture_is_cut_off_is_refused(client):
    plain = json.loads(SAMPLE.read_bytes())
    answer = client.post(LISTS, json=plain | {"picture": plain["picture"][:400]})
    assert answer.status_code == 400
    assert answer.json["error"] == "The map's picture cannot be used. The photo is cut off or damaged."


@pytest.mark.slow
def test_the_picture_goes_with_the_shared_file_the_backup_and_the_battle(client, table, tmp_path):
    field = read_list(SAMPLE.read_bytes(), "").contents
    key = client.post(LISTS, data=SAMPLE.read_bytes()).json["key"]
    shared = read_list(client.get(f"{LISTS}/{key}.json").data, "").contents
    assert shared.with_ids(None, [None] * len(field.areas)) == field
    assert read_list(client.get(f"{LISTS}/{key}.csv").data, "").contents.areas == field.areas
    order = {"A": {"army": "magpies"}, "B": {"army": "drowned"}, "battlefield": key}
    match = client.post("/api/narrative/battles", json=order).json["id"]
    assert client.get(f"/api/narrative/battles/{match}/picture").data == field.picture
    (tmp_path / "other").mkdir()
    restore(other := Store(tmp_path / "other" / "other.db"), backup_of(table.store))
    assert open_shelf(other.documents).get(key) == shared
    assert other.matches.load(match).setup.picture == field.picture
    other.close()


def test_a_map_in_a_list_or_a_record_loses_where_it_was_taken_and_nothing_else(client):
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo], exif[ExifTags.Base.Orientation] = {ExifTags.GPS.GPSProcessingMethod: b"Home"}, 6
    Image.effect_noise((160, 128), 50).save(photo := io.BytesIO(), "JPEG", exif=exif, xmp=b"Home", comment="Home")
    picture = base64.b64encode(photo.getvalue() + b"a video of Home").decode()
    key = client.post(LISTS, json={"name": "Mill", "areas": [{"id": "weir"}], "picture": picture}).json["key"]
    plain = record()
    plain["setup"]["picture"] = picture
    match = client.post("/api/matches", json=plain).json["id"]
    exported = client.get(f"/api/matches/{match}/record").json["setup"]
    for kept in (base64.b64decode(each["picture"]) for each in (client.get(f"{LISTS}/{key}.json").json, exported)):
        image = Image.open(io.BytesIO(kept))
        assert (b"Home" in kept, dict(image.getexif())) == (False, {ExifTags.Base.Orientation: 6})
        assert image.tobytes() == Image.open(photo).tobytes()


@pytest.mark.browser
def test_a_map_is_made_on_a_phone_and_units_are_moved_by_its_pins(site, table, phones):
    phone = phones(site, "/lists/ferry")

    def choose(data):
        phone.page.locator("#picture").set_input_files({"name": "map.png", "mimeType": "image/png", "buffer": data})

    choose(b"Dear diary")
    phone.sees("The file is not a JPEG, PNG, WebP or HEIC photo.")
    choose(encoded(Image.new("RGB", (600, 400), "tan")))
    image = phone.sees("Tap where Toll house is").check_usable().page.locator("dialog[open] img")
    box = image.bounding_box()
    image.click(position={"x": box["width"] / 2, "y": box["height"] / 2})
    closed(phone.sees("Tap where Ferry is").press("Keep")).press("Save as my copy").sees("Delete")
    phone.page.goto("/new/narrative")
    for name, index in (("armyA", 1), ("armyB", 2), ("battlefield", 1)):
        phone.page.locator(f'[name="{name}"]').select_option(index=index)
    phone.page.get_by_role("button", name="Start", exact=True).click()
    phone.press("Lamp Guild goes first").sees("movement", within="h1")
    for each in ("A1", "A3"):
        unit(phone, each).click()
    phone.check_usable().page.locator(".pin", has_text="Ferry").click()
    phone.sees("Captain Orla and Doc Tallow head for Ferry.", within="#log")
    state = table.snapshot.live.match.state
    assert (state.areas["Toll house"].at, len(state.journeys)) == ((50, 50), 2)


@pytest.mark.browser
def test_a_counter_is_made_rolled_with_and_saved_with_the_gang(site, table, phones):
    table.start(parse_record(record(Ash=[crunch("reach")]) | {"commands": [GAMBIT, DONE, DONE]}))
    phone = write(more(phones(site), "Your own chits").press("New chit").press("Make your own"), "Name", "<i>Rage")
    phone.page.get_by_label("+1", exact=True).click()
    phone.check_usable().press("Keep").sees("+1 to all its rolls for each", within="dialog[open] .traits").press(
        "Close"
    )
    unit(phone, "Ash").click()
    phone.press("Add <i>Rage").press("Add <i>Rage").sees("+2 <i>Rage 2", within="#detail").check_usable().press("Close")
    phone.roll(4).sees("Bo dies").press("Menu").press("End the battle").press("Watch wins").sees("Ash, Asp", "#victory")
    phone.press("Settle the gangs")
    for side in "BAA":
        with phone.page.expect_response("**/gangs"):  # the form is drawn again once it is saved
            phone.page.locator(f"#gang-{side}").get_by_role("button", name="Save as a list").click()
        phone.sees("Saved.")
    phone.page.goto("/lists")
    expect(phone.page.get_by_text("after battle 1")).to_have_count(2)
    expect(phone.press("Watch, after battle 1").page.get_by_label("<i>Rage", exact=True).first).to_have_value("2")
    phone.page.goto("/lists")
    phone.press("Cult, after battle 1").check_usable().page.get_by_label("Dead").first.uncheck()
    phone.page.get_by_role("button", name="Save", exact=True).click()
    expect(phone.page.get_by_role("link", name="Cult, after battle 1")).to_contain_text("2 units")
