"""What the viewer's script is given: the match, step by step, in words that it has only to show."""

from collections.abc import Mapping
from typing import Any

import msgspec

from companion.games.words import SIDES
from companion.review.findings import Judgement, Mistake, Rolled
from companion.review.library import stepping, wording
from companion.review.library.lenses import lens_for
from companion.review.library.photographer import pictured
from companion.review.library.report import Report
from companion.review.library.sections import swing_words, worst

STYLESHEETS = ("teeny/board.css", "library/library.css", "library/review.css")


def viewer_data(report: Report, sources: Mapping[int, str]) -> Any:
    """`sources` gives each picture's address by its revision."""
    match, judgement = report.match, report.analysis.judgement
    moments, shown = match.moments(), pictured(match, list(sources))
    data = {
        "game": match.game.name,
        "revision": match.revision,
        "names": dict(match.outline.names),
        "colours": dict(match.outline.colours),
        "stride": lens_for(match.game).stride,
        "opening": next((m.depth for m in moments if match.game.outline(m.state).turn), match.now.depth),
        "steps": stepping.steps(match),
        "passages": report.passages,
        "rolls": {roll.depth: _roll(roll) for roll in report.analysis.rolls},
        "pictures": shown,
        "sources": {revision: sources[revision] for revision in shown if revision is not None},
        "judgement": judgement and _judgement(report, judgement),
    }
    return msgspec.to_builtins(data, str_keys=True)


def _roll(roll: Rolled) -> dict[str, Any]:
    odds = [{"outcome": outcome, "chance": str(chance)} for outcome, chance in roll.odds.items()]
    luck = wording.points(roll.luck or 0)
    return {
        "side": roll.side,
        "value": roll.value,
        "needs": roll.needs,
        "outcome": roll.outcome,
        "odds": odds if 1 < len(odds) < len(roll.outcomes) or roll.needs else [],
        "luck": luck and wording.signed(luck),
    }


def _judgement(report: Report, judgement: Judgement) -> dict[str, Any]:
    names, moments = report.match.outline.names, report.match.moments()
    named = worst(judgement)

    def better(mistake: Mistake) -> dict[str, Any]:
        game, state = report.match.game, moments[mistake.start].state
        return {
            "start": mistake.start,
            "end": mistake.end,
            "named": mistake in named,
            "cost": f"A {mistake.sure} mistake, costing {wording.counted(wording.points(mistake.loss), 'point')}",
            "played": {"words": mistake.played_words, "arrows": stepping.arrows_for(game, state, mistake.played)},
            "better": {"words": mistake.better_words, "arrows": stepping.arrows_for(game, state, mistake.better)},
        }

    return {
        "chances": [round(chance, 3) for chance in judgement.chances],
        "percents": [
            dict(zip(SIDES, (wording.percent(chance), wording.percent(1 - chance)), strict=True))
            for chance in judgement.chances
        ],
        "turns": [swing.end for swing in judgement.turning_points],
        "swings": {
            swing.end: swing_words(swing, names, judgement.mistakes)
            for swing in judgement.swings
            if wording.points(swing.after - swing.before)
        },
        "mistakes": [better(mistake) for mistake in judgement.mistakes],
    }
