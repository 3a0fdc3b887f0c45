import pytest

from companion.engine.record import parse_command, parse_record
from companion.engine.signals import Blind, View
from companion.engine.squares import SQUARES
from companion.listeners.picture_recorder import PictureRecorder, pictures_by_moment
from tests.companion.report.matches import SKIRMISH, battle, do, rolls, skirmish

DEPLOYED = {"a1": "A", "c1": "A", "c4": "B", "f6": "B"}


class Studio:
    """A camera whose picture is just a name, over a table that is played by hand."""

    def __init__(self, table, pictures, record):
        self.table, self.pictures, self.recorder = table, pictures, PictureRecorder(pictures)
        self.id = table.start(parse_record(record)).id

    def sees(self, name, **changes):
        letters = "".join((DEPLOYED | changes).get(square, ".") for square in SQUARES)
        view = View(0, tuple(letters[at : at + 6] for at in range(0, 36, 6)))
        self.recorder.on_view(view, lambda: b"\xff\xd8" + name.encode() + b"\xff\xd9")
        self.recorder.follow(self.table.snapshot.live)

    def plays(self, *commands):
        game = self.table.snapshot.live.match.game
        self.recorder.follow(self.table.submit(self.id, [parse_command(game, each) for each in commands]))

    def shown(self):
        revisions = pictures_by_moment(self.table.snapshot.live.match, self.pictures.revisions(self.id))
        return [None if n is None else self.pictures.get(self.id, n)[2:-2].decode() for n in revisions]


@pytest.fixture
def studio(table, pictures):
    """Ann's a1 is to act, and the camera has just been switched on."""
    studio = Studio(table, pictures, skirmish(commands=SKIRMISH[:7]))
    studio.sees("deployed")
    return studio


def test_what_went_before_the_camera_has_no_picture_and_one_picture_lasts_while_nothing_moves(studio):
    assert studio.shown() == [None] * 4 + ["deployed"] * 4
    assert len(studio.pictures.revisions(studio.id)) == 1


def test_a_move_that_is_stored_only_once_the_next_mini_has_moved_gets_its_own_picture(studio):
    studio.sees("first moved", a1=".", b2="A")
    studio.sees("both moved", a1=".", b2="A", c1=".", d2="A")
    studio.plays(do("move", mini="A1", to="b2"), do("end", mini="A1"))
    studio.plays(do("move", mini="A2", to="d2"))
    assert studio.shown()[7:] == ["deployed", "first moved", "first moved", "both moved"]


def test_the_slain_that_is_lifted_late_is_gone_from_the_picture(studio):
    studio.sees("moved", a1=".", b2="A")
    studio.plays(do("move", mini="A1", to="b2"), do("attack", mini="A1", target="B1"), *rolls(5, 2))
    assert studio.shown()[-1] == "moved"
    studio.sees("lifted", a1=".", b2="A", c4=".")
    studio.sees("another is on its way", a1=".", b2="A", c4=".", c1=".", d2="A")
    assert studio.shown()[-2:] == ["moved", "lifted"]


def test_an_undone_move_takes_its_picture_with_it(studio):
    studio.sees("wrong way", a1=".", a2="A")
    studio.plays(do("move", mini="A1", to="a2"))
    studio.plays(do("undo"))
    assert studio.shown()[-1] == "deployed"
    studio.sees("right way", a1=".", b2="A")
    studio.plays(do("move", mini="A1", to="b2"))
    assert studio.shown()[-2:] == ["deployed", "right way"]


def test_a_square_that_was_only_passed_through_has_no_picture(studio):
    studio.sees("arrived", a1=".", a3="A")
    studio.plays(do("move", mini="A1", to="a2"), do("move", mini="A1", to="a3"))
    assert studio.shown()[-2:] == [None, "arrived"]


def test_a_camera_that_is_lost_does_not_pass_off_an_old_picture(studio):
    studio.recorder.on_view(Blind(0), lambda: None)
    studio.plays(do("move", mini="A1", to="b2"))
    assert studio.shown()[-2:] == ["deployed", None]


def test_a_restart_does_not_replace_a_good_picture_with_a_worse_one(studio):
    studio.recorder = PictureRecorder(studio.pictures)
    studio.sees("half packed away", a1=".", c1=".")
    assert studio.shown()[-1] == "deployed"


def test_a_game_without_squares_gets_a_picture_whenever_the_board_changes(table, pictures):
    record = battle()
    studio = Studio(table, pictures, record | {"commands": []})
    studio.sees("opening")
    studio.plays(record["commands"][0])
    studio.plays(record["commands"][1])
    studio.sees("engaged", a1=".")
    assert studio.shown() == ["opening", "opening", "engaged"]
