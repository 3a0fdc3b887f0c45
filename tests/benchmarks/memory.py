"""Does the table fit a 512 MB Pi at the stated limits? Run as `python -m tests.benchmarks.memory [WORD] [--cap MB]`.

Each load gets a new `companion serve`, and a button is pressed all the while. Memory is the kernel's peak resident
size, so this needs Linux. Waits are wall times, so run it on a quiet machine. With `--cap`, the kernel gives no child
process more than that, and a load may then be refused for want of memory.
"""

import argparse
import json
import re
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager, suppress
from itertools import cycle
from pathlib import Path
from statistics import median

import cv2
import msgspec
import psutil

from calibration.photos import as_jpeg
from companion.engine.parsing import MAX_BYTES
from companion.engine.record import MAX_COMMANDS, imported, parse_record
from companion.games.teeny.presets import PRESETS
from companion.store import Store
from tests.benchmarks.growth import endless_match
from tests.calibration.camera import frame
from tests.calibration.reading.scenes import noisy
from tests.companion.cli.program import NO_DEVICES, Program, serve_flags
from tests.companion.report.matches import battle
from tests.companion.store.conftest import backup_of

MAX_TABLE_MB, MAX_PRESS_MS = 200, 50
MATCHES, PICTURES, PICTURE_BYTES = 2000, 2000, 200_000
PRESS_SECONDS, POLL_SECONDS = 0.1, 0.02


class NoRoom(Exception):
    """The table has refused a request for want of memory."""


def send(table, path, body=None, status=(200, 201)):
    found, answer = table.request(path, body, timeout=600)
    if found == 413 and "memory" in answer["error"]:
        raise NoRoom(answer["error"])
    assert found in status, (path, found, answer)
    return answer


def longest_record():
    """Play, and then corrections, which each make a new state as a move does but are far quicker to think of."""
    commands = endless_match(500)
    while len(commands) < MAX_COMMANDS:
        commands.append({"do": "correct", "mini": "A1", "attack": 2 + len(commands) % 2})
    return msgspec.json.encode(msgspec.structs.replace(PRESETS[0].record(), commands=commands))


def filled(record, item):
    """A record whose one "FILL" is replaced by as many copies of an item as the limit allows."""
    before, after = json.dumps(record).encode().split(b'"FILL"')
    return before + b",".join([item] * ((MAX_BYTES - len(before + after)) // (len(item) + 1))) + after


def large_backup():
    record = msgspec.structs.replace(PRESETS[0].record(), commands=endless_match(200))
    match, entries = imported(record)
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "companion.db"))) as store:
        with store.database.transaction():
            match_ids = [store.matches.add(record, match, entries) for _ in range(MATCHES)]
        for match_id in match_ids[:PICTURES]:
            (album := store.folder / "pictures" / match_id).mkdir(parents=True)
            (album / "1.jpg").write_bytes(bytes(PICTURE_BYTES))
        return backup_of(store).getvalue()


# Each load makes its input, and then gives the requests to be measured.


def idle():
    return lambda table: time.sleep(5)


def empty_objects():
    body = filled(battle() | {"commands": ["FILL"]}, b"{}")
    return lambda table: send(table, "/library", body, status=(413,))


def short_strings():
    body = filled(battle() | {"commands": ["FILL"]}, b'"ab"')
    return lambda table: send(table, "/library", body, status=(400, 413))


def one_command_of_many_events():
    command = {"do": "narrate", "text": "a"}
    [event] = imported(parse_record(battle() | {"commands": [command]}))[1][0].events
    body = filled(battle() | {"commands": [command | {"events": ["FILL"]}]}, msgspec.json.encode(event))
    return lambda table: send(table, "/api/matches", body, status=(413,))


def long_narrations():
    body = filled(battle() | {"commands": ["FILL"]}, json.dumps({"do": "narrate", "text": "a" * 2000}).encode())
    return lambda table: open_every_way(table, send(table, "/library", body)["id"])


def longest_match():
    body = longest_record()
    return lambda table: open_every_way(table, send(table, "/library", body)["id"])


def open_every_way(table, match_id):
    for path in ("/api/matches/ID", "/api/matches/ID/record", "/library/ID", "/library/ID/export.html"):
        send(table, path.replace("ID", match_id))


def backup_both_ways():
    body = large_backup()

    def load(table):
        for what, request in (("restored", body), ("restored again", body), ("backed up", None)):
            began = time.perf_counter()
            send(table, "/api/backup", request)
            print(f"  {what} in {time.perf_counter() - began:.1f} s")

    return load


def ordinary_photos():
    body = as_jpeg(noisy(cv2.resize(frame(), (4000, 3000))), quality=92)
    return lambda table: [check_photo(table, body) for _ in range(15)]


def largest_photo():
    body = cv2.imencode(".png", cv2.resize(frame(), (9600, 7200), interpolation=cv2.INTER_NEAREST))[1].tobytes()
    return lambda table: check_photo(table, body)


def check_photo(table, body):
    """Uploads it, turns it and places its corners."""
    still = send(table, "/camera/photos", body)
    send(table, f"{still['path']}/frame.jpg")
    for step, key in (("turn", "rows"), ("corners", "corners")):
        still = send(table, f"{still['path']}/{step}", {key: still[key]})
        send(table, f"{still['path']}/board.jpg")


LOADS = {
    "idle (the baseline)": idle,
    "a 16 MB record of {}": empty_objects,
    "a 16 MB record of short strings": short_strings,
    "a 16 MB record of one command's events": one_command_of_many_events,
    "a 16 MB record of narration, opened and exported": long_narrations,
    f"{MAX_COMMANDS:,} commands, opened and exported": longest_match,
    f"a backup of {MATCHES:,} matches and {PICTURES * PICTURE_BYTES // 10**6} MB of pictures": backup_both_ways,
    "fifteen photos of 12 megapixels": ordinary_photos,
    "a PNG photo of 69 megapixels": largest_photo,
}


def peak_mb(pid):
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0  # a process that has ended has none


@contextmanager
def repeating(task, seconds):
    """Runs a task again and again on another thread, and gives the list of its results."""
    results, done = [], threading.Event()

    def repeat():
        while not done.wait(seconds):
            results.append(task())

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield results
    finally:
        done.set()
        thread.join()


def measure(what, load, cap_mb):
    def press():
        began = time.perf_counter()
        table.call("/panel/presses", {"button": next(buttons)})
        return 1000 * (time.perf_counter() - began)

    def largest_child():
        peaks = [0]
        for child in psutil.Process(table.process.pid).children():
            with suppress(psutil.NoSuchProcess, OSError):
                if cap_mb:
                    child.rlimit(psutil.RLIMIT_DATA, (cap_mb * 2**20,) * 2)
                peaks.append(peak_mb(child.pid))
        return max(peaks)

    buttons, refusal = cycle(("OK", "UNDO")), None
    # The usual temporary folder may be in memory, where a sync costs nothing.
    with (
        tempfile.TemporaryDirectory(dir="/var/tmp") as folder,
        Program("serve", *serve_flags(Path(folder), NO_DEVICES)) as table,
    ):
        table.call("/api/matches", msgspec.to_builtins(PRESETS[0].record()))
        press()
        with repeating(press, PRESS_SECONDS) as waits, repeating(largest_child, POLL_SECONDS) as children:
            began = time.perf_counter()
            try:
                load(table)
            except NoRoom as error:
                refusal = error
            seconds = time.perf_counter() - began
        waits.append(press())
        table_mb = peak_mb(table.process.pid)
    met = table_mb < MAX_TABLE_MB and max(waits) <= MAX_PRESS_MS
    print(
        f"{what:<56} {seconds:5.1f} s   table {table_mb:3.0f} MB   child {max(children, default=0):3.0f} MB"
        f"   press: median {median(waits):3.0f} ms, worst {max(waits):4.0f} ms   {'met' if met else 'MISSED'}"
    )
    if refusal:
        print(f"  refused: {refusal}")
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="runs only the loads with this in their names")
    parser.add_argument("--cap", metavar="MB", type=int)
    arguments = parser.parse_args()
    print(f"Targets: the table under {MAX_TABLE_MB} MB, and no press slower than {MAX_PRESS_MS} ms.")
    loads = {what: make for what, make in LOADS.items() if arguments.word in what}
    verdicts = [measure(what, make(), arguments.cap) for what, make in loads.items()]
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
