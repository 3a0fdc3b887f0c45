"""Where the phone meets the board: what is not yet recorded goes into each choice, and a tap is never revised."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from companion.engine.match import Moment
from companion.engine.prompt import Choice, Prompt, clipped
from companion.engine.values import Command, Roll, Undo
from companion.games.teeny.flow import activation, catching_up, names, words
from companion.games.teeny.flow.camera import observe
from companion.games.teeny.flow.state import FlowState, Intent, LastInput, StoredStory
from companion.games.teeny.flow.story import Stories, Story, load_recorded, load_stories, store_stories
from companion.games.teeny.rules import activations
from companion.games.teeny.rules import prompt as prompts
from companion.games.teeny.rules.commands import Act, Correct, End, Move, StrikeCommand, TeenyCommand
from companion.tracking.beam import Scored


def prompt(flow_state: FlowState, now: Moment) -> Prompt:
    story = load_recorded(flow_state, now)
    # Whoever has a camera, or presses the buttons without one, has figures on a board and needs time to move them.
    has_figures = flow_state.camera.view is not None or story.context.unseen
    watched = flow_state.camera.status != "blind"
    offered = replace(_prompt(story), unsure=story.context.nameless, watched=watched, automatic=not has_figures)
    if story.state.waiting != "activation" or activation.is_opponents_go(story.state):
        return offered
    later = _choices_after_passes(story, {choice.piece for choice in offered.choices})
    return replace(offered, choices=(*offered.choices, *_strikes_after_dashing(now), *later))


def before_command(flow_state: FlowState, now: Moment, command: Command) -> Sequence[Command]:
    """The provisional move or the `end` that a script's command takes for granted, since it cannot know of them."""
    story = load_recorded(flow_state, now)
    owes_end = story.state.active and not flow_state.style.scripted
    if story.state.waiting != "activation" or not (story.intent.to or owes_end):
        return ()
    mini = activation.selected(story)
    if isinstance(command, Roll) or (isinstance(command, Act) and command.mini != mini.id):
        return _commands_between(story, activation.close(story))
    if not (story.intent.to and isinstance(command, StrikeCommand | End)):
        return ()
    kind = None if isinstance(command, End) else activations.kind_of(command)
    route = activation.find_route(story.position, mini, story.intent.to, kind)
    return route.commands if route else ()


def after_command(flow_state: FlowState, before: Moment, now: Moment) -> FlowState:
    """Settles the story after a tap. What was chosen at the table lapses, but a move stands if its mini may act."""
    stories = load_stories(flow_state, before)
    earlier, seen = stories[0].story, observe(flow_state.camera)
    story = load_recorded(flow_state.but(stories=(StoredStory(habits=earlier.habits),)), now)
    if earlier.intent.to and (mini := earlier.state.minis[earlier.intent.mini or ""]) in story.state.may_act():
        route = activation.find_route(story.position, mini, earlier.intent.to, None)
        story = story.intend(Intent(mini.id, earlier.intent.to)) if route else story
    if not story.context.blind:
        story = story.with_bases(earlier.board(), seen.alike)
    story = replace(story, corpses=earlier.corpses, figures=_follow_figures(earlier, story)).tidy(seen)

    if isinstance(last := now.entry and now.entry.command, Correct) and last.go:
        kept = catching_up.with_names_in_doubt(story)
    else:
        kept = _keep_doubts(stories, story)
    style, was, active = flow_state.style, before.state.active, now.state.active
    return flow_state.but(
        stories=store_stories(kept),
        nameless=names.find_nameless(kept),
        style=replace(style, scripted=style.scripted or not (was and active and was.mini == active.mini)),
        last_input=LastInput(flow_state.last_input.seconds),
        doubt=0,
    )


def _keep_doubts(stories: Stories, story: Story) -> list[Scored[Story]]:
    """The story, once for each doubt of names that the record had before the tap. A tap names the minis it touches."""
    earlier, state = stories[0].story, story.state
    named = {state.active and state.active.mini, state.strike and state.strike.target}
    touched = [
        mini
        for mini in state.minis.values()
        if mini.id in named or replace(mini, acted=False) != replace(earlier.state.minis[mini.id], acted=False)
    ]
    by_doubt: dict[object, Scored[Story]] = {}
    for cost, rival in (each for each in stories if each.story.commands == earlier.commands):
        bound = names.bind(replace(story, candidates=rival.candidates), touched)
        by_doubt.setdefault(bound.candidates, Scored(cost, bound))
    return list(by_doubt.values())


def _follow_figures(earlier: Story, story: Story) -> dict[str, int]:
    """Each mini's figure after a tap. If the tap only changed who is on which square, the figures stayed put."""
    was, now = earlier.bases(), {mini.square: mini for mini in story.state.minis.values() if mini.at}
    if now.keys() != {square for square, mini in was.items() if mini.at}:
        return earlier.figures
    stayed = {mini.id: earlier.figures.get(was[square].id) for square, mini in now.items()}
    return {name: figure for name, figure in (earlier.figures | stayed).items() if figure is not None}


def _prompt(story: Story) -> Prompt:
    state, intent = story.state, story.intent
    if (following := activation.shown(story)) is not story and not following.state.winner:
        onward = _prompt_after(story, following)
        own = () if activation.find_plan(story) else _second_thoughts(story, following)
        may_dash = f" {clipped(state.actor.name)} may still Dash." if len(own) > 1 else ""
        pending = _commands_between(story, following)[:-1]
        return replace(onward, detail=onward.detail + may_dash, choices=(*onward.choices, *own), pending=pending)
    if activation.may_place_first(state):
        return _with_opening(story)
    if plan := activation.find_plan(story):
        said = words.describe_plan(story, plan)
        choice = Choice("solo", "Do it", plan.commands, target=plan.to, note=said)
        actor = state.actor.id if state.waiting == "target" else plan.mini
        up = () if state.waiting == "place" else (actor,)
        detail = f"{clipped(state.name(state.side or 'A'))}: {said}"
        return Prompt(prompts.headline(state), detail, state.side, choices=(choice,), call=said, up=up)
    if activation.is_opponents_go(state):
        return replace(prompts.prompt(state), detail="The opponent is thinking.", call="Thinking.")
    if not intent.to or state.waiting != "activation" or not (closed := activation.close(story)):
        return prompts.prompt(state)
    mini = activation.selected(story)
    own = (*prompts.strike_choices(state, mini, intent.to), *_second_thoughts(story, closed))
    return replace(
        prompts.prompt(state),
        detail=f"{clipped(mini.name)} has {'moved' if intent.to != mini.at else 'stood up'}.",
        up=(mini.id,),
        die=None,
        choices=(*own, *_prompt_after(story, closed).choices),
        pending=_commands_between(story, closed)[:-1],
    )


def _with_opening(story: Story) -> Prompt:
    """The first placement, which the player may make or leave to the opponent."""
    usual = prompts.prompt(story.state)
    if not (plan := activation.advised_plan(story)):
        return usual
    opening = Choice("opening", "Do it", plan.commands, plan.mini, plan.to, words.describe_plan(story, plan))
    return replace(usual, choices=(*usual.choices, opening))


def _prompt_after(story: Story, following: Story) -> Prompt:
    return prompts.prepend_commands(_prompt(following), _commands_between(story, following))


def _second_thoughts(story: Story, closed: Story) -> tuple[Choice, ...]:
    """The selected mini's choices of going somewhere else instead, or of being done."""
    mini = activation.selected(story)
    end = Choice("end", "End activation", _commands_between(story, closed), mini.id)
    return (*prompts.move_choices(story.state, mini), end)


def _choices_after_passes(story: Story, offered: set[str | None]) -> Iterator[Choice]:
    """What each mini whose go comes later in the turn could do, once those before it have passed."""
    passed = activation.close(story) if activation.has_begun(story) else story
    while passed and passed.state.waiting == "activation" and not activation.is_opponents_go(passed.state):
        passes = _commands_between(story, passed)
        for mini in (each for each in passed.state.may_act() if each.id not in offered):
            offered = offered | {mini.id}
            for choice in prompts.act_choices(passed.state, mini):
                yield replace(choice, commands=(*passes, *choice.commands))
        passed = passed.play(End(passed.state.may_act()[0].id))


def _strikes_after_dashing(now: Moment) -> Iterator[Choice]:
    """The strikes of a mini that has spent its actions on steps. The steps are taken again, the last as a Dash."""
    state = now.state
    if not state.active or state.active.struck or state.active.actions:
        return
    for undos, moment in enumerate(now.backwards(), 1):
        if not (moment.earlier and moment.entry and isinstance(moment.entry.command, Act)):
            return
        if isinstance(moment.entry.command, Move):
            start = moment.earlier.state
            for choice in prompts.strike_choices(start, start.minis[state.actor.id], state.actor.square):
                yield replace(choice, commands=(*[Undo()] * undos, *choice.commands))
            return


def _commands_between(story: Story, following: Story | None) -> tuple[TeenyCommand, ...]:
    return following.commands[len(story.commands) :] if following else ()
