import io
from dataclasses import replace

import pytest
from PIL import Image, ImageChops, ImageColor, ImageSequence

from companion.analysis import analyse
from companion.engine.values import Undo
from companion.report.battle_report import MAX_TURNS, battle_report
from companion.report.document import Report
from companion.report.exports.markdown import markdown
from companion.report.images.board import centre
from companion.report.images.canvas import BRASS, PAPER, Canvas
from companion.report.images.diagram import BAR
from companion.report.images.pieces import COLOURS
from companion.report.images.replay import MAX_SHOTS, SLIDE, write_replay
from tests.companion.report.matches import SKIRMISH, battle, do, rolls, shelved, skirmish


@pytest.fixture
def report_of(table):
    def make(record, evaluated=False):
        match_id = shelved(table.store, record)
        listing, match = table.store.matches.listing(match_id), table.store.matches.load(match_id)
        return Report(listing, match, analyse(match)) if evaluated else Report.of_dice(listing, match)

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
    assert [turn.summary for turn in (first, second)] == ["Bo loses Blue 1.", "Bo loses Blue 2."]
    assert "Red 1 moves to b2 and attacks Blue 1. A 5 hits, and Blue 1 is slain." in [
        told.words for told in first.passages
    ]
    assert [sum(bool(told.turned) for told in turn.passages) for turn in (start, first)] == [0, 1]


def test_a_battle_is_told_with_its_narration_beside_the_blow(report_of):
    ((words, narration, turned),) = battle_report(report_of(battle())).turns[1].passages
    assert (words.endswith("Briar dies."), narration) == (True, ("The gate groans.",))
    assert turned.startswith("Watch: 1 fighting")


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
    undone = Report.of_dice(report.listing, report.match.play(Undo()))
    assert [battle_report(each).turns[1].summary for each in (report, undone)] == ["Bo loses Blue 1.", "Nobody falls."]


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
