"""The buttons, the OLED and the camera, through the real table."""

import random

import pytest

from companion.engine.record import parse_command, parse_record
from companion.engine.signals import BUTTONS, Blind, Press, Throw, ThrownDie, View
from companion.engine.squares import FILES, SQUARES
from companion.games.narrative.menu import PRESETS
from companion.games.narrative.rules.commands import Done, Engage, Move, Narrate
from companion.store import Store
from companion.table import Table
from tests.companion.games.narrative.battles import BOON, FLAW, ability, crunch, hazard, record

BANDS = [
    {"id": area, "squares": [file + rank for file in FILES for rank in ranks]}
    for area, ranks in (("yard", "12"), ("gate", "34"), ("crypt", "56"))
]


class Players:
    def __init__(self, plain, path=None):
        self.seconds, self.bases = 0.0, {}
        self.table = Table(Store(path), lambda: self.seconds)
        self.table.start(parse_record(plain) if isinstance(plain, dict) else plain)

    @property
    def live(self):
        return self.table.snapshot.live

    @property
    def state(self):
        return self.live.match.state

    @property
    def screen(self):
        return " | ".join((self.live.screen.headline, *self.live.screen.lines))

    @property
    def verdict(self):
        verdict = self.live.screen.verdict
        return verdict.word, verdict.die, verdict.detail

    @property
    def proposed(self):
        return [(move.unit, move.to) for move in self.live.prompt.pending]

    def press(self, buttons):
        for button in buttons.split():
            self.seconds += 0.5
            self.table.on_signal(Press(self.seconds, button))
        return self

    def tap(self, verb, **fields):
        self.table.submit(self.live.id, [parse_command(self.live.match.game, {"do": verb, **fields})])
        return self

    def choose(self, kind):
        self.table.submit(self.live.id, next(c for c in self.live.prompt.choices if c.kind == kind).commands)
        return self

    def look(self, unsure=(), hand=False):
        letters = "".join(self.bases.get(square, ".") for square in SQUARES)
        self.table.on_signal(
            View(self.seconds, tuple(letters[at : at + 6] for at in range(0, 36, 6)), unsure, hand=hand)
        )
        return self

    def hand(self):
        self.table.on_signal(View(self.seconds, None))
        return self

    def carry(self, *steps):
        """Each step, such as "a1 a3", is made under one hand."""
        for step in steps:
            start, end = step.split()
            self.bases[end] = self.bases.pop(start)
        return self.hand().look()


def watched(path=None, **given):
    """A's part of the movement phase, with the areas painted in bands and all four bases in the yard."""
    players = Players(record(**{"areas": BANDS, **given}), path)
    players.bases = {"a1": "A", "b1": "A", "e1": "B", "f1": "B"}
    return players.look().press("6 1")


def test_digits_answer_the_die_ok_is_done_and_undo_undoes():
    players = Players(record(tokens=(2, 0)))
    assert players.screen == "Turn 1 | Watch rolls | to go first"
    assert players.press("3").screen == "Turn 1 | Cult rolls | to beat ⚂"
    assert players.press("5").screen == "Cult | Move your units | OK when done"
    assert players.verdict == ("FIRST", 5, "Cult")
    assert (players.press("OK").state.side, players.table.snapshot.cue) == ("A", "turn")
    assert players.press("UNDO UNDO").state.gambit_die == 3


def test_a_die_that_the_camera_reads_answers_the_die_and_a_digit_corrects_it():
    players = Players(record())
    players.table.set_reads_dice(True)
    players.table.on_signal(Throw(0, (ThrownDie(3),)))
    assert (players.state.gambit_die, players.live.match.now.entry.command.read_at) == (3, 0)
    assert (players.press("5").state.gambit_die, players.live.match.now.entry.command.read_at) == (5, None)


def test_a_refused_press_buzzes_and_says_why():
    players = Players(record()).press("6 1 4")
    assert (players.table.snapshot.cue, players.live.screen.remark) == ("refused", "No die is awaited")
    assert not players.press("OK").live.screen.remark


def test_special_spends_a_token_on_the_boon_or_the_flaw_on_offer():
    players = Players(record(tokens=(1, 1), Ash=[BOON, FLAW, crunch("reach"), crunch("attack", -1)]))
    players.press("6 1 OK OK").tap("done").tap("done").tap("attack", unit="Ash", target="Bo")
    assert (players.screen, players.live.screen.pips.kept) == ("Ash | attacks Bo | ⚃+ or SPECIAL", 1)
    assert players.press("SPECIAL").verdict == ("MAIMED", None, "Bo")
    assert players.press("SPECIAL").table.snapshot.cue == "refused"
    players.press("UNDO UNDO").tap("attack", unit="Ash", target="Bo").press("6")
    assert (players.verdict, players.screen) == (("MAIMED", 6, "Bo"), "Cult | SPECIAL: Flaw it | OK: play on")
    assert (players.press("SPECIAL").state.units["Bo"].maimed, players.state.tokens("B")) == (False, 0)


def test_next_goes_through_the_choices_and_a_die_declares_the_one_selected():
    players = Players(record(Ash=[crunch("reach")])).press("6 1 OK OK NEXT NEXT")
    assert players.screen == "Ash | Attack Bex? | Roll it, or NEXT"
    assert players.press("6").state.units["Bex"].dead
    assert "Attack Bex?" in players.press("UNDO").screen
    assert players.press("NEXT").screen == "Ash | attacks Bo | Roll ⚂+"


def test_a_digit_rolls_the_suggested_attack_and_the_next_is_shown_after_its_verdict():
    players = Players(record(A=[crunch("reach")])).tap("define", counter={"name": "Pinned", "by": -1, "stacks": False})
    players.tap("tally", unit="Asp", counter="Pinned").press("6 1 OK OK 3")
    assert (players.verdict, players.screen) == (("INJURED", 3, "Bo"), "Asp | attacks Bo | Roll ⚃+")
    assert (players.press("6").verdict, players.screen) == (("MAIMED", 6, "Bo"), "Turn 2 | Watch rolls | to go first")
    assert (players.press("2 4").state.turn, players.state.side) == (2, "B")


def test_special_pays_for_the_boon_of_the_attack_that_next_has_picked():
    players = Players(record(tokens=(1, 0), Ash=[BOON, crunch("reach")])).press("6 1 OK OK NEXT NEXT SPECIAL")
    assert [unit.dead for unit in players.state.army("B")] == [False, True]


def test_hazards_take_only_their_dice_and_a_forfeit_is_picked_with_next():
    players = Players(record(A=[hazard("injury", resist=True), ability("dead", -1)], Bo=[BOON]))
    players.tap("correct", unit="Bo", chit="dead", by=1).press("6 1 OK OK")
    assert "Ash | resists injury" in players.screen
    assert [unit.injury for unit in players.press("1 6").state.army("A")] == [1, 0]
    players.tap("special", unit="Asp", trait="dead", target="Bo").press("6 NEXT OK")
    assert players.state.units["Bo"].traits == ()


def test_a_carried_base_proposes_a_move_that_ok_carries_out():
    players = watched().carry("a1 c3")
    assert (players.proposed, players.state.journeys) == ([("Ash", "gate")], ())
    assert "Ash moves | to gate" in players.screen
    assert (players.press("OK").state.units["Ash"].area, players.proposed) == ("gate", [])


def test_changing_your_mind_is_free():
    players = watched().carry("a1 c3").carry("c3 c5")
    assert players.proposed == [("Ash", "crypt")]
    assert players.carry("c5 c2").proposed == []


def test_next_or_a_phone_says_which_unit_it_was_and_the_base_is_known_from_then_on():
    players = watched().carry("a1 c3")
    assert players.press("NEXT").proposed == [("Asp", "gate")]
    assert [way.unit for way in players.choose("instead").state.journeys] == ["Ash"]
    players = watched().carry("a1 c3").press("NEXT").carry("b1 d3").press("OK OK 6 1")
    assert players.carry("c3 c4").carry("c4 c6").proposed == [("Asp", "crypt")]


@pytest.mark.parametrize("slow", [lambda players: players.press("SPECIAL"), lambda players: players.choose("slow")])
def test_the_opponent_may_slow_it_and_putting_it_back_is_no_move(slow):
    players = slow(watched().carry("a1 c3"))
    assert (players.state.units["Ash"].slowed, players.proposed) == (True, [])
    assert "Put Ash back in yard." in players.screen
    assert "back" not in players.carry("c3 a1").screen
    assert players.press("OK OK 6 1").carry("a1 c3").proposed == [], "it has arrived, and the base follows"


def test_a_base_that_follows_a_move_made_on_the_phone_proposes_nothing():
    assert watched().tap("move", unit="Asp", to="gate").carry("a1 c3").proposed == []


def test_a_nudge_a_lifted_base_a_stray_blob_and_an_unsure_square_are_no_moves():
    players = watched().carry("a1 c2")
    del players.bases["f1"]
    players.bases["d4"] = "A"
    assert players.look().proposed == []
    players.bases["c6"] = players.bases.pop("b1")
    assert players.look(unsure=("c6", "b1")).proposed == []


def test_a_base_may_be_lifted_in_one_view_and_land_in_another():
    players = watched()
    del players.bases["a1"]
    players.look().bases["a5"] = "A"
    assert players.look().proposed == [("Ash", "crypt")]


def test_two_bases_under_one_hand_are_followed_only_if_one_story_fits():
    assert sorted(to for _, to in watched().carry("a1 a3", "b1 b5").proposed) == ["crypt", "gate"]
    players = watched(areas=[*BANDS[:2], {"id": "crypt", "squares": ["a5"]}, {"id": "well", "squares": ["f5"]}])
    players.carry("a1 a3").press("OK OK 6 1").carry("a3 a5", "b1 f5")
    assert (players.proposed, "Several bases moved" in players.live.screen.remark) == ([], True)


def test_a_base_moved_too_early_is_asked_back_and_counts_once_its_side_is_up():
    players = watched().carry("e1 e3")
    assert ("Put e3 back in yard." in players.screen, players.table.snapshot.cue) == (True, "refused")
    assert players.press("OK").proposed == [("Bo", "gate")]


def test_ok_waits_for_the_arm_to_leave():
    players = watched().hand().press("OK")
    assert players.state.side == "A"
    assert players.carry("a1 a3").state.units["Ash"].area == "gate"


def test_a_base_seen_under_a_hand_is_not_a_move_until_the_hand_has_gone():
    players = watched()
    players.bases["c3"] = players.bases.pop("a1")
    assert players.look(hand=True).proposed == []
    assert players.look().proposed == [("Ash", "gate")]


def test_an_undone_move_is_not_read_again():
    players = watched().carry("a1 c3").press("OK UNDO")
    assert players.proposed == [("Ash", "gate")]
    assert players.press("UNDO").hand().look().proposed == []
    assert (players.carry("c3 a1").proposed, players.state.phase) == ([], "movement")


@pytest.mark.parametrize(
    ("command", "declared"), [(Narrate("Go"), "gate"), (Move("Ash", "crypt"), "crypt"), (Engage("Ash", "Bo"), None)]
)
def test_a_script_commits_the_proposal_or_takes_its_place(command, declared):
    players = watched().carry("a1 c3")
    players.table.submit(players.live.id, [command])
    assert [(way.unit, way.to) for way in players.state.journeys] == [("Ash", declared)]


def test_areas_can_be_painted_in_mid_battle_and_without_paint_the_camera_is_ignored():
    players = watched(areas=None).carry("a1 c3")
    assert players.proposed == []
    players.carry("c3 a1").tap("paint", squares={area["id"]: area["squares"] for area in BANDS})
    assert players.carry("a1 c3").proposed == [("Ash", "gate")]


def test_a_proposal_outlasts_a_restart_and_a_lost_camera_jams_nothing(tmp_path):
    players = watched(tmp_path / "table.sqlite").carry("a1 c3")
    players.table.store.close()
    players.table = Table(Store(tmp_path / "table.sqlite"), lambda: players.seconds)
    assert players.proposed == [("Ash", "gate")]
    players.hand().table.on_signal(Blind(players.seconds))
    assert players.press("OK").state.units["Ash"].area == "gate"
    players.table.store.close()


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.name)
def test_a_ready_battle_can_be_played_by_buttons_alone(preset):
    lot, players = random.Random(1), Players(preset.record())
    for _ in range(300):
        players.press(lot.choice([*BUTTONS, "NEXT", "NEXT", "OK", "OK", "OK"]))
        assert 1 <= len(players.live.screen.lines) <= 2
    assert players.state.turn > 2


def test_no_handling_of_the_bases_makes_a_command_by_itself_or_offers_one_that_is_refused():
    lot, players = random.Random(2), watched()
    for _ in range(400):
        depth = players.live.match.now.depth
        free = [square for square in SQUARES if square not in players.bases]
        steps = zip(lot.sample(sorted(players.bases), 2), lot.sample(free, lot.randint(1, 2)), strict=False)
        players.carry(*map(" ".join, steps))
        assert players.live.match.now.depth == depth
        if lot.random() < 0.5:
            players.press(lot.choice(["OK", "OK", "NEXT", "SPECIAL", "UNDO", "6", "1"]))
        elif choices := players.live.prompt.choices:
            choice = lot.choice(choices)
            players.table.submit(players.live.id, choice.commands)
    assert any(isinstance(moment.entry.command, Done) for moment in players.live.match.moments()[1:])
