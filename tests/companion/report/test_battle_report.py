import io
from base64 import b64encode
from dataclasses import replace

import pytest
from PIL import Image, ImageChops, ImageColor, ImageSequence

from companion.analysis import analyse, analyse_dice
from companion.engine.values import Undo
from companion.report.battle_report import MAX_TURNS, battle_report
from companion.report.document import Report
from companion.report.exports.markdown import markdown
from companion.report.images.board import centre
from companion.report.images.canvas import BRASS, PAPER, Canvas
from companion.report.images.diagram import BAR
from companion.report.images.pieces import COLOURS
from companion.report.images.replay import MAX_SHOTS, SLIDE, write_replay
from tests.companion.games.narrative.battles import record as two_a_side
from tests.companion.report.matches import SKIRMISH, battle, do, rolls, shelved, skirmish


@pytest.fixture
def report_of(table):
    def make(record, evaluated=False):
        match_id = shelved(table.store, record)
        listing, match = table.store.matches.listing(match_id), table.store.matches.load(match_id)
        return Report(listing, match, analyse(match) if evaluated else analyse_dice(match))

    return make


def colour_at(image, square, across=-24, down=0):
    x, y = centre(square)
    return image.convert("RGB").getpixel((x + across, BAR + y + down))


def is_near(pixel, colour):
    return all(abs(a - b) < 16 for a, b in zip(pixel, ImageColor.getrgb(colour), strict=True))


def opened(turn):
    return Image.open(io.BytesIO(turn.picture.data))


def replay_of(report):
    write_replay(report, file := io.BytesIO())
    return Image.open(file)


def test_each_turn_says_who_fell_and_what_turned_it(report_of):
    start, first, second = battle_report(report_of(skirmish(), evaluated=True)).turns
    assert first.summary == "Blue 1 fell, leaving Ann with two against one."
    assert second.summary == "Blue 2 fell, leaving the field to Ann."
    [(words, _, lead, sums)] = [each for each in (*start.paragraphs, *first.paragraphs) if each.lead]
    assert (lead, words) == ("Ann took the lead.", "Red 1 moved in and picked off Blue 1.")
    assert "% → " in sums


def test_a_battle_is_told_with_its_narration_beside_the_blow_and_its_sums_apart(report_of):
    _, blow, ending = battle_report(report_of(battle())).turns[1].paragraphs
    assert blow[:3] == ("Ash cut down Briar.", ("The gate groans.",), "Watch finished it.")
    assert ("Ash rolls 6" in blow.sums, ending.words) == (True, "Watch won the day.")


@pytest.mark.parametrize(
    ("dead", "winner", "verdict"),
    [
        ("", "A", "Watch won a fight that cost no lives."),
        ("Ash Bo", "A", "Watch won a fight that cost each side one dead."),
        ("Ash", "A", "Watch won, but at the cost of one dead."),
        ("Bo", "A", "Watch won without a loss, and Cult buried one."),
        ("Ash Bo Bex", "A", "Watch wiped out Cult at the cost of one dead."),
        ("Ash Bo Bex", "draw", "It ended in a draw that cost Cult two dead and Watch one."),
    ],
)
def test_the_verdict_says_what_the_result_cost(report_of, dead, winner, verdict):
    deaths = [do("correct", unit=unit, chit="dead", by=1) for unit in dead.split()]
    assert report_of(two_a_side() | {"commands": [*deaths, do("finish", winner=winner)]}).verdict == verdict


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_battle_is_drawn_on_its_map_if_that_can_be_read(report_of, is_damaged):
    Image.new("RGB", (640, 320), "lime").save(picture := io.BytesIO(), "JPEG")
    plain = battle()
    plain["setup"]["picture"] = b64encode(picture.getvalue()[: 200 if is_damaged else None]).decode()
    plain["setup"]["areas"][0]["at"] = [50, 50]
    drawn = opened(battle_report(report_of(plain)).turns[0]).convert("RGB")
    assert is_near(drawn.getpixel((5, BAR + 5)), PAPER if is_damaged else "lime")
    assert is_damaged or is_near(drawn.getpixel((320 - 11, BAR + 130)), COLOURS["red"]), "Ash, above the gate's pin"


def test_the_players_own_counters_are_explained_drawn_and_listed_among_the_fates(report_of):
    record = battle()
    record["setup"]["counters"] = [{"name": "Experience", "by": 1, "on": "attack", "every": 3}, {"name": "Pinned"}]
    record["setup"]["sides"]["A"]["units"][0]["counters"] = {"Experience": 2, "Pinned": 1}
    report = report_of(record)
    assert report.scene(0).pieces[0].notes == ("Experience 2", "Pinned")
    assert "\nExperience: +1 to its attacks for every 3.\n" in markdown(report)
    assert "| Ash | Unhurt; Experience 2 and Pinned | 1 |" in markdown(report)


def test_a_turn_has_the_cameras_picture_of_its_end_or_else_a_diagram(report_of):
    start, first, _ = battle_report(report_of(skirmish()), {18: b"the camera's"}.get).turns
    assert (first.picture.name, first.picture.data) == ("turn-1.jpg", b"the camera's")
    assert is_near(colour_at(opened(start), "a1"), COLOURS["red"])
    assert is_near(colour_at(opened(start), "c4"), COLOURS["blue"])


def test_a_diagram_shows_faces_and_terrain_and_passes_over_a_damaged_portrait(report_of):
    record = skirmish(commands=SKIRMISH[:4])
    record["setup"]["scenario"] = {"objectives": ["e2"], "blocked": ["a6"], "cover": ["c6"]}
    Image.new("RGB", (160, 160), "lime").save(face := io.BytesIO(), "JPEG")
    report = replace(report_of(record), portraits={"A1": face.getvalue(), "B1": b"no picture"})
    picture = opened(battle_report(report).turns[0])
    assert is_near(colour_at(picture, "a1"), "lime")
    assert is_near(colour_at(picture, "c4"), COLOURS["blue"])
    assert is_near(colour_at(picture, "e2", 0), BRASS)
    assert len({colour_at(picture, square) for square in ("a6", "c6", "e6")}) == 3


def test_only_the_story_that_stands_is_told(report_of):
    report = report_of(skirmish(commands=SKIRMISH[:11]))
    match = report.match.play(Undo())
    undone = Report(report.listing, match, analyse_dice(match))
    assert [battle_report(each).turns[1].summary[:11] for each in (report, undone)] == ["Blue 1 fell", "Nobody fell"]


def test_the_replay_loops_from_the_opening_to_the_end(report_of):
    replay = replay_of(report_of(skirmish()))
    first, *_, last = (frame.convert("RGB") for frame in ImageSequence.Iterator(replay))
    assert replay.info["loop"] == 0
    assert [is_near(colour_at(frame, "c4"), COLOURS["blue"]) for frame in (first, last)] == [True, False]
    assert [is_near(colour_at(frame, "e3"), COLOURS["red"]) for frame in (first, last)] == [False, True]


def test_a_very_long_match_makes_a_report_and_a_replay_of_bounded_size(report_of):
    def turn(to):
        return [*rolls(1, 2), do("end", mini="B1"), do("move", mini="A1", to=to), *ends]

    ends = [do("end", mini=mini) for mini in ("A1", "A2", "B2")]
    report = report_of(skirmish(commands=SKIRMISH[:4] + (turn("a2") + turn("a1")) * 45))
    turns = battle_report(report, lambda depth: b"a photo").turns
    assert (len(turns), turns[-1].title) == (MAX_TURNS + 1, f"Turns {MAX_TURNS} to 91")
    assert 2 < replay_of(report).n_frames <= min(90, MAX_SHOTS * (len(SLIDE) + 1))


@pytest.mark.parametrize(
    "text", ["W" * 100, "i " * 300, "🐉" * 50 + "龍" * 50, "a\u0301" * 80, "\x1b\n\u202e" * 9 + "x"]
)
def test_text_keeps_to_its_place(text):
    canvas = Canvas(300, 150)
    canvas.text((50, 30), text, 20, 200)
    canvas.paragraph((50, 50, 250, 110), text, 20)
    left, _, right, bottom = ImageChops.difference(canvas.image, Image.new("RGB", (300, 150), PAPER)).getbbox()
    assert (left >= 48, right <= 252, bottom <= 110) == (True, True, True)


def test_two_japanese_names_are_two_different_pictures():
    first, second = Canvas(100, 40), Canvas(100, 40)
    first.text((0, 20), "山田", 20, 100)
    second.text((0, 20), "花子", 20, 100)
    assert first.image != second.image
