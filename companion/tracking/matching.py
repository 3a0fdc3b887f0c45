"""Which piece is on which base, when bases of one colour look alike and nothing saw them move."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

Piece = TypeVar("Piece", bound=Hashable)
Base = TypeVar("Base")


def match_bases(
    pieces: Sequence[Piece], bases: Sequence[Base], cost: Callable[[Piece, Base], float]
) -> dict[Piece, Base]:
    """Pairs as many pieces with bases as can be paired, at the least cost in all. Ties go to the earlier pieces.

    This is the assignment problem, solved by the Hungarian method in cubic time.
    """
    if len(pieces) < len(bases):
        owners = _assign([[cost(piece, base) for base in bases] for piece in pieces], len(bases))
        return {pieces[piece]: bases[base] for base, piece in owners.items()}
    owners = _assign([[cost(piece, base) for piece in pieces] for base in bases], len(pieces))
    return {pieces[piece]: bases[base] for piece, base in owners.items()}


def _assign(costs: Sequence[Sequence[float]], columns: int) -> dict[int, int]:
    """The row given to each column that gets one. There are no more rows than columns."""
    owners: dict[int, int] = {}
    row_prices, column_prices = [0.0] * len(costs), [0.0] * columns
    for new_row in range(len(costs)):
        # Find the cheapest chain of reassignments that ends in a free column. -1 stands for the new row's own place.
        owners[-1], column = new_row, -1
        slack, came_from = dict.fromkeys(range(columns), float("inf")), {}
        visited = []
        while column in owners:
            visited.append(column)
            row = owners[column]
            for each in slack:
                if (reduced := costs[row][each] - row_prices[row] - column_prices[each]) < slack[each]:
                    slack[each], came_from[each] = reduced, column
            column = min(slack, key=slack.__getitem__)
            rise = slack.pop(column)
            for each in visited:
                row_prices[owners[each]] += rise
                if each >= 0:
                    column_prices[each] -= rise
            slack = {each: gap - rise for each, gap in slack.items()}
        while column >= 0:
            owners[column], column = owners[came_from[column]], came_from[column]
        del owners[-1]
    return owners
