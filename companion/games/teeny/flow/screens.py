"""What the OLED says: whose step it is, then four short rows, the most pressing first."""

from itertools import islice

from companion.games.teeny.flow import activation, deployment, questions
from companion.games.teeny.flow.activation import AiPlan, Route
from companion.games.teeny.flow.following import observe
from companion.games.teeny.flow.state import FlowState, Notice
from companion.games.teeny.flow.story import Position, Story, backwards, load_likeliest
from companion.games.teeny.flow.words import describe_move, label_mini, name_mini, name_player
from companion.games.teeny.rules import activations, dice
from companion.games.teeny.rules.commands import Attack, Target
from companion.games.teeny.rules.prompt import outcome, result, specials
from companion.games.teeny.rules.state import Mini, State
from companion.games.values import Roll, other
from companion.match import Moment
from companion.screen import Screen
from companion.tracking.observation import UNSURE_NATS

MAX_ROWS = 4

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
    "was-roll-off": "So: the roll-off",
    "was-slain": "So that one is slain",
    "changed-mind": "Record put right",
    "board-turned": "The board was turned",
    "caught-up": "Caught up",
}
_OBJECTIONS = {"too-far": "is too far", "out-of-turn": "out of turn", "off-plan": "not the plan"}


def screen(flow_state: FlowState, now: Moment) -> Screen:
    return _Writer(flow_state, now).screen()


class _Writer:
    def __init__(self, flow_state: FlowState, now: Moment) -> None:
        self._flow_state = flow_state
        self._now = now
        self._story = load_likeliest(flow_state, now)
        self._echo = self._echo_recorded()
        self._held = [press.button for press in flow_state.presses]
        # A die that is plainly awaited gets its verdict at once, though it is judged only when the hand has left.
        while self._held and self._held[0].isdigit() and (rolled := self._story.resolve(Roll(int(self._held[0])))):
            self._echo, self._story = self._verdict(self._story.state, int(self._held.pop(0))), rolled

    def screen(self) -> Screen:
        flow_state, shown = self._flow_state, activation.shown(self._story)
        headline = _headline(shown.state)
        if flow_state.camera.left_over and flow_state.camera.status != "blind":
            return Screen(headline, ("Clear the board,", "or OK if those", "minis are placed"), answers=("OK",))
        if question := questions.find_question(flow_state, self._now):
            who = f"Is {name_player(shown.state, question.mini.side)}'s {question.mini.stats}"
            return Screen(headline, (who, f"on {question.square}?", "OK: yes, NEXT: no"), answers=("OK", "NEXT"))
        (urgent, routine), notice = self._chores(), flow_state.remark.notice
        holding = f"Holding {' '.join(self._held)}"[:21] if self._held else ""
        news = [holding or self._objection() or (_NOTICES[notice] if notice else ""), *self._echo][-3:]
        rows = [*urgent[:1], *[row for row in news if row][:2], *_awaited(shown), *urgent[1:], *routine]
        return Screen(
            headline, tuple(filter(None, [*rows, _pools(shown.state)]))[:MAX_ROWS], chores=(*urgent, *routine)
        )

    def _objection(self) -> str:
        story = self._story
        if not (objection := questions.find_objection(story)):
            return ""
        return f"{activation.selected(story).at}-{story.intent.to} {_OBJECTIONS[objection]}"

    def _echo_recorded(self) -> list[str]:
        """The last die, until the next mini moves."""
        if self._story.intent.to and not activation.has_struck(self._story.state):
            return []
        for moment in islice(backwards(self._now), 2):
            if not (moment.entry and moment.earlier):
                break
            command, state = moment.entry.command, moment.earlier.state
            if isinstance(command, Roll):
                return self._verdict(state, command.value)
            if isinstance(command, Target) and moment.state.minis[command.mini].slain:
                return [f"{name_mini(self._story, state.minis[command.mini])} slain: no save"]
        return []

    def _verdict(self, state: State, die: int) -> list[str]:
        side = state.side or "A"
        verdict, unsaid = outcome(state, die).lower(), []
        if state.waiting == "roll-off":
            verdict = verdict if verdict == "tie" else specials(die)
        elif state.waiting != "hit":
            verdict = f"{name_mini(self._story, state.target)} {verdict}"
        elif state.strike and state.strike.target and _slays(state, die):
            verdict = f"{name_mini(self._story, state.target)} slain"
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
        urgent, routine, seen = [], [], observe(self._flow_state.camera, self._flow_state.camera.weighed)
        for name, square in story.misplaced:
            mini = state.minis[name]
            if home := story.square_of(mini):
                urgent.append(f"Put {square or mini.stats} on {home}")
            elif square:
                routine.append(f"Lift {square}")
        for square, mini in story.bases().items():
            letter = seen.letters.get(square)
            lull = self._flow_state.remark.lull and seen.cost(square, story.letter(mini)) > UNSURE_NATS
            if not mini.at or not letter or letter == story.letter(mini):
                continue
            if letter.upper() != mini.side:
                urgent += [f"Put {mini.stats} on {square}"] * lull
            elif letter.islower():
                urgent += [f"Stand {square} up"] * lull
            elif mini not in state.may_act():
                routine.append(f"Lay {square} down")
        return urgent, routine


def _awaited(story: Story) -> list[str]:
    state = story.state
    if (plan := activation.find_plan(story)) and state.waiting != "target":
        return _plan(story, plan)
    match state.waiting:
        case "place":
            return _placing(story)
        case "roll-off":
            return [f"Turn {state.turn} roll-off", "Lower goes first"]
        case "activation":
            return _acting(story)
        case "target":
            targets = activation.hit_targets(story)
            enemy = activation.chosen_target(story, targets)
            needs = "No save: lift, or OK" if activation.has_no_save(state, enemy) else _save(state, enemy)
            return [label_mini(story, enemy) + " or NEXT" * (len(targets) > 1), needs]
        case "save":
            needs = _save(state, state.target)
            is_second = state.strike and state.strike.saves_left == 1
            return [label_mini(story, state.target), needs.replace("twice", "again") if is_second else needs]
        case "knockdown":
            needs = activations.strike_needs(state.actor, "knockdown")
            return [label_mini(story, state.actor), f"Down {name_mini(story, state.target)}: {needs}"]
        case "hit":
            kind: activations.StrikeKind = "focus" if state.activation(state.actor).focused else "attack"
            return [label_mini(story, state.actor), f"Hits on {activations.strike_needs(state.actor, kind)}"]
    return [f"It took {state.turn} turn{'s' * (state.turn != 1)}"]


def _acting(story: Story) -> list[str]:
    mini, has_begun = activation.selected(story), activation.has_begun(story)
    label = label_mini(story, mini)
    if activation.is_opponents_go(story.state) and not has_begun:
        return ["Thinking"]
    if story.intent.pass_asked_seconds is not None:
        return [label, "Pass? OK again"]
    if not has_begun and len(story.state.may_act()) > 1:
        label += " or NEXT"
    if not (aim := activation.chosen_aim(story)):
        route = activation.find_route(story.position, mini, story.square_of(mini) or mini.square, None)
        return [label, _join(_dashes(route), "Nobody in range" if not has_begun else "OK: done")]
    needs, enemy = (
        activations.strike_needs(mini, aim.kind),
        name_mini(story, activation.chosen_target(story, aim.targets)),
    )
    if aim.kind == "knockdown":
        strike = f"Down {enemy}: {needs}"
    else:
        strike = f"{'Focus' if aim.kind == 'focus' else 'Hits'} {enemy + ':' if story.intent.target else 'on'} {needs}"
    return [label, _join(strike, _dashes(aim.route))[:21]]


def _plan(story: Story, plan: AiPlan) -> list[str]:
    state, unseen = story.state, story.context.unseen
    mini = state.minis[plan.mini]
    if not mini.at:
        where = "anywhere" if story.context.blind else f"on {plan.to}"
        return [f"Put {mini.stats if mini.attack else 'a mini'} {where}", "Then OK" * story.context.blind]
    first = label_mini(story, mini)
    if plan.to and plan.to != story.square_of(mini):
        first = f"Move {name_mini(story, mini)} {describe_move(story, mini, plan.to)}"
    if not (strike := plan.strike):
        return [first, "Then OK" if plan.to else "It passes: OK"]
    kind = activations.kind_of(strike)
    verb = {"attack": "Attack", "focus": "Focus", "knockdown": "Down"}[kind]
    whom = f" {name_mini(story, state.minis[strike.target])}" if strike.target else ""
    return [first, f"{verb}{whom}: roll {activations.strike_needs(mini, kind)}", "Out of range? OK" * unseen]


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
    rows = [f"{name_player(state, mini.side)}: {mini.stats if mini.attack else 'a mini'}" for mini in minis]
    if blind or state.setup.solo:
        rows[1:] = [f"NEXT: {name_player(state, mini.side)} first" for mini in minis[1:]]
    if blind:
        return [*rows, "No camera: place it,", "then OK" if minis[0].attack else "then press its Attack"]
    picks = "NEXT: another" if minis[0].attack and len(state.unplaced(minis[0].side)) > 1 else ""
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
