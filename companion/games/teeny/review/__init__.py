"""How Teeny's matches are told, drawn, judged and counted in the standings."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from companion.analysis.model import Analysis
from companion.engine.match import Entry, Match
from companion.engine.prompt import counted
from companion.engine.record import Record, exported
from companion.engine.values import SIDES, Side
from companion.games.teeny.ai import is_plain
from companion.games.teeny.portraits import Portraits
from companion.games.teeny.review.deeds import deeds
from companion.games.teeny.review.judgement import EVALUATOR as EVALUATOR
from companion.games.teeny.review.judgement import TeenyJudgement
from companion.games.teeny.review.tallies import Fate, count_specials, event_history, fates, mini_records
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.events import TeenyEvent
from companion.games.teeny.rules.setup import Recruit, Setup, Sides, Warband
from companion.games.teeny.rules.state import Activation, Mini, State
from companion.library.standings import Scorer
from companion.report import sections as common
from companion.report.blocks import Chapter, Grid, Highlights, Row, Section, Story, Words
from companion.report.reporter import Arrow, Condition, Piece, Reporter, Scene, Terrain

NO_CHANCES = (
    "A scenario gets no win chances and no mistakes, since the evaluator knows only the plain game."
    " A playtest says which side it favours."
)


def locate(state: State) -> tuple[str, str, Side | None]:
    if not state.turn:
        return "Deployment", "", state.side or state.first
    if not state.step:
        return f"Turn {state.turn}", "Roll-off", None
    return f"Turn {state.turn}", f"Speed {state.step}", state.side


def ends_passage(state: State, following: Entry | None) -> bool:
    half_rolled_off = state.waiting == "roll-off" and state.side == "B"
    return bool(state.winner) or not (state.active or half_rolled_off)


def is_aside(state: State, event: TeenyEvent) -> bool:
    passed = isinstance(event, did.Ended) and state.active == Activation(event.mini)
    return isinstance(event, did.TurnBegan | did.Ended) and not passed


def arrows(state: State, event: TeenyEvent) -> list[Arrow]:
    def at(mini: str | None) -> str:
        return (state.minis[mini].at or "") if mini else ""

    match event:
        case did.Placed(_, to):
            drawn = Arrow("move", to, to)
        case did.Moved(mini, to) | did.Dashed(mini, to) | did.Pushed(mini, to):
            drawn = Arrow("move", at(mini), to)
        case did.StoodUp(mini) | did.Raised(mini):
            drawn = Arrow("move", at(mini), at(mini))
        case did.Attacked(mini, target) | did.TriedKnockdown(mini, target) | did.TriedSpecial(mini, _, target):
            drawn = Arrow("strike", at(mini), at(target))
        case did.Struck(target) if state.active:
            drawn = Arrow("strike", at(state.active.mini), at(target))
        case did.Swapped(mini, target):
            return [Arrow("move", at(mini), at(target)), Arrow("move", at(target), at(mini))]
        case did.Slain(mini):
            drawn = Arrow("slain", at(mini), at(mini))
        case _:
            return []
    return [drawn] if drawn.start and drawn.to else []


def scene(state: State) -> Scene:
    def piece(mini: Mini) -> Piece:
        condition: Condition = "out" if mini.slain else "down" if mini.down else "standing"
        stats = f"\N{CROSSED SWORDS}{mini.attack} \N{HIGH VOLTAGE SIGN}{mini.speed}"
        return Piece(mini.id, mini.side, mini.name, mini.at, condition, (stats,) if mini.attack else ())

    def score(side: Side) -> str:
        left = f"{len(state.on_board(side)) + len(state.unplaced(side))} left"
        return f"{counted(state.points_of(side), 'point')}, {left}" if state.scenario.objectives else left

    rules = state.scenario
    terrain: dict[Terrain, Sequence[str]] = {
        "blocked": rules.blocked,
        "cover": rules.cover,
        "objective": rules.objectives,
    }
    return Scene(tuple(map(piece, state.minis.values())), {side: score(side) for side in SIDES}, terrain=terrain)


def sections(match: Match, analysis: Analysis[TeenyJudgement], chapters: tuple[Chapter, ...]) -> Iterator[Section]:
    names = match.outline.names
    if judgement := analysis.judgement:
        yield from common.judgement_sections(judgement, names)
    elif not is_plain(match.setup):
        dice = common.decisive_dice(match, analysis, [passage for chapter in chapters for passage in chapter.passages])
        why = Words(NO_CHANCES, aside=True)
        highlights = Highlights(tuple(dice), common.DECISIVE_DICE_KEY)
        yield Section("Where it turned", (highlights, why) if dice else (why,), "lead")
    if scenario := match.state.setup.scenario:
        told = (": ".join(filter(None, [scenario.name, scenario.about])), " ".join(scenario.sentences()))
        yield Section("The scenario", tuple(Words(text) for text in told if text), "scene")
    yield from common.dice_sections(analysis, names)
    if judgement or not is_plain(match.setup):
        history = event_history(match)
        yield Section("Specials", (common.specials_grid([count_specials(history, side) for side in SIDES], names),))
        all_fates = fates(history, match.state)
        yield Section("Each mini's fate", tuple(_fates(all_fates, match.state, side) for side in SIDES), "cast")
    yield Section("Move by move", (Story(chapters, folded=True),))


def _fates(all_fates: Sequence[Fate], state: State, side: Side) -> Grid:
    def row(fate: Fate) -> Row:
        mini = state.minis[fate.mini]
        stats = f"Attack\N{NO-BREAK SPACE}{mini.attack}, Speed\N{NO-BREAK SPACE}{mini.speed}"
        return Row((f"{mini.name} ({stats})", fate.words), side, fate.depth, mini.id)

    own = (fate for fate in all_fates if fate.side == side and fate.attack)
    return Grid(state.name(side), ("Mini", "Fate"), tuple(map(row, own)))


def introduce(match: Match) -> str:
    a, b = match.outline.names.values()
    scenario = match.setup.scenario and match.setup.scenario.name
    return f"{a} and {b} met for a game of {match.game.title}" + (f", and chose “{scenario}”." if scenario else ".")


def rematch(match: Match) -> Record:
    """Returns the same set-up with the stats that the minis ended up with, so that nobody types them again."""
    state: State = match.state

    def warband(side: Side) -> Warband:
        given = {recruit.id: recruit for recruit in state.setup.warband(side).minis or ()}
        recruits = tuple(
            structs.replace(given.get(mini.id) or Recruit(mini.id, 0, 0), attack=mini.attack, speed=mini.speed)
            for mini in state.minis.values()
            if mini.side == side
        )
        known = all(recruit.attack for recruit in recruits)
        return structs.replace(state.setup.warband(side), minis=recruits) if known else state.setup.warband(side)

    setup = structs.replace(state.setup, sides=Sides(*map(warband, SIDES)))
    return exported(Match.begin(match.game, setup), [])


def is_person(setup: Setup, side: Side) -> bool:
    """A side that nobody named is called after its colour or its letter."""
    unnamed = (setup.colour(side).casefold(), f"side {side}".casefold())
    return setup.given_name(side).casefold() not in unnamed and not (setup.solo and setup.solo.side == side)


SCORER = Scorer(is_person, mini_records)
REPORTER: Reporter[State] = Reporter(
    locate=locate,
    ends_passage=ends_passage,
    is_aside=is_aside,
    sections=sections,
    scene=scene,
    acting_side=lambda state: state.actor.side if state.active else None,
    arrows=arrows,
    deeds=deeds,
    introduce=introduce,
    portraits=lambda documents, match_id, setup, camera: Portraits(documents).of_match(match_id, setup, camera),
)
