"""The evaluator of Teeny: how fast it is, how well it plays, and how far its figures can be trusted.

    python -m tests.benchmarks.review [timing] [strength] [ladder] [calibration] [mistakes] [balance] [scenarios]
        [scenario_calibration]

With no part named it runs them all, which takes about half an hour; `timing` takes under a minute. All games are
seeded, go through the real rules, and share no seed with the games that the weights were fitted on.
"""

import argparse
import os
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from itertools import count, groupby, islice, pairwise
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, median, quantiles
from tempfile import TemporaryDirectory

import msgspec
from msgspec import structs

from companion.analysis import analyse
from companion.analysis.model import for_side
from companion.analysis.playtests import GAMES as PLAYTEST_GAMES
from companion.analysis.playtests import Summary
from companion.engine.record import exported, imported, opening_record, written
from companion.engine.values import SIDES, Roll, Undo, other
from companion.games.teeny import ai
from companion.games.teeny.ai import choose
from companion.games.teeny.ai.fitting import random_setup
from companion.games.teeny.ai.search import RESULTS, awaits_die, play, play_legal, win_chance
from companion.games.teeny.playtest import play_game
from companion.games.teeny.presets import PRESETS, matchup
from companion.games.teeny.rules.prompt import prompt
from companion.games.teeny.rules.setup import ATTACKS, MAX_MINIS, SPEEDS
from companion.games.teeny.rules.state import start
from companion.games.teeny.scenarios import BUILT_IN
from companion.jobs import Worker
from companion.library.analyses import Reviewer
from companion.store import Store
from companion.table import Table
from tests.companion.games.teeny.ai.measuring import BOTH_HARD, mean_and_error, without_luck
from tests.companion.games.teeny.ai.players import at_random, greedy, greedy_without_specials, opponent
from tests.companion.games.teeny.ai.positions import played, states_of
from tests.companion.games.teeny.rules.chance import any_scenario_match

GAMES = 1000
LADDER_GAMES = 200
SCENARIO_GAMES = 100
RANDOM_SCENARIOS, FURTHER_GAMES = 40, 40
DICE_SAMPLED = 0.05
EASY, FAIR, HARD = map(opponent, ("easy", "fair", "hard"))


def report(what, figure, target="", met=True):
    print(
        f"  {what:<52}{figure:<44}{target and f'target: {target}, ' + ('met' if met else 'NOT MET')}".rstrip(),
        flush=True,
    )


def share(results):
    mean, error = mean_and_error(results)
    return f"{mean:.1%} ± {error:.1%}"


def mirrored(seed, size=5):
    """Every stat is as likely as any other."""
    random = Random(f"warband {seed}")
    warband = [(random.choice(ATTACKS), random.choice(SPEEDS)) for _ in range(size)]
    return matchup(warband, warband)


def all_at_once(speed):
    """The most work for a search: any of eight minis may act."""
    warband = [(ATTACKS[number % len(ATTACKS)], speed) for number in range(MAX_MINIS)]
    return matchup(warband, warband)


def cpu_seconds(function, *args):
    began = time.process_time()
    function(*args)
    return time.process_time() - began


def entries_of(match):
    return [moment.entry for moment in match.moments()[1:]]


def timing():
    """Processor time on one core."""
    kinds = {
        "five a side": [played(mirrored(seed), (FAIR, greedy), seed) for seed in range(8)],
        "eight a side": [played(mirrored(seed, MAX_MINIS), (FAIR, greedy), seed) for seed in range(3)],
        "eight a side, all of one Speed": [played(all_at_once(speed), (FAIR, greedy), speed) for speed in SPEEDS],
        "the same between beginners": [played(all_at_once(speed), (EASY, EASY), speed) for speed in SPEEDS],
    }
    for kind, matches in kinds.items():
        states = [state for match in matches for state in states_of(match) if not (awaits_die(state) or state.winner)]
        choosing = [cpu_seconds(choose, state, "hard", 0) for state in states]
        prompting = [cpu_seconds(prompt, state) for state in states]
        figure = f"median {median(choosing) * 1000:.0f} ms, worst {max(choosing) * 1000:.0f} ms"
        report(f"choosing, {kind}", figure, "300 ms", max(choosing) <= 0.3)
        report("  beside listing the legal choices", f"worst {max(prompting) * 1000:.0f} ms")
        reviewing = [cpu_seconds(analyse, match) for match in matches]
        replaying = [cpu_seconds(imported, exported(match, entries_of(match))) for match in matches]
        figure = f"median {median(reviewing):.1f} s, worst {max(reviewing):.1f} s"
        report(f"reviewing, {kind}", figure, "5 s", max(reviewing) <= 5)
        report("  beside importing the match", f"worst {max(replaying):.2f} s")
    report("estimating a matchup", f"{cpu_seconds(ai.estimate, PRESETS[-1].setup) * 1000:.1f} ms")
    commands_during_review(kinds["five a side"][0])


def commands_during_review(match):
    """The one figure by the wall clock: how long the table takes to answer."""
    store, entries = Store(), entries_of(match)
    reviewed, in_play = (store.matches.add(exported(match, entries), match, entries) for _ in range(2))
    table = Table(store, time.monotonic)
    table.resume(in_play)
    revisions = count(match.revision)

    def wait_for_command():
        time.sleep(0.01)
        revision, began = next(revisions), time.perf_counter()
        table.submit(in_play, [entries[-1].command if (revision - match.revision) % 2 else Undo()], revision)
        return time.perf_counter() - began

    waits = {"a command, with no review": [wait_for_command() for _ in range(200)], "a command, during a review": []}
    with closing(Worker()) as worker, closing(Reviewer(store, worker)) as reviewer:
        while reviewer.review(reviewed).progress < 1:
            waits["a command, during a review"].append(wait_for_command())
    for what, seconds in waits.items():
        report(what, f"median {median(seconds) * 1000:.1f} ms, worst {max(seconds) * 1000:.1f} ms")


def games(player, rival, how_many, scenario=None):
    """The player's side and the game's states. Each warband is played twice, with the sides swapped."""
    for number in range(how_many):
        side, opening = SIDES[number % 2], start(structs.replace(mirrored(number // 2), scenario=scenario))
        steps = play(opening, {side: player, other(side): rival}, Random(f"game {number}"))
        yield side, [((), opening), *steps]


def won(side, steps):
    """A draw is no win."""
    return steps[-1][1].winner == side


def strength():
    """The hard opponent's wins in 1,000 mirrored games of five a side, with the standard error."""
    sampler, luck = Random("dice"), []
    for name, rival, target in (
        ("random play", at_random, 0.95),
        ("greedy play", greedy, None),
        ("greedy play that uses no specials", greedy_without_specials, None),
    ):
        results = []
        for side, steps in games(HARD, rival, GAMES):
            results.append(won(side, steps))
            for (_, before), (commands, state) in pairwise(steps):
                if rival is greedy and isinstance(commands[0], Roll) and sampler.random() < DICE_SAMPLED:
                    luck.append(for_side(side, win_chance(state)) - for_side(side, win_chance(before)))
        report(f"against {name}", share(results), f"{target:.0%}" if target else "", fmean(results) >= (target or 0))
    mean, error = mean_and_error(luck)
    figure = f"{mean * 100:+.2f} ± {error * 100:.2f} points, {len(luck)} dice"
    report("its luck on a die, against greedy play", figure, "0 within 2 errors", abs(mean) <= 2 * error)


def ladder():
    """Mirrored games with the luck taken out, which measures an edge about five times as finely."""
    for name, player, rival, how_many in (
        ("hard against greedy play", HARD, greedy, GAMES),
        ("hard against fair", HARD, FAIR, LADDER_GAMES),
        ("fair against easy", FAIR, EASY, LADDER_GAMES),
    ):
        results = []
        for number in range(how_many):
            side, opening = SIDES[number % 2], start(mirrored(number // 2))
            result = without_luck(opening, f"ladder {number}", {side: player, other(side): rival})
            results.append(for_side(side, result))
        report(f"{name}, {how_many:,} games", share(results))


def calibration():
    """One position from each of 1,000 games of hard against hard: any size, unequal warbands and house rules."""
    tenths, briers = defaultdict(list), defaultdict(list)
    for number in range(GAMES):
        random = Random(f"calibration {number}")
        opening = start(random_setup(random))
        *states, last = [opening, *(state for _, state in play(opening, BOTH_HARD, random))]
        state, result = random.choice(states), RESULTS[last.winner]
        chance = win_chance(state)
        tenths[min(9, int(chance * 10))].append((chance, result))
        a, b = (len(state.on_board(side) + state.unplaced(side)) for side in SIDES)
        briers["evaluator"].append((chance - result) ** 2)
        for power in (1, 1.5, 2, 3):
            briers[power].append((a**power / (a**power + b**power) - result) ** 2)
    for tenth, pairs in sorted(tenths.items()):
        said, happened = map(fmean, zip(*pairs, strict=True))
        allowed = max(0.05, 3 * sqrt(said * (1 - said) / len(pairs)))
        figure = f"said {said:.1%}, won {happened:.1%} of {len(pairs)}"
        report(f"{tenth * 10}-{tenth * 10 + 10}%", figure, f"within {allowed:.1%}", abs(said - happened) <= allowed)
    own, counting = fmean(briers.pop("evaluator")), min(map(fmean, briers.values()))
    report("Brier score", f"{own:.3f}; counting minis at its best, {counting:.3f}", "lower", own < counting)


def scenario_calibration():
    """The playtests of 40 random scenarios with as many minis a side, each against 40 further games."""
    random = Random("scenario calibration")
    setups = (any_scenario_match(random).setup for _ in count())
    even = (setup for setup in setups if len(setup.ids("A")) == len(setup.ids("B")))
    results, forecasts = [], defaultdict(list)
    for setup in islice(even, RANDOM_SCENARIOS):
        # Each game is seeded by its number, so the further games share no dice with the playtest.
        scores = [RESULTS[play_game(setup, number).winner] for number in range(PLAYTEST_GAMES + FURTHER_GAMES)]
        results.append(scores[PLAYTEST_GAMES:])
        forecasts["the playtest"].append(fmean(scores[:PLAYTEST_GAMES]))
        forecasts["the evaluator"].append(opening_chance(setup))
        forecasts["the evaluator, not told of the scenario"].append(
            opening_chance(structs.replace(setup, scenario=None))
        )
    for name, chances in forecasts.items():
        report_reliability(name, list(zip(chances, results, strict=True)))
    report("always saying 50%", f"Brier score {fmean(brier(0.5, scores) for scores in results):.3f}")


def opening_chance(setup):
    return fmean(win_chance(start(setup).but(side=side)) for side in SIDES)


def brier(chance, scores):
    return fmean((chance - score) ** 2 for score in scores)


def report_reliability(name, forecasts):
    """`forecasts` has each scenario's predicted chance for side A, with A's scores in its games. A draw is a half."""
    mean, error = mean_and_error([brier(chance, scores) for chance, scores in forecasts])
    report(name, f"Brier score {mean:.3f} ± {error:.3f}")
    pairs = sorted((chance, fmean(scores)) for chance, scores in forecasts)
    for fifth, group in groupby(pairs, lambda pair: min(4, int(pair[0] * 5))):
        said, scored = zip(*group, strict=True)
        figure = f"said {fmean(said):.0%}, scored {fmean(scored):.0%} ({len(said)} of {len(pairs)})"
        report(f"  {fifth * 20}-{fifth * 20 + 20}%", figure)
    said, scored = max(pairs, key=lambda pair: abs(pair[0] - pair[1]))
    report("  its worst miss", f"said {said:.0%}, scored {scored:.0%}")


def mistakes():
    """Mistakes flagged in 20 matches of easy against greedy, with both choices then played out 6 times by hard."""
    flagged = defaultdict(list)
    for seed in range(20):
        match = played(mirrored(seed), (EASY, greedy), f"mistakes {seed}")
        for mistake in analyse(match).judgement.mistakes:
            state = match.moments()[mistake.start].state
            if_better, if_played = (
                for_side(mistake.side, fmean(without_luck(play_legal(state, *choice), again) for again in range(2, 8)))
                for choice in (mistake.better, mistake.played)
            )
            flagged[mistake.sure].append((mistake.loss, if_better - if_played))
    for sure, losses in sorted(flagged.items()):
        said, found = zip(*losses, strict=True)
        report(f"{len(losses)} called {sure}", f"said to cost {fmean(said):.1%}, cost {share(found)}")
        report("  the better act did better in", f"{sum(loss > 0 for loss in found)} of them")


def balance():
    """Estimates beside games of hard against hard, with the luck taken out."""
    random, misses = Random("balance"), []
    while len(misses) < 40:
        setup = random_setup(random)
        if (estimate := ai.estimate(setup)).margin:
            results = [without_luck(start(setup), random.random()) for _ in range(6)]
            misses.append(abs(estimate.chance - fmean(results)))
    nine_in_ten = quantiles(misses, n=10)[-1]
    figure = f"out by {fmean(misses):.1%}; 9 in 10 within {nine_in_ten:.1%}"
    report("40 unequal matchups, 6 games each", figure, f"{ai.MARGIN:.0%}", nine_in_ten <= ai.MARGIN)
    for preset in PRESETS:
        if (estimate := ai.estimate(preset.setup)).margin:
            results = [without_luck(start(preset.setup), f"preset {seed}") for seed in range(50)]
            figure = f"estimated {estimate.chance:.1%}, won {share(results)}"
            report(f"{preset.name}, 50 games", figure, "45-55%", abs(fmean(results) - 0.5) <= ai.FAIR_WITHIN)


def scenarios():
    """The five built-in scenarios. Playtests are of the Mirror warbands; their time is by the wall clock."""
    for scenario in BUILT_IN.values():
        results = [won(side, steps) for side, steps in games(HARD, at_random, SCENARIO_GAMES, scenario)]
        report(f"{scenario.name}: against random play", share(results), "85%", fmean(results) >= 0.85)

        own, theirs = points_against_heedless_self(scenario)
        figure = f"{own:.1f} points a game to {theirs:.1f}"
        report("  against itself heedless of the objectives", figure, "twice as many", own >= 2 * theirs)

        seconds, summary = timed_playtest(structs.replace(PRESETS[0].setup, scenario=scenario))
        a, b, *_ = summary.tables["Results"]
        report("  its playtest", f"A {a.text}, B {b.text}", "even within 10", abs(a.value - b.value) / 2 <= 0.1)
        report(f"  {summary.games} games on {os.cpu_count()} cores", f"{seconds:.0f} s", "60 s", seconds < 60)


def points_against_heedless_self(scenario):
    """The hard opponent's mean points, and those of the same opponent when it is not told of the objectives."""

    def heedless(state, random):
        setup = structs.replace(state.setup, scenario=structs.replace(scenario, objectives=()))
        return HARD(state.but(setup=setup), random)

    ends = [(side, steps[-1][1]) for side, steps in games(HARD, heedless, SCENARIO_GAMES // 5, scenario)]
    return fmean(end.points_of(side) for side, end in ends), fmean(end.points_of(other(side)) for side, end in ends)


def timed_playtest(setup):
    """Runs `companion playtest` as a user would."""
    with TemporaryDirectory() as folder:
        record = Path(folder, "record.json")
        record.write_bytes(written(opening_record("teeny", setup)))
        began = time.perf_counter()
        printed = subprocess.check_output([sys.executable, "-m", "companion", "playtest", record, "--json"])
    return time.perf_counter() - began, msgspec.json.decode(printed, type=Summary)


PARTS = {
    part.__name__: part
    for part in (timing, strength, ladder, calibration, mistakes, balance, scenarios, scenario_calibration)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", choices=[*PARTS, []], metavar="PART")
    for name in parser.parse_args().parts or PARTS:
        print(f"{name}: {PARTS[name].__doc__}")
        PARTS[name]()


if __name__ == "__main__":
    main()
