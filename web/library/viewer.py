"""The JSON that the viewer's script shows: the match, step by step."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from companion.analysis.model import DieRoll, Judgement, Mistake
from companion.engine.match import Entry
from companion.engine.prompt import counted
from companion.engine.values import SIDES, Roll
from companion.listeners.picture_recorder import pictures_by_moment
from companion.report import stepping, wording
from companion.report.document import Report
from companion.report.reporter import reporter_for
from companion.report.sections import describe_swing, worst_mistakes

STYLESHEETS = ("teeny/board.css", "library/library.css", "library/review.css")


def viewer_data(report: Report, sources: Mapping[int, str], throw_source: Callable[[float], str | None]) -> Any:
    """The viewer's JSON. `sources` has each picture's address by revision, and `throw_source` gives a die's."""
    match, judgement = report.match, report.judgement
    shown = pictures_by_moment(match, list(sources))
    data = {
        "game": match.game.name,
        "revision": match.revision,
        "names": dict(match.outline.names),
        "colours": dict(match.outline.colours),
        "opening": report.opening,
        "steps": stepping.steps(match),
        "passages": report.passages,
        "rolls": {roll.depth: _roll(roll, report.moments[roll.depth].entry) for roll in report.analysis.rolls},
        "throws": {
            moment.depth: throw_source(roll.read_at)
            for moment in report.moments
            if moment.entry and isinstance(roll := moment.entry.command, Roll) and roll.read_at is not None
        },
        "pictures": shown,
        "sources": {revision: sources[revision] for revision in shown if revision is not None},
        "portraits": {piece: data_url("image/jpeg", jpeg) for piece, jpeg in report.portraits.items()},
        "map": data_url("image/jpeg", ground) if (ground := reporter_for(match.game).map(match.setup)) else None,
        "judgement": judgement and _judgement(report, judgement),
    }
    return msgspec.to_builtins(data, str_keys=True)


def data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def _roll(roll: DieRoll, entry: Entry | None) -> dict[str, Any]:
    odds = [{"outcome": outcome, "chance": str(chance)} for outcome, chance in roll.odds.items()]
    luck = wording.points(roll.luck or 0)
    return {
        "side": roll.side,
        "value": roll.value,
        "needs": roll.needs,
        "outcome": roll.outcome,
        "odds": odds if 1 < len(odds) < len(roll.outcomes) or roll.needs else [],
        "luck": luck and wording.signed(luck),
        "by_table": bool(entry and entry.is_tables_roll),
    }


def _judgement(report: Report, judgement: Judgement[Any]) -> dict[str, Any]:
    names, moments = report.match.outline.names, report.moments
    named = worst_mistakes(judgement)

    def better(mistake: Mistake[Any]) -> dict[str, Any]:
        game, state = report.match.game, moments[mistake.start].state
        return {
            "start": mistake.start,
            "end": mistake.end,
            "named": mistake in named,
            "cost": f"A {mistake.sure} mistake, costing {counted(wording.points(mistake.loss), 'point')}",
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
            swing.end: describe_swing(swing, names, judgement.mistakes)
            for swing in judgement.swings
            if wording.points(swing.after) != wording.points(swing.before)
        },
        "mistakes": [better(mistake) for mistake in judgement.mistakes],
    }
