"""What the OLED says: whose step it is, then four short rows, the most pressing first."""

from collections.abc import Sequence
from itertools import islice

from companion.engine.match import Moment
from companion.engine.screen import ROWS, Map, Screen, clipped
from companion.engine.squares import FILES, RANKS
from companion.engine.values import SIDES, Roll, other
from companion.flow.dice import Input
from companion.flow.flow import Glance
from companion.games.teeny.flow import activation, catching_up, deployment, names, notices, questions
from companion.games.teeny.flow.activation import AiPlan, Route
from companion.games.teeny.flow.camera import observe
from companion.games.teeny.flow.position import Position
from companion.games.teeny.flow.state import FlowState, Notice
from companion.games.teeny.flow.story import Story, backwards, load_recorded
from companion.games.teeny.flow.words import (
    MAX_MINI_LETTERS,
    describe_move,
    label_figure,
    label_mini,
    name_figure,
    name_in_full,
    name_mini,
    name_player,
    name_strike,
)
from companion.games.teeny.rules import activations, dice
from companion.games.teeny.rules.commands import Attack, Correct, Target
from companion.games.teeny.rules.decide import is_legal
from companion.games.teeny.rules.prompt import outcome, result, specials
from companion.games.teeny.rules.state import Mini, State
from companion.tracking.observation import UNSURE_NATS

_NOTICES: dict[Notice, str] = {
    "stray-die": "No use for that die",
    "die-awaited": "Press the die",
    "nothing-to-choose": "Nothing to choose",
    "no-special": "No special from here",
    "place-first": "Place a mini first",
    "bad-stat": "No such stat",
    "stats-awaited": "Type its stats",
    "was-focus": "So that was Focus",
    "was-knockdown": "So: a Knockdown",
    "was-special": "So: a special",
    "changed-places": "They changed places",
    "outside-zone": "Not in its zone",
    "was-roll-off": "So: the roll-off",
    "was-slain": "So that one is slain",
    "changed-mind": "Record put right",
    "board-turned": "The board was turned",
    "caught-up": "Caught up",
    "idle-die": "An idle roll",
    "early-die": "Now make the move",
    "equal-hit": "Rule: beat the Attack",
    "equal-save": "Rule: beat the Speed",
}
_OBJECTIONS = {"too-far": "went too far", "out-of-turn": "is out of turn", "off-plan": "is off the plan"}
_LOST = ("Lost track. Hold OK", "to catch up")


def preview(flow_state: FlowState, now: Moment, held: Sequence[Input]) -> tuple[Screen, int]:
    """The screen, and how many of the held inputs it gives the verdicts of."""
    writer = _Writer(flow_state, now)
    answered = writer.roll_ahead(held)
    return writer.screen(), answered


def glance(flow_state: FlowState, now: Moment) -> Glance:
    shown = activation.shown(load_recorded(flow_state, now))
    state = shown.state
    return Glance(
        state.waiting, state.step, state.side, {name: shown.square_of(mini) for name, mini in state.minis.items()}
    )


class _Writer:
    def __init__(self, flow_state: FlowState, now: Moment) -> None:
        self._flow_state = flow_state
        self._now = now
        self._story = load_recorded(flow_state, now)
        self._echo = self._echo_recorded()

    def roll_ahead(self, held: Sequence[Input]) -> int:
        """Gives each die that is plainly awaited its verdict now, though it is judged when the hand has left."""
        for answered, each in enumerate(held):
            if not (each.digit and (rolled := self._story.resolve(Roll(each.digit)))):
                return answered
            self._echo, self._story = self._verdict(self._story.state, each.digit), rolled
        return len(held)

    def screen(self) -> Screen:
        flow_state, shown = self._flow_state, activation.shown(self._story)
        headline = _headline(shown.state)
        if flow_state.camera.left_over and flow_state.camera.status != "blind":
            return Screen(headline, ("Clear the board,", "or OK if those", "minis are placed"), answers=("OK",))
        if catching_up.is_lost(flow_state) and not shown.state.winner:
            lines, lost = (*self._echo[:1], *_LOST), "The table has lost track. Choose Catch up"
            return Screen(f"{headline}?", lines, chores=(lost,), remark=lost, map=_map(shown, None))
        if question := questions.find_question(flow_state, self._now):
            lines = (f"Is {name_in_full(question.mini)}", f"on {question.square}?", "OK: yes, NEXT: no")
            return Screen(headline, lines, answers=("OK", "NEXT"), map=_map(shown, question.square))
        (urgent, routine), notice = self._chores(), flow_state.last_input.notice
        remark = self._objection() or (_NOTICES[notice] if notice else "")
        news = ["" if shown.state.winner else remark, *self._echo]
        rows = [*urgent[:1], *[row for row in news if row][:2], *_awaited(shown), *urgent[1:], *routine]
        return Screen(
            headline,
            tuple(filter(None, [*rows, _pools(shown.state)]))[:ROWS],
            chores=(*urgent, *routine),
            remark=remark,
            map=_map(shown, *(self._find_stray() or _find_focus(shown))),
            won=shown.state.winner in SIDES,
        )

    def _find_stray(self) -> tuple[str | None, str] | None:
        """Where the first base that is to be put right is, and where it belongs."""
        story = self._story
        homes = ((square, story.square_of(story.state.minis[mini])) for mini, square in story.misplaced)
        return next(((square, home) for square, home in homes if home), None)

    def _objection(self) -> str:
        story = self._story
        if not (objection := notices.find_objection(story)):
            return ""
        return f"{name_figure(story, activation.selected(story))} {_OBJECTIONS[objection]}"

    def _echo_recorded(self) -> list[str]:
        """The verdict of the last die, until the next mini moves or a die is rolled that has none."""
        story = self._story
        if story.intent.to and not activation.has_struck(story.state):
            return []
        if story.early_die or self._flow_state.last_input.notice == "idle-die":
            return []
        for moment in islice(backwards(self._now), 2):
            if not (moment.entry and moment.earlier):
                break
            command, state = moment.entry.command, moment.earlier.state
            if isinstance(command, Roll):  # an imported one may be a roll that today's rules refuse
                return self._verdict(state, command.value) if is_legal(state, command) else []
            if isinstance(command, Correct) and isinstance(command.allow, Roll):
                return [f"{command.allow.value}: {'a save' if state.waiting == 'save' else 'a hit'}, as played"]
            if isinstance(command, Target) and moment.state.minis[command.mini].slain:
                return [f"{name_figure(story, state.minis[command.mini])} slain: no save"]
        return []

    def _verdict(self, state: State, die: int) -> list[str]:
        side = state.side or "A"
        verdict, unsaid = outcome(state, die).lower(), []
        if state.waiting == "roll-off":
            verdict = verdict if verdict == "tie" else specials(die)
        elif state.waiting != "hit":
            verdict = f"{name_figure(self._story, state.target)} {verdict}"
        elif state.strike and state.strike.target and _slays(state, die):
            verdict = f"{name_figure(self._story, state.target)} slain"
        elif self._would_focus_hit(state, die):
            unsaid = ["(a hit with Focus)"]
        return [f"{name_player(state, other(side) if state.waiting == 'save' else side)} {die}: {verdict}", *unsaid]

    def _would_focus_hit(self, state: State, die: int) -> bool:
        """Whether a rival story has this die as a hit with Focus."""
        mini = state.actor
        if dice.hits(die, mini.attack, state.activation(mini).focused) or not dice.hits(die, mini.attack, True):
            return False
        rivals = (command for rival in self._flow_state.stories for command in rival.commands[-2:])
        return any(isinstance(each, Attack) and each.focus and each.mini == mini.id for each in rivals)

    def _chores(self) -> tuple[list[str], list[str]]:
        """What wants doing on the board: to put it right, and to tidy it. Play never waits for either."""
        story, state = self._story, self._story.state
        if story.context.blind or state.winner:
            return [], []
        urgent, routine, seen = [], [], observe(self._flow_state.camera, self._flow_state.camera.judged_view)
        for name, square in story.misplaced:
            mini = state.minis[name]
            if home := story.square_of(mini):
                urgent.append(f"Put {name_figure(story, mini, in_full=True)} on {home}")
            elif square and name not in story.corpses:
                routine.append(f"Lift {name_figure(story, mini, in_full=True)}")
        for square, mini in story.bases().items():
            letter = seen.letter(square, mini.side)
            if not mini.at or not letter or letter == story.letter(mini):
                continue
            called = name_figure(story, mini, in_full=True)
            if letter == mini.side:
                if mini not in state.may_act():
                    routine.append(f"Lay {called} down")
            elif self._flow_state.last_input.may_remind and seen.cost(square, story.letter(mini)) > UNSURE_NATS:
                missing = f"Put {'a mini' if called == square else called} on {square}"
                urgent.append(f"Stand {called} up" if letter.upper() == mini.side else missing)
        return urgent, routine


def _awaited(story: Story) -> list[str]:
    state = story.state
    if (plan := activation.find_plan(story)) and state.waiting != "target":
        return _plan(story, plan)
    match state.waiting:
        case "place":
            return _placing(story)
        case "roll-off":
            return [_turn(state), "Lower goes first", _points(state)]
        case "activation":
            return _acting(story)
        case "target":
            targets = activation.hit_targets(story)
            enemy = activation.chosen_target(story, targets)
            needs = "No save: lift, or OK" if activation.has_no_save(state, enemy) else _save(state, enemy)
            if not names.has_known_speed(story, enemy):
                needs = f"{name_player(state, enemy.side)}: save, or lift"
            return [f"{name_figure(story, enemy)} or NEXT" if len(targets) > 1 else label_figure(story, enemy), needs]
        case "save":
            needs = _save(state, state.target)
            is_second = state.strike and state.strike.saves_left == 1
            return [label_figure(story, state.target), needs.replace("twice", "again") if is_second else needs]
        case "knockdown" | "special":
            special = (
                name_strike("knockdown")
                if state.waiting == "knockdown"
                else clipped(state.special.name, MAX_MINI_LETTERS)
            )
            needs = dice.needs(state.special.works)
            return [label_figure(story, state.actor), f"{special} {name_figure(story, state.target)}: {needs}"]
        case "hit":
            kind: activations.StrikeKind = "focus" if state.activation(state.actor).focused else "attack"
            return [label_figure(story, state.actor), f"Hits on {activations.strike_needs(state.actor, kind)}"]
    return [f"It took {state.turn} turn{'s' * (state.turn != 1)}", _points(state)]


def _acting(story: Story) -> list[str]:
    state, mini, has_begun = story.state, activation.selected(story), activation.has_begun(story)
    is_named = mini.id not in story.context.nameless or (story.intent.mini and not has_begun)
    label = (
        label_mini(state, mini)
        if is_named
        else label_figure(story, mini)
        if has_begun
        else f"Any Speed {state.step} mini"
    )
    if activation.is_opponents_go(story.state) and not has_begun:
        return ["Thinking"]
    if story.intent.pass_asked_seconds is not None:
        return [label, "Pass? OK again"]
    if not is_named and not story.intent.special:  # what its die needs depends on who it is
        return [label]
    if is_named and not has_begun and len(story.state.may_act()) > 1:
        label = f"{name_mini(state, mini)} or NEXT"
    if not (aim := activation.chosen_aim(story)):
        route = activation.find_route(story.position, mini, story.square_of(mini) or mini.square, None)
        return [label, _join(_dashes(route), "Nobody in range" if not has_begun else "OK: done")]
    needs, enemy = (
        activations.strike_needs(mini, aim.kind, state.scenario) or "OK",
        name_figure(story, activation.chosen_target(story, aim.targets)),
    )
    if activations.special_of(state.scenario, aim.kind):
        strike = f"{name_strike(aim.kind)} {enemy}: {needs}"
    else:
        strike = f"{'Focus' if aim.kind == 'focus' else 'Hits'} {enemy + ':' if story.intent.target else 'on'} {needs}"
    return [label, _join(strike, _dashes(aim.route))]


def _plan(story: Story, plan: AiPlan) -> list[str]:
    state, unseen = story.state, story.context.unseen
    mini = state.minis[plan.mini]
    if not mini.at:
        where = "anywhere" if story.context.blind else f"on {plan.to}"
        return [f"Put {label_mini(state, mini) if mini.attack else 'a mini'} {where}", "Then OK" * story.context.blind]
    first = label_mini(state, mini)
    if plan.to and plan.to != story.square_of(mini):
        first = f"Move {name_mini(state, mini)} {describe_move(story, plan, plan.to)}"
    if not (strike := plan.strike):
        return [first, "Then OK" if plan.to else "It passes: OK"]
    kind = activations.kind_of(strike)
    needs = activations.strike_needs(mini, kind, state.scenario)
    whom = f" {name_figure(story, state.minis[strike.target])}" if strike.target else ""
    return [first, f"{name_strike(kind)}{whom}: {needs or 'OK'}", "Out of range? OK" * unseen]


def _find_focus(story: Story) -> tuple[str | None, str | None]:
    """The square of the mini that is up, and the square that it is to strike or to go to."""
    state = story.state
    if (plan := activation.find_plan(story)) and state.waiting != "target":
        at, target = story.square_of(state.minis[plan.mini]), plan.strike and plan.strike.target
        return at, plan.to if plan.to and plan.to != at else state.minis[target].at if target else None
    if state.waiting == "activation":
        if activation.selected(story).id in story.context.nameless and not activation.has_begun(story):
            return None, None
        aim = activation.chosen_aim(story)
        target_square = activation.chosen_target(story, aim.targets).at if aim else None
        return story.square_of(activation.selected(story)), target_square
    if state.waiting == "target":
        return state.actor.at, activation.chosen_target(story, activation.hit_targets(story)).at
    if state.strike and not state.winner:
        return state.actor.at, state.target.at if state.strike.target else None
    return story.intent.to, None


def _map(story: Story, up: str | None, aim: str | None = None) -> Map | None:
    """None with no camera, when the record's squares are only stand-ins."""
    state, scenario = story.state, story.state.scenario
    if story.context.unseen or (story.context.blind and state.waiting == "place") or state.winner:
        return None
    letters = dict.fromkeys(scenario.cover, "+") | dict.fromkeys(scenario.objectives, "*")
    if state.waiting == "place" and state.side and getattr(scenario.zones, state.side, None):
        letters |= dict.fromkeys(scenario.zone(state.side), "z")
    letters |= dict.fromkeys(scenario.blocked, "#") | dict(story.board())
    return Map(tuple("".join(letters.get(file + rank, ".") for file in FILES) for rank in reversed(RANKS)), up, aim)


def _turn(state: State) -> str:
    return f"Turn {state.turn} of {state.scenario.turns}" if state.scenario.turns else f"Turn {state.turn} roll-off"


def _points(state: State) -> str:
    scores = (f"{name_player(state, side)} {state.points_of(side)}" for side in SIDES)
    return f"Points: {', '.join(scores)}" if state.scenario.objectives else ""


def _headline(state: State) -> str:
    if state.winner:
        return result(state)
    if state.side is None:
        return "Deploy"
    if state.waiting in ("place", "roll-off"):
        return f"{'Place' if state.waiting == 'place' else 'Roll'}: {state.name(state.side)}"
    return f"Speed {state.step} {state.name(state.side)}"


def _placing(story: Story) -> list[str]:
    state, intent, blind = story.state, story.intent, story.context.blind
    if intent.to:
        which = "Its" if blind else f"{intent.to}:"
        return [f"{which} Attack? 1-5"] if intent.attack is None else [f"Attack {intent.attack}", f"{which} Speed? 2-6"]
    if activation.is_placing_first(story):
        return ["Thinking"]
    first = deployment.side_to_place(story)
    minis = [deployment.next_mini(story, side) for side in ([first] if state.side else [first, other(first)])]
    rows = [
        f"{name_player(state, mini.side)}: {label_mini(state, mini) if mini.attack else 'a mini'}" for mini in minis
    ]
    if blind or state.setup.solo:
        rows[1:] = [f"NEXT: {name_player(state, mini.side)} first" for mini in minis[1:]]
    if blind:
        return [*rows, "No camera: place it,", "then OK" if minis[0].attack else "then press its Attack"]
    picks = "or any other" if minis[0].attack and len(state.unplaced(minis[0].side)) > 1 else ""
    return [*rows, picks] if state.side else ["Unluckiest first", *rows]


def _slays(state: State, die: int) -> bool:
    rolled = Position(state).after([Roll(die)])
    return bool(rolled and rolled.state.minis[state.target.id].slain)


def _save(state: State, mini: Mini) -> str:
    """It names who rolls, since the headline still names the attacker."""
    return f"{name_player(state, mini.side)}: {activations.save_needs(state, mini).replace('saves on', 'save')}"


def _dashes(route: Route | None) -> str:
    return f"{route.dashes} Dash{'es' * (route.dashes > 1)}" if route and route.dashes else ""


def _join(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _pools(state: State) -> str:
    if state.step is None or state.winner or not state.side or state.pools_unknown:
        return ""
    return f"Specials {state.specials[state.side]}, foe {state.specials[other(state.side)]}"
