"""A phone that joins a table, plays Teeny by the page's own requests, and remembers all that was acknowledged."""

import json
import random
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from tests.hardware.pi.boot.guest import PATIENCE_SECONDS

SIDES = {side: {"minis": [{"id": f"{side}{n}", "attack": 2, "speed": 2 + n} for n in (1, 2)]} for side in "AB"}


class Phone:
    def __init__(self, port, code, acknowledged):
        """`acknowledged` holds each match's commands, by its id. It outlives the phone."""
        self.acknowledged = acknowledged
        self._address = f"http://127.0.0.1:{port}"
        self._browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self._code = code

    def join(self):
        """Follows the QR code's link, and gives the page that it leads to."""
        return self._fetch(f"/j/{self._code}").decode()

    def ask(self, path, body=None):
        return json.loads(self._fetch(path, body, {"Authorization": f"Bearer {self._code}"}))

    def find_match(self):
        """The match on the table, or a new one if that is over."""
        match = self.ask("/api/table")["match"]
        if match and not match["outline"]["winner"]:
            return match
        started = self.ask("/api/matches", {"format": 1, "game": "teeny", "setup": {"sides": SIDES}})
        self.acknowledged[started["id"]] = []
        return self.find_match()

    def tap(self, match):
        """Takes one of the prompt's choices, and gives the winner if there then is one."""
        commands = choose(match["prompt"], random.Random(match["revision"]))["commands"]
        answer = self.ask(f"/api/matches/{match['id']}/taps", {"commands": commands, "revision": match["revision"]})
        self.acknowledged.setdefault(match["id"], []).extend(commands)
        return answer["state"]["winner"]

    def check_nothing_is_lost(self):
        """Compares every match with what was acknowledged. A tap that was stored but never answered now counts too."""
        for match_id, commands in self.acknowledged.items():
            stored = self.ask(f"/api/matches/{match_id}/record")["commands"]
            assert len(stored) >= len(commands), f"{match_id} has {len(stored)} of its {len(commands)} commands."
            for sent, kept in zip(commands, stored, strict=False):
                assert all(kept.get(key) == value for key, value in sent.items() if value), f"{sent} became {kept}."
            commands += stored[len(commands) :]

    def _fetch(self, path, body=None, headers=None):
        request = Request(self._address + path, body and json.dumps(body).encode(), headers or {})
        with self._browser.open(request, timeout=PATIENCE_SECONDS) as answer:
            return answer.read()


def choose(prompt, chance):
    """Rolls any die, attacks when it can, and otherwise makes for the middle, so that a match is short."""
    if prompt["die"]:
        return chance.choice(prompt["die"]["faces"])

    def reluctance(choice):
        last = choice["commands"][-1]
        if square := last.get("to"):
            return abs(ord(square[0]) - ord("c") - 0.5) + abs(int(square[1]) - 3.5) + chance.random()
        return 0 if last["do"] == "attack" else 3

    return min(prompt["choices"], key=reluctance)
