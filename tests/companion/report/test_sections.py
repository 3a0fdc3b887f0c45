"""A review's words agree with each other."""

from companion.analysis.model import Mistake, Swing
from companion.report.sections import describe_swing

NAMES = {"A": "Ann", "B": "Bo"}
BLUNDER = Mistake(4, 6, 1, "A", 0.15, "clear", (), "Pass with c3", (), "With c3, attack c5")


def told(after, luck, mistakes):
    swing = Swing("activation", 4, 8, 1, "A", "", before=0.6, after=after, luck=luck, choice=-0.17, drift=0)
    return describe_swing(swing, NAMES, mistakes).replace("\N{NO-BREAK SPACE}", " ")


def test_a_mistake_has_one_figure_wherever_it_is_told():
    assert told(0.43, 0, [BLUNDER]) == "Bo 40% → 57%: Ann's mistake +15, Ann's other choices +2"
    assert told(0.73, 0.3, [BLUNDER]) == "Ann 60% → 73%: dice +30, Ann's mistake −15, Ann's other choices −2"


def test_losses_that_are_no_mistake_are_told_together():
    assert told(0.43, 0, []) == "Bo 40% → 57%: Ann's choice +17"


def test_the_parts_add_up_to_the_swing_however_they_were_rounded():
    assert told(0.44, 0, []) == "Bo 40% → 56%: Ann's choice +16"
