"""A club night on one table: `python -m tests.benchmarks.club [--matches N] [--seconds S]`.

Three phones listen to each match. The table's own is watched by the camera, in the rendered recording at 1280×960. Each
of the others gets a tap about once a second, which is several times as fast as people play. Taps and memory are
measured on `companion serve`, and presses as in the benchmark `table`. The baseline has just one match on phones. These
are wall times, so run it on a quiet machine.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import msgspec
import psutil

from companion.cli.settings import values
from companion.games.teeny.presets import PRESETS
from companion.table.seating import MAX_BESIDE
from hardware.video import VideoFile
from tests import RECORDING
from tests.benchmarks.at_once import busy_table
from tests.benchmarks.growth import endless_match
from tests.benchmarks.memory import repeating
from tests.benchmarks.table import TimedGlass, deploy, milliseconds, presses
from tests.companion.cli.box import Box
from tests.companion.cli.program import Client
from tests.hardware.rpicam import Rpicam
from tests.hardware.simulated_pi import SimulatedPi

PHONES_A_MATCH = 3
TAP_SECONDS, PRESS_SECONDS = 1.0, 0.16
MAX_TAP_MS, MAX_PRESS_MS, MAX_MB = 50, 30, 200
PATIENCE_SECONDS = 60
RECORD = msgspec.to_builtins(PRESETS[0].record())


async def send(table, method, path, body=b""):
    """Gives the connection, with the answer still to be read. HTTP/1.0 keeps a stream free of chunk headers."""
    reader, writer = await asyncio.open_connection("127.0.0.1", table.port, limit=2**20)
    head = f"{method} {path} HTTP/1.0\r\nAuthorization: Bearer {table.code}\r\nContent-Length: {len(body)}\r\n\r\n"
    writer.write(head.encode() + body)
    return reader, writer


class Phone:
    def __init__(self, table, match_id):
        self._table, self._path = table, f"/api/table/events?match={match_id}"
        self.updates = asyncio.Queue()
        """Each with the time at which it came."""

    async def listen(self):
        while True:
            reader, writer = await send(self._table, "GET", self._path)
            try:
                async for line in reader:
                    if line.startswith(b"data: "):
                        self.updates.put_nowait((time.monotonic(), line))
            finally:
                writer.close()

    async def wait_for(self, revision):
        while True:
            at, line = await asyncio.wait_for(self.updates.get(), PATIENCE_SECONDS)
            if json.loads(line[6:])["match"]["revision"] == revision:
                return at


async def tap(table, match_id, phones, commands, seconds):
    """The times from sending each tap until the last of its match's phones has it."""
    waits, pauses, until = [], random.Random(match_id), time.monotonic() + seconds
    for revision, command in enumerate(commands, 1):
        await asyncio.sleep(pauses.uniform(0, 2 * TAP_SECONDS))
        if (began := time.monotonic()) > until:
            break
        reader, writer = await send(table, "POST", f"/api/matches/{match_id}/commands", json.dumps(command).encode())
        assert b" 200 " in (answer := await reader.read()).partition(b"\r\n")[0], answer
        writer.close()
        waits.append(max([await phone.wait_for(revision) for phone in phones]) - began)
    return waits


def play(port, code, matches, seconds):
    """Starts matches beside the table's until there are so many, plays them, and gives each tap's time."""
    table, commands = Client(), msgspec.to_builtins(endless_match(int(2 * seconds / TAP_SECONDS)))
    table.port, table.code = port, code
    own = table.call("/api/table")["match"]["id"]
    others = [table.call("/api/matches?beside", RECORD)["id"] for _ in range(matches - 1)]

    async def night():
        phones = {each: [Phone(table, each) for _ in range(PHONES_A_MATCH)] for each in (own, *others)}
        listening = [asyncio.create_task(phone.listen()) for group in phones.values() for phone in group]
        await asyncio.gather(*(phone.wait_for(0) for each in others for phone in phones[each]))
        waits = await asyncio.gather(*(tap(table, each, phones[each], commands, seconds) for each in others))
        assert not any(task.done() for task in listening)
        return [wait for each in waits for wait in each]

    return asyncio.run(night())


def measure_taps(matches, seconds):
    """Each tap's time, the most memory that the process took, its share of a core, and why it refuses one too many."""
    with SimulatedPi() as pi, busy_table(pi) as table:
        process = psutil.Process(table.process.pid)
        process.cpu_percent()
        with repeating(lambda: process.memory_info().rss / 2**20, 0.1) as megabytes:
            waits, share = play(table.port, table.code, matches, seconds), process.cpu_percent() / 100
            answers = [table.request("/api/matches?beside", RECORD) for _ in range(MAX_BESIDE + 2)]
            time.sleep(1)
    return waits, max(megabytes), share, answers[-1][1].get("error")


def measure_presses(matches, seconds):
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
        rpicam = Rpicam(Path(name, "bin"), frames=Path(memory))
        os.environ["PATH"] = rpicam.path
        frames = [rpicam.encoded(frame) for _, frame in islice(VideoFile(RECORDING / "video.mp4").frames(), 60)]
        rpicam.send(frames[0])
        deploy(Path(name, "data"))
        with (
            Box(Path(name, "data"), TimedGlass(), camera=values.Camera("pi")) as box,
            ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as phones,
        ):
            playing = phones.submit(play, box.port, box.code, matches, seconds)
            while not playing.done() and len(box.assembly.table.open_matches()) < matches:
                time.sleep(0.1)
            pressed = presses(box, rpicam, frames + frames[::-1], int(seconds / PRESS_SECONDS))
            playing.result()
    return pressed


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--matches", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=90)
    arguments = parser.parse_args()
    for title, matches in (("The baseline", 2), ("A club night", arguments.matches)):
        taps, megabytes, share, refusal = measure_taps(matches, arguments.seconds)
        pressed, undos, _, _ = measure_presses(matches, arguments.seconds)
        print(f"{title}, with {matches} matches and {matches * PHONES_A_MATCH} phones, and then filled to the limit:")
        print(f"  tap to its phones: {milliseconds(taps)} (target: {MAX_TAP_MS} ms), of {len(taps)}")
        print(f"  press to the display: {milliseconds(pressed)} (target: {MAX_PRESS_MS} ms), of {len(pressed)}")
        print(f"  an UNDO, until any move that it uncovered is read again: {milliseconds(undos)}, of {len(undos)}")
        print(f"  the process: {megabytes:.0f} MB at most (target: {MAX_MB} MB), and {share:.0%} of a core", flush=True)
    print(f"One match too many: {refusal}")
    tap_ms, press_ms = (1000 * statistics.quantiles(each, n=100, method="inclusive")[98] for each in (taps, pressed))
    return tap_ms <= MAX_TAP_MS and press_ms <= MAX_PRESS_MS and megabytes < MAX_MB and refusal


if __name__ == "__main__":
    sys.exit(not main())
