"""What the tracker costs, and how often it changes its mind or asks: `python -m tests.benchmarks.tracker [FOLDER...]`.

A folder holds `setup.json`, `views.jsonl` and `presses.csv`, as a match's raw inputs do. With none, scripted players
who press only their dice play at five and at eight a side. Times are CPU time. The baseline is what the rules take to
list the legal commands of the same position.
"""

import argparse
import gc
import statistics
import time
from itertools import product
from operator import attrgetter
from pathlib import Path

from companion.engine.record import opening, read_record
from companion.engine.recorded_inputs import read_presses, read_views
from companion.engine.signals import Press, Tick
from companion.engine.values import Undo
from companion.flow.referee import Referee
from tests.companion.tracking.scripted import ScriptedMatch

MATCHES = 10


def milliseconds(job, *args):
    began = time.process_time()
    result = job(*args)
    return (time.process_time() - began) * 1000, result


def report(name, matches):
    weighed, presses, idle, baseline, changes, questions = [], [], [], [], 0, 0
    gc.freeze()  # as `serve` does once it has started
    for record, signals in matches:
        referee = Referee.of(opening(record))
        for signal in (each for heard in signals for each in (Tick(heard.seconds), heard)):
            before, (cost, transition) = referee, milliseconds(referee.on_signal, signal)
            referee = transition.referee
            if referee.flow_state.stories is before.flow_state.stories:
                idle.append(cost)
            else:
                weighed.append(cost)
                baseline.append(milliseconds(referee.match.game.legal, referee.match.state)[0])
            presses += [cost] * isinstance(signal, Press)
            changes += any(isinstance(entry.command, Undo) for entry in transition.entries)
            questions += "NEXT" in referee.screen().answers and "NEXT" not in before.screen().answers
    print(
        f"{name}: an input takes {statistics.median(weighed):.1f} ms at the median and {max(weighed):.0f} at worst",
        f"(the baseline's mean is {statistics.mean(baseline):.2f}); a press,",
        f"{statistics.quantiles(presses, n=100)[-1]:.0f} at the 99th percentile;",
        f"nothing new, {statistics.median(idle):.2f} ms;",
        f"{changes / len(matches):.1f} changes of mind and {questions / len(matches):.1f} questions a match",
    )


def read_match(folder):
    signals = [*read_views(folder / "views.jsonl"), *read_presses(folder / "presses.csv")]
    return read_record(folder / "setup.json"), sorted(signals, key=attrgetter("seconds"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    if folders := parser.parse_args().folders:
        report(f"{len(folders)} matches", [read_match(folder) for folder in folders])
    else:
        for size, traits in product((5, 8), ((), ("any-order",))):
            scripts = (ScriptedMatch(seed, *traits, size=size) for seed in range(MATCHES))
            report(", ".join([f"{size} a side", *traits]), [(script.record, script.signals) for script in scripts])
