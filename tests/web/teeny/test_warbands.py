"""Saved warbands and their portraits, over HTTP and on phones."""

import base64
import io
import json
from contextlib import closing

import pytest
from PIL import Image

from companion.engine.record import parse_command, parse_record
from companion.engine.signals import View
from companion.engine.squares import SQUARES
from companion.games.teeny.portraits import KIND, MATCH_KIND, Portraits
from companion.games.teeny.warbands import Warbands, parse_warband
from companion.library.standings import Standings
from companion.listeners.picture_recorder import PictureRecorder
from companion.store.backup.restoring import restore
from companion.store.recovery import open_store
from companion.table import Table
from tests import SAMPLES
from tests.companion.report.matches import SKIRMISH, TRICKY, do, skirmish
from tests.companion.store.conftest import backup_of
from tests.web.site import client_for

API = "/api/teeny/warbands"
SAMPLE = json.loads((SAMPLES / "teeny-warband-1.json").read_bytes())
LONG = "W" * 100


@pytest.fixture
def client(table):
    return client_for(table)


def encoded(image, form="JPEG", **options):
    image.save(file := io.BytesIO(), form, **options)
    return file.getvalue()


def colour_at(jpeg, at=(80, 80)):
    """To the nearest primary, since JPEG is lossy."""
    return tuple(255 * (part > 127) for part in Image.open(io.BytesIO(jpeg)).getpixel(at))


def wolves(**changes):
    minis = [{"name": "Grik", "attack": 2, "speed": 4}, {"attack": 3, "speed": 3}]
    return {"name": "Wolves", "minis": minis} | changes


def opened(client, key):
    return client.get(f"{API}/{key}").json


def test_a_warband_that_is_sent_twice_is_stored_once(client):
    assert len({client.post(API, json=wolves()).json["key"] for _ in range(2)}) == len(client.get(API).json) == 1


def test_a_save_may_be_repeated_but_never_overwrites_the_other_phones(client):
    key = client.post(API, json=wolves()).json["key"]
    seen = opened(client, key)
    path = f"{API}/{key}?revision={seen['revision']}"
    statuses = [client.put(path, json=seen["warband"] | {"name": name}).status_code for name in ("Ours", "Ours", "No")]
    assert (statuses, opened(client, key)["warband"]["name"]) == ([200, 200, 409], "Ours")


@pytest.mark.usefixtures("no_child")
def test_a_shared_file_comes_back_whole_and_a_copy_is_its_own(client, table):
    key = client.post(API, data=b"\xef\xbb\xbf" + json.dumps(SAMPLE).encode()).json["key"]
    assert client.get(f"{API}/{key}.json").json == SAMPLE | {"format": 2, "id": key}
    copy = opened(client, client.post(API, json=SAMPLE | {"name": "Copy"}).json["key"])["warband"]["minis"]
    assert not {mini["id"] for mini in copy} & {mini["id"] for mini in SAMPLE["minis"]}
    assert client.delete(f"{API}/{key}").status_code == 204
    assert copy[0]["portrait"] == SAMPLE["minis"][0]["portrait"]
    assert table.store.documents.keys(KIND) == [copy[0]["id"]]


@pytest.mark.usefixtures("no_child")
def test_a_portrait_stays_until_it_is_removed_and_a_stale_save_removes_none(client, table):
    key = Warbands(table.store.documents).add(parse_warband(SAMPLE))
    first = {field: value for field, value in SAMPLE["minis"][0].items() if field != "portrait"}
    without = SAMPLE | {"minis": [first | {"portrait": None}]}
    picture = f"/api/teeny/portraits/{first['id']}.jpg"
    assert client.put(f"{API}/{key}?revision=old", json=without).status_code == 409
    assert client.put(f"{API}/{key}", json=SAMPLE | {"minis": [first]}).status_code == 200
    assert client.get(picture).data == base64.b64decode(SAMPLE["minis"][0]["portrait"])
    client.put(f"{API}/{key}", json=without)
    assert client.get(picture).status_code == 404


@pytest.mark.parametrize(
    ("sent", "complaint"),
    [
        (skirmish(), "the record of a match"),
        ({"kind": "army", "name": "Cult"}, "“army”, and not a warband"),
        (wolves(format=3), "newer release"),
        (wolves(name=" "), "needs a name"),
        (wolves(minis=[{"attack": 6, "speed": 4}]), "minis[0].attack"),
        (wolves(minis=[{"attack": 2, "speed": 4, "portrait": "PHN2Zy8+"}]), "portrait of mini 1"),
    ],
)
@pytest.mark.usefixtures("no_child")
def test_a_file_that_is_no_warband_is_refused_with_the_cause(client, sent, complaint):
    answer = client.post(API, json=sent)
    assert (answer.status_code, complaint in answer.json["error"], client.get(API).json) == (400, True, {})


def fight(client, key, sides="A"):
    """Plays the skirmish, in which the first mini of side A slays that of side B."""
    record = skirmish()
    for side in sides:
        for mini, saved in zip(
            record["setup"]["sides"][side]["minis"], opened(client, key)["warband"]["minis"], strict=True
        ):
            mini |= {"name": saved.get("name"), "veteran": saved["id"]}
    return client.post("/api/matches", json=record).json["id"]


def test_a_new_warband_inherits_nothing_from_a_deleted_namesake(client):
    fight(client, key := client.post(API, json=wolves()).json["key"])
    assert "1 battle, 1 kill" in client.get(f"/warbands/{key}").text
    client.delete(f"{API}/{key}")
    assert "1 battle" not in client.get(f"/warbands/{client.post(API, json=wolves()).json['key']}").text


def test_a_script_that_sends_no_ids_keeps_each_minis_record(client):
    fight(client, key := client.post(API, json=wolves()).json["key"])
    client.put(f"{API}/{key}", json=wolves(name="Dire wolves", minis=wolves()["minis"][::-1]))
    assert "1 battle, 1 kill" in client.get(f"/warbands/{key}").text


def test_a_warband_on_both_sides_adds_nothing_to_its_record(client, table):
    fight(client, client.post(API, json=wolves()).json["key"], "AB")
    assert Standings(table.store).tables().minis == []


@pytest.mark.parametrize("leave", ["DELETE", "PUT"])
@pytest.mark.usefixtures("no_child")
def test_a_match_keeps_the_face_of_a_mini_that_leaves_the_shelf(client, table, leave):
    key = Warbands(table.store.documents).add(parse_warband(SAMPLE))
    path = f"/api/matches/{fight(client, key)}/portraits"
    before = client.get(path).json
    client.open(f"{API}/{key}", method=leave, json=wolves(minis=[{"attack": 1, "speed": 2}]))
    assert (list(before), client.get(path).json, table.store.documents.keys(KIND)) == (["A1"], before, [])


def test_namesakes_are_told_apart_on_the_shelf(client):
    for player in ("Ann", "Bo"):
        client.post(API, json=wolves(player=player))
    assert "Wolves (2)" in client.get("/lists").text


class Camera:
    """Its picture has a colour on each occupied square."""

    def __init__(self, table, pictures, record):
        self.table, self.recorder = table, PictureRecorder(pictures, table.store.documents)
        self.id = table.start(parse_record(record)).id

    def sees(self, **squares):
        picture = Image.new("RGB", (416, 416))
        for square, (_, colour) in squares.items():
            top, left = (16 + 64 * index for index in divmod(SQUARES.index(square), 6))
            picture.paste(colour, (left, top, left + 64, top + 64))
        letters = "".join(squares.get(square, ".")[0] for square in SQUARES)
        self.recorder.on_view(View(0, tuple(letters[at : at + 6] for at in range(0, 36, 6))), lambda: encoded(picture))
        self.recorder.follow(self.table.snapshot.live)

    def plays(self, *commands):
        game = self.table.snapshot.live.match.game
        self.recorder.follow(self.table.submit(self.id, [parse_command(game, each) for each in commands]))


RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def test_the_camera_cuts_a_portrait_at_deployment_and_a_saved_mini_without_one_keeps_it(client, table, pictures):
    warbands, record = Warbands(table.store.documents), skirmish(commands=[])
    grik = warbands.get(warbands.add(parse_warband(wolves()))).minis[0].id
    record["setup"]["sides"]["A"]["minis"][0]["veteran"] = grik
    camera = Camera(table, pictures, record)

    def faces():
        urls = client.get(f"/api/matches/{camera.id}/portraits").json
        return {mini: colour_at(client.get(url).data) for mini, url in urls.items()}

    camera.sees(a1=("A", RED))
    assert faces() == {}
    camera.plays(SKIRMISH[0])
    assert faces() == {"A1": RED}
    camera.plays(*SKIRMISH[1:4])
    camera.sees(a1=("A", RED), c1=("A", GREEN), c4=("B", BLUE), f6=("B", WHITE))
    camera.plays(do("correct", mini="A1", swap="A2"))
    assert faces() == {"A1": GREEN, "A2": RED, "B1": BLUE, "B2": WHITE}
    assert warbands.portraits.get(grik) is None
    camera.plays(do("draw"))
    assert colour_at(warbands.portraits.get(grik)) == GREEN


def test_the_first_stored_forms_of_portraits_are_read(table):
    documents, samples = table.store.documents, json.loads((SAMPLES / "portraits-1.json").read_text())
    documents.put(KIND, "a" * 12, samples[KIND])
    documents.put(MATCH_KIND, "match", samples[MATCH_KIND])
    setup = table.start(parse_record(skirmish())).match.setup
    assert colour_at(Portraits(documents).get("a" * 12)) == RED
    assert colour_at(Portraits(documents).of_match("match", setup, with_camera=True)["B1"]) == RED


def test_a_warband_is_made_played_on_two_phones_and_found_again_after_a_restore(serve, table, phones, tmp_path):
    site = serve(table)
    ann = phones(site, "/lists").press("New warband")
    ann.page.get_by_label("Its name").fill("🐺 " + TRICKY)
    ann.page.get_by_label("Its player").fill("Ann")
    for _ in range(3):
        ann.press("Remove Mini 3")
    ann.page.get_by_label("Mini 1's name").fill("<b>Grik</b> 🐺")
    ann.page.get_by_label("Mini 2's name").fill(LONG)

    def photograph(data):
        with ann.page.expect_file_chooser() as chooser:
            ann.press("Mini 1's photo")
        chooser.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": data})

    photograph(b"Milk, eggs, red paint")
    ann.sees("The file is not a JPEG, PNG, WebP or HEIC photo.", "[role=alert]")
    photograph(encoded(Image.new("RGB", (1200, 900), GREEN)))
    ann.page.wait_for_selector(".photo img")
    ann.page.reload()
    ann.check_usable().press("Save").sees("Saved", "#status").press("Play with it").sees("<b>Grik", "#warbands")
    second = ann.page.get_by_role("region", name="Second side")
    for _ in range(4):
        second.get_by_label("One mini fewer").click()
    ann.check_usable().press("Start").sees("Deployment", "h1")

    bo = phones(site)
    match_id = table.snapshot.live.id
    ann.tap("c3").sees("places <b>Grik</b> 🐺, Attack 2 and Speed 6, on c3.", "#log")
    bo.sees("<b>Grik</b>", "#log").tap("c5").sees("places Fitz", "#log")
    ann.sees("places Fitz", "#log").tap("a1").sees(LONG, "#log").roll(1, 4).sees("Grik", "h1")
    bo.sees("Grik", "h1").tap("c3", "c5").sees("attacks Fitz", "#log").roll(6).sees("Ann wins", "#log")
    assert bo.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    watcher = phones(site, code=site.access.watch_key)
    fetched = "async (path) => (await fetch((await (await fetch(path)).json()).A1)).headers.get('Content-Type')"
    assert watcher.page.evaluate(fetched, f"/api/matches/{match_id}/portraits") == "image/jpeg"

    with closing(open_store(tmp_path / "another")) as store:
        restore(store, backup_of(table.store))
        later = phones(serve(Table(store)), "/lists").check_usable().press("🐺")
        later.sees("1 battle, 1 kill, 0 deaths. Slew Fitz from 2 squares away, to win the match.").check_usable()
        assert later.page.evaluate("document.querySelector('.photo img').naturalWidth") == 160
        later.page.goto("about:blank")


def test_a_phone_that_saves_second_is_asked_and_can_keep_both(serve, table, phones):
    warbands = Warbands(table.store.documents)
    key = warbands.add(parse_warband(wolves()))
    phone = phones(serve(table), f"/warbands/{key}")
    warbands.replace(key, parse_warband(wolves(player="Bo")), None)
    phone.page.get_by_label("Mini 2's name").fill("Odo")
    with phone.page.expect_navigation():
        phone.press("Save").sees("changed on another phone").press("Keep both")
    kept = [(each.name, each.player, each.minis[1].name) for each in warbands.by_name().values()]
    assert kept == [("Wolves", "Bo", ""), ("Wolves (copy)", "", "Odo")]
    phone.press("Delete").press("Delete it").sees("Army lists", "h1")
    assert list(warbands.by_name()) == [key]


def test_a_saved_warband_is_fielded_in_a_scenario_as_it_stands_today(serve, table, phones):
    warbands = Warbands(table.store.documents)
    key = warbands.add(parse_warband(wolves(player="Bo")))
    phone = phones(serve(table), "/new/teeny?scenario=the-well").sees("Shove", "#scenario-rules")
    phone.page.get_by_role("region", name="Second side").get_by_label("Saved warband").select_option("Wolves")
    warbands.replace(key, parse_warband(wolves(minis=[{"name": "Pup", "attack": 1, "speed": 2}])), None)
    phone.page.reload()
    phone.sees("Pup", "#warbands").press("Start").sees("Deployment", "h1")
    setup = table.snapshot.live.match.setup
    assert (setup.scenario.name, setup.name("B"), setup.sides.B.minis[0].name) == ("The well", "Bo", "Pup")
