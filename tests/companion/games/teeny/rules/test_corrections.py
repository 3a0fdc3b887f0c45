from companion.engine.record import imported, opening, parse_record
from companion.engine.values import Concede, Undo
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import Attack, Correct, Knockdown, Move
from tests.companion.games.teeny.rules.diagrams import DUEL, Play, teeny
from tests.web import records


def test_a_mini_can_be_moved_without_spending_its_go():
    match = teeny(DUEL, to_act="c4").correct(mini="c4", at="a6")
    assert (match.state.minis["c4"].at, match.up) == ("a6", ["c4", "a1"])
    assert match.match.told(match.match.now) == ["Corrected: Red 1 is on a6."]


def test_a_correction_can_be_undone():
    match = teeny(DUEL, to_act="c4")
    before = match.state
    assert match.correct(mini="d4", down=True).do(Undo()).state == before


def test_two_minis_can_swap_squares_but_never_share_one():
    match = teeny(DUEL, to_act="c4")
    assert match.refusal(Correct(mini="c4", at="a1")) == "There is already a mini on a1."
    assert match.correct(mini="c4", swap="a1").state.on("a1").id == "c4"


def test_removing_the_last_mini_wins_and_restoring_it_reopens_the_match():
    match = teeny(DUEL, to_act="c4").correct(mini="d4", slain=True).correct(mini="f6", slain=True)
    assert match.state.winner == "A"
    assert match.refusal(Correct(mini="d4", slain=False)) == "Blue 2 is off the board: say which square it goes on."
    assert match.correct(mini="d4", at="e5").waiting == "activation"


def test_no_correction_reopens_a_match_that_was_conceded():
    assert teeny(DUEL, to_act="c4").do(Concede("B")).correct(mini="d4", at="e5").state.winner == "A"


def test_play_goes_on_when_a_correction_removes_the_mini_that_it_was_waiting_for():
    assert teeny(DUEL, to_act="c4").attack("c4", "d4").correct(mini="c4", slain=True).up == ["f6", "d4"]
    assert teeny(DUEL, to_act="c4").attack("c4", "d4").hit_die(6).correct(mini="d4", slain=True).up == ["c4"]


def test_a_changed_speed_changes_who_is_up():
    match = teeny(DUEL, to_act="c4").correct(mini="f6", speed=6)
    assert (match.state.step, match.up) == (6, ["f6"])


def test_specials_can_be_set():
    assert teeny(DUEL, to_act="c4").correct(side="B", specials=5).state.specials == {"A": 2, "B": 5}


def test_what_was_refused_can_be_allowed_unless_it_is_impossible():
    match = teeny(DUEL, to_act="c4")
    assert match.refusal(Correct(allow=Move("c4", "d4"))) == "There is already a mini on d4."
    assert match.correct(allow=Move("c4", "a6")).state.actor.at == "a6"


def test_an_allowed_hit_with_nobody_in_range_still_offers_a_target():
    match = teeny(DUEL, to_act="a1").correct(allow=Attack("a1")).hit_die(6)
    assert match.do(*GAME.prompt(match.state).choices[0].commands).waiting == "save"


def test_one_thing_is_corrected_at_a_time():
    refusal = teeny(DUEL, to_act="c4").refusal(Correct(mini="c4", down=True, side="A", specials=1))
    assert refusal.startswith("Correct one thing at a time")


def hit(down=False, die=4, **options):
    """Red's c4 has hit Blue's d4, which is A2 S3."""
    match = teeny(DUEL, to_act="c4", **options)
    return (match.correct(mini="d4", down=True) if down else match).attack("c4", "d4").hit_die(die)


def last_told(match):
    return match.match.told(match.match.now)


def test_a_mini_corrected_to_standing_during_its_save_saves_once():
    match = hit(down=True).correct(mini="d4", down=False)
    assert last_told(match) == ["Corrected: Blue 2 is standing.", "Blue 2 need save only once."]
    assert (match.save_die(4).waiting, match.slain) == ("activation", [])


def test_a_mini_corrected_to_standing_between_its_saves_has_saved():
    match = hit(down=True).save_die(4).correct(mini="d4", down=False)
    assert (match.waiting, match.slain) == ("activation", [])


def test_a_mini_corrected_to_down_during_its_save_saves_twice():
    assert hit().correct(mini="d4", down=True).save_die(4).save_die(3).slain == ["d4"]


def test_a_mini_corrected_to_speed_six_during_its_save_has_none():
    assert hit().correct(mini="d4", speed=6).slain == ["d4"]
    assert hit(switches={"six_saves": True}).correct(mini="d4", speed=6).waiting == "save"


def test_the_dice_of_the_open_strike_are_judged_by_the_corrected_stats():
    missed = hit(die=4).correct(mini="c4", attack=4)
    assert (missed.waiting, last_told(missed)[-1]) == ("activation", "The 4 now misses.")
    assert hit(down=True).save_die(4).correct(mini="d4", speed=4).slain == ["d4"]


def test_a_strike_that_could_not_have_been_made_costs_nothing():
    for declare, correction in [
        (Attack("c4", "d4", focus=True), {"at": "f1"}),
        (Knockdown("c4", "d4"), {"down": True}),
    ]:
        match = teeny(DUEL, to_act="c4").do(declare).correct(mini="d4", **correction)
        assert match.state == teeny(DUEL, to_act="c4").correct(mini="d4", **correction).state


def test_a_mini_that_is_moved_after_the_hit_must_still_save():
    assert hit().correct(mini="d4", at="f1").waiting == "save"


def test_an_attack_that_was_allowed_outlasts_a_correction():
    match = teeny(DUEL, to_act="a1").correct(allow=Attack("a1")).hit_die(6)
    assert match.correct(mini="f6", down=True).waiting == "target"


def test_the_go_follows_a_correction_to_who_has_acted():
    assert teeny(DUEL, to_act="c4").correct(mini="c4", acted=True).up == ["f6", "d4"]
    assert teeny(DUEL, to_act="c4").end("c4").correct(mini="c4", acted=False).up == ["c4", "a1"]


def test_a_mini_put_on_the_board_in_deployment_is_its_sides_placement():
    match = Play(opening(parse_record(records.teeny(a=[(2, 4)] * 2, b=[(2, 3)] * 2)))).correct(mini="B1", at="f6")
    assert (match.state.first, match.state.side) == ("B", "A")
    assert match.correct(mini="A1", at="a1").state.side == "B"


def test_a_correction_stored_by_the_first_release_opens_to_the_state_that_it_had():
    down = {"do": "correct", "mini": "B1", "down": True}
    hit_it = [{"do": "attack", "mini": "A1", "target": "B1"}, records.roll(6)]
    stood = {"event": "mini-corrected", "mini": "B1", "at": "c5", "attack": 2, "speed": 3}
    stood |= {"down": False, "slain": False, "acted": False}
    match, _ = imported(parse_record(records.duel(down, *hit_it, down | {"down": False, "events": [stood]})))
    assert (match.state.target.down, match.state.strike.saves_left) == (False, 2)
