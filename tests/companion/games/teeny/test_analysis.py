import msgspec
import pytest

from companion.analysis import analyse
from companion.analysis.model import Analysis
from companion.engine.match import Match
from companion.engine.values import Concede, Roll, Undo
from companion.games.teeny.presets import PRESETS, matchup
from companion.games.teeny.review import REPORTER
from companion.games.teeny.review.judgement import TeenyJudgement
from companion.games.teeny.review.tallies import count_specials, event_history
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import (
    Attack,
    Correct,
    Dash,
    End,
    Knockdown,
    Move,
    OutOfTurn,
    Place,
    Stand,
    UnknownRoll,
    UnknownRollOff,
    UseSpecial,
)
from companion.games.teeny.rules.decide import try_commands
from companion.games.teeny.rules.scenario import Scenario, Special
from companion.report.stepping import passages, steps
from tests.companion.games.teeny.ai.players import opponent
from tests.companion.games.teeny.ai.positions import played, unruly_match
from tests.companion.games.teeny.ai.test_odds import ATTACK, narrative
from tests.companion.games.teeny.ai.test_opponent import NO_STATS

DUEL = matchup([(1, 5)], [(2, 4)])
FACE_TO_FACE = [Place("A1", "c3"), Place("B1", "d3"), Roll(2), Roll(4)]


def match_of(*commands, setup=DUEL):
    match = Match.begin(GAME, setup)
    for command in commands:
        match = match.play(command)
    return match


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_any_match_is_covered_by_swings_that_add_up(seed):
    match = unruly_match(seed, length=70, setup=NO_STATS if seed % 4 == 0 else None)
    analysis = analyse(match)
    judged = analysis.judgement
    assert len(judged.chances) == len(match.moments())
    assert [swing.start for swing in judged.swings] + [match.now.depth] == [0] + [swing.end for swing in judged.swings]
    for swing in judged.swings:
        assert (swing.before, swing.after) == (judged.chances[swing.start], judged.chances[swing.end])
        assert swing.after - swing.before == pytest.approx(swing.luck + swing.choice + swing.drift)
        assert swing.words and "None" not in swing.words
    for_a = sum(roll.luck if roll.side == "A" else -roll.luck for roll in analysis.rolls)
    assert judged.accounts["A"].luck == pytest.approx(for_a) == -judged.accounts["B"].luck
    for mistake in judged.mistakes:
        assert try_commands(match.moments()[mistake.start].state, *mistake.better)
        assert mistake.loss > judged.noise
    assert msgspec.json.decode(msgspec.json.encode(analysis), type=Analysis[TeenyJudgement]) == analysis


def test_the_hard_opponent_gives_nothing_away():
    judged = analyse(played(PRESETS[1].setup, (opponent("hard"), opponent("hard")), seed=3)).judgement
    assert judged.mistakes == ()
    assert [account.given_away for account in judged.accounts.values()] == pytest.approx([0, 0], abs=1e-3)
    assert "won mostly on the dice" in judged.verdict


def test_passing_up_a_kill_is_a_clear_mistake_and_no_bad_luck():
    judged = analyse(match_of(*FACE_TO_FACE, End("A1"))).judgement
    worst = judged.mistakes[0]
    assert (worst.start, worst.side, worst.sure, worst.played_words) == (4, "A", "clear", "Pass with Red 1")
    assert worst.better[-1] == Attack("A1", "B1")
    assert worst.better_words.endswith("attack Blue 1")
    assert (judged.swings[-1].luck, judged.swings[-1].choice) == (0, -worst.loss)
    assert judged.swings[-1].words == "Red 1 passes."


def test_missing_on_a_1_is_bad_luck_and_a_turning_point():
    analysis = analyse(match_of(*FACE_TO_FACE, Attack("A1", "B1"), Roll(1)))
    swing = analysis.judgement.swings[-1]
    assert swing.luck == analysis.rolls[-1].luck < -0.25
    assert swing in analysis.judgement.turning_points
    assert swing.words == "Red 1 attacks Blue 1. A 1 misses."


def test_what_the_players_agree_on_is_neither_luck_nor_choice():
    judged = analyse(match_of(*FACE_TO_FACE, Correct(mini="B1", down=True), Concede("A"))).judgement
    assert [(swing.kind, swing.luck, swing.choice) for swing in judged.swings[-2:]] == [("agreement", 0, 0)] * 2
    assert judged.chances[-1] == 0
    assert judged.verdict.startswith("Red conceded.")


def test_what_was_undone_is_not_reviewed():
    undone, plain = analyse(match_of(*FACE_TO_FACE, End("A1"), Undo())), analyse(match_of(*FACE_TO_FACE))
    assert undone.judgement == plain.judgement
    assert undone.revision == plain.revision + 2


def test_specials_and_fates_are_counted():
    turn_1 = [Knockdown("A1", "B1"), Roll(4), Dash("A1", "b3"), End("A1")]
    turn_1 += [Stand("B1"), Attack("B1", "A1"), Roll(3), Roll(6), End("B1")]
    turn_2 = [
        Roll(3),
        Roll(3),
        Roll(5),
        Roll(1),
        Move("A1", "c3"),
        End("A1"),
        Attack("B1", "A1", True),
        Roll(2),
        Roll(1),
    ]
    judged = analyse(match_of(*FACE_TO_FACE, *turn_1, *turn_2)).judgement
    assert judged.accounts["A"].specials == {"rolled": 7, "focus": 0, "knockdown": 1, "dash": 1, "wasted": 0}
    assert judged.accounts["B"].specials == {"rolled": 5, "focus": 1, "knockdown": 0, "dash": 0, "wasted": 4}
    red, blue = judged.fates
    assert (red.slain_by, red.turn, red.depth, red.saves, blue.slew) == ("B1", 2, 22, 1, ("A1",))
    assert red.words == "Made one save, and fell to Blue 1 in turn 2."
    assert blue.words == "Slew Red 1, and lived to tell it."
    assert [swing.words for swing in judged.swings[2:5]] == [
        "Roll-off: Red 2 and Blue 4. Red goes first.",
        "Red 1 tries to knock down Blue 1 and Dashes to b3. A 4 works.",
        "Blue 1 stands up and attacks Red 1. It hits, but Red 1 saves with a 6.",
    ]


def test_a_mini_that_a_correction_brings_back_was_slain_by_nobody():
    slaying = [Attack("A1", "B1"), Roll(6), Roll(1)]
    red, blue = analyse(match_of(*FACE_TO_FACE, *slaying, Correct(mini="B1", at="f6"))).judgement.fates
    assert (red.slew, blue.slain, blue.slain_by) == ((), False, None)


def test_a_match_that_has_not_begun_has_one_chance():
    judged = analyse(match_of(setup=PRESETS[0].setup)).judgement
    assert judged.chances == pytest.approx((0.5,))
    assert judged.verdict == "Nothing has been played yet."


def test_progress_climbs_to_the_whole():
    heard = []
    analyse(match_of(*FACE_TO_FACE), heard.append)
    assert heard == [0, 0.25, 0.5, 1]


def test_the_narrative_game_has_dice_but_no_win_chances():
    analysis = analyse(narrative([*ATTACK, {"do": "roll", "value": 6}]))
    assert analysis.judgement is None
    assert [(roll.outcome, roll.luck) for roll in analysis.rolls] == [("Kill", None)]
    assert analysis.dice["A"].faces == (0, 0, 0, 0, 0, 1)


def test_stats_given_at_the_table_count_as_the_warband_and_not_as_choices():
    strong = [Place(f"A{number}", f"a{number}", 2, 2) for number in (1, 2, 3)]
    weak = [Place(f"B{number}", f"f{number}", 5, 6) for number in (1, 2, 3)]
    placements = [place for pair in zip(strong, weak, strict=True) for place in pair]
    judged = analyse(match_of(*placements, Roll(1), Roll(2), End("B1"), setup=NO_STATS)).judgement
    assert [account.choices for account in judged.accounts.values()] == [0, 1]
    assert "Red had the stronger warband" in judged.verdict


def test_a_roll_off_is_all_luck_however_often_it_is_tied():
    swing = analyse(match_of(*FACE_TO_FACE[:2], Roll(3), Roll(3), Roll(1), Roll(6))).judgement.swings[-1]
    assert (swing.kind, swing.choice) == ("roll-off", 0)
    assert swing.luck == pytest.approx(swing.after - swing.before)
    assert swing.luck != 0


def test_dice_that_nobody_gave_are_left_out_of_luck():
    unsaid = [UnknownRollOff("A"), OutOfTurn("B1"), Attack("B1", "A1"), UnknownRoll(False), End("B1")]
    analysis = analyse(match_of(*FACE_TO_FACE[:2], *unsaid, Attack("A1", "B1"), UnknownRoll(True), UnknownRoll(False)))
    assert not analysis.rolls
    assert analysis.judgement.accounts["A"].luck == 0
    assert not any("None" in swing.words for swing in analysis.judgement.swings)
    assert analysis.judgement.verdict.startswith("Red won mostly on unrecorded dice")
    assert analysis.judgement.caveat.endswith("Luck leaves out 4 rolls that nobody gave the table.")


def test_a_go_out_of_turn_is_told_as_its_own_sides():
    match = match_of(*FACE_TO_FACE, OutOfTurn("B1"), Attack("B1", "A1"), Roll(1), End("B1"))
    swing, passage = analyse(match).judgement.swings[-1], passages(match, {})[-1]
    assert (swing.side, swing.words) == ("B", "Blue 1 attacks Red 1. A 1 misses.")
    assert (passage.side, passage.start) == ("B", 4)


def test_a_scenario_is_told_with_no_win_chance_luck_or_mistake():
    specials = (Special("Shove", "enemy", 1, 3, "push"), Special("Switch", "enemy", 2, 1, "swap"))
    setup = msgspec.structs.replace(DUEL, scenario=Scenario(objectives=("c3",), turns=1, specials=specials))
    shove, switch = UseSpecial("A1", "Shove", "B1"), UseSpecial("B1", "Switch", "A1")
    match = match_of(*FACE_TO_FACE, shove, Roll(3), End("A1"), switch, End("B1"), setup=setup)
    analysis = analyse(match)
    assert (analysis.judgement, {roll.luck for roll in analysis.rolls}) == (None, {None})
    told = {section.heading: section for section in REPORTER.sections(match, analysis, ())}
    assert list(told)[:2] == ["Where it turned", "The scenario"] and "Each mini's fate" in told
    assert "no win chances" in told["Where it turned"].blocks[-1].text
    assert count_specials(event_history(match), "B") == {
        "rolled": 4,
        "focus": 0,
        "knockdown": 0,
        "dash": 0,
        "home-made": 1,
        "wasted": 3,
    }
    assert [[(arrow.kind, arrow.start, arrow.to) for arrow in steps(match)[depth].arrows] for depth in (6, 8)] == [
        [("move", "d3", "e3")],
        [("strike", "e3", "c3"), ("move", "e3", "c3"), ("move", "c3", "e3")],
    ]
