"""What was done, as a blog would tell it. It is all in the past tense, in which one name or several take one verb."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from companion.engine.prompt import roll_call, spell


class Deed(NamedTuple):
    who: str
    what: str
    """As in "cut down" or "fell back to c2". Only a major deed may use "was", since the others can share a verb."""
    whom: str = ""
    weight: Literal["quiet", "minor", "major"] = "minor"
    """A major deed has a sentence to itself. A quiet one is told only when there is nothing else to tell."""


def recount(deeds: Iterable[Deed]) -> str:
    """Tells deeds in their order, running the lesser ones together."""
    sentences: list[str] = []
    for is_major, group in groupby(deeds, lambda deed: deed.weight == "major"):
        counts = Counter(group)
        if is_major:
            sentences += (f"{who} {_predicate(what, [whom], n)}" for (who, what, whom, _), n in counts.items())
        else:
            sentences += _paired(_merged(counts))
    return " ".join(words if words.rstrip("”").endswith((*".!?…",)) else f"{words}." for words in sentences)


def worth_telling(deeds: Sequence[Deed]) -> Sequence[Deed]:
    return [deed for deed in deeds if deed.weight != "quiet"] or deeds


def in_turn(count: int, *wordings: str) -> str:
    """Takes the wordings in rotation, so that two deeds in a row differ and a report reads the same each time."""
    return wordings[count % len(wordings)]


def _merged(counts: Counter[Deed]) -> Iterator[tuple[str, str]]:
    """Each subject and its predicate, as in "Ash and Asp wounded Bo" or "Ash wounded Bo and Bex"."""
    doers: dict[tuple[str, str, int], list[str]] = {}
    for (who, what, whom, _), count in counts.items():
        doers.setdefault((what, whom, count), []).append(who)
    sufferers: dict[tuple[tuple[str, ...], str, int], list[str]] = {}
    for (what, whom, count), own in doers.items():
        sufferers.setdefault((tuple(own), what, count), []).append(whom)
    return ((roll_call(own), _predicate(what, whom, count)) for (own, what, count), whom in sufferers.items())


def _predicate(what: str, whom: Sequence[str], count: int) -> str:
    often = {1: "", 2: "twice"}.get(count, f"{spell(count)} times")
    return " ".join(filter(None, [what, roll_call(whom), often]))


def _paired(clauses: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Joins clauses two to a sentence, except one with a list in it, which would run into its neighbour."""
    for has_list, group in groupby(clauses, lambda clause: " and " in " ".join(clause)):
        for who, what in (run := iter(list(group))):
            if has_list or not (second := next(run, None)):
                yield f"{who} {what}"
            else:
                yield f"{who} {what} and {second[1]}" if second[0] == who else f"{who} {what}, and {' '.join(second)}"
