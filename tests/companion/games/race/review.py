from companion.engine.record import opening_record
from companion.report.blocks import Section, Story
from companion.report.reporter import Reporter

REPORTER = Reporter(
    locate=lambda state: ("The race", "", state.side),
    ends_passage=lambda state, following: True,
    is_aside=lambda state, event: False,
    sections=lambda match, analysis, chapters: [Section("The story", (Story(chapters, folded=False),))],
)


def rematch(match):
    return opening_record("race", match.setup)
