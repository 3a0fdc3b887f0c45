import json
import re

import pytest

from companion.engine.errors import Malformed
from tests import SAMPLES
from tests.web.records import duel, seat
from tests.web.site import CODE, app_for
from web.access import FREE_GUESSES, GUESS_SECONDS, PLAYER, Access, GuessLimiter, TooManyGuesses
from web.joining import ADDRESS_FOR_PHONES

BEARER = {"Authorization": f"Bearer {CODE}"}
DRAW = {"do": "draw"}


@pytest.fixture
def access(table):
    return Access(table.store.documents, CODE)


@pytest.fixture
def app(table, access):
    return app_for(table, access=access)


@pytest.fixture
def match_id(table):
    return seat(table, duel())


def joined(app, code=CODE):
    client = app.test_client()
    assert client.get(f"/j/{code}").status_code == 303
    return client


def every_route(app, match_id):
    for rule in app.url_map.iter_rules():
        if rule.endpoint not in ("joining.join", "joining.ask"):
            path = re.sub("<[^>]+>", match_id, rule.rule.replace("<path:filename>", "js/match.js"))
            yield from ((method, path) for method in rule.methods)


def test_nothing_is_served_without_the_code(app, match_id):
    for headers in ({}, {"Cookie": "table=made-up"}, {"Authorization": f"Basic {CODE}"}):
        stranger = app.test_client(use_cookies=False)
        for method, path in every_route(app, match_id):
            answer = stranger.open(path, method=method, headers=headers)
            assert answer.status_code == 401, (method, path)
            assert "Ann" not in answer.text


@pytest.mark.parametrize("wrong", ["", "TEST4", "TEST42X", "tést"])
def test_a_wrong_code_is_turned_away(app, wrong):
    answer = app.test_client().get("/api/table", headers={"Authorization": f"Bearer {wrong}"})
    assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_a_browser_trades_the_code_for_a_cookie_that_does_not_hold_it(app):
    client = app.test_client()
    cookie = client.post("/join", data={"code": " test 42 "}).headers["Set-Cookie"]
    assert "SameSite=Lax" in cookie
    assert "HttpOnly" in cookie
    assert CODE not in cookie
    assert client.get("/api/table").status_code == 200


@pytest.mark.parametrize(
    ("onward", "location"),
    [("/more?a=1", "/more?a=1"), ("//elsewhere.test", "/"), ("/\\elsewhere.test", "/"), ("/\t/x", "/"), ("x:y", "/")],
)
def test_joining_leads_on_only_to_the_tables_own_pages(app, onward, location):
    assert app.test_client().post("/join", data={"code": CODE, "onward": onward}).location == location


def test_a_watcher_sees_the_match_but_can_change_nothing_and_never_learns_the_code(app, access, match_id):
    watcher = joined(app, access.watch_key)
    assert watcher.get(f"/api/matches/{match_id}").status_code == 200
    for method, path in every_route(app, match_id):
        if method == "POST":
            assert watcher.post(path, json=DRAW).status_code == 403, path
        elif method == "GET" and not path.endswith("/events"):
            with watcher.get(path) as answer:
                assert CODE not in answer.text


def test_a_player_who_follows_the_watch_link_stays_a_player(app, access):
    player = joined(app)
    player.get(f"/j/{access.watch_key}")
    assert player.get("/invite").status_code == 200


@pytest.mark.parametrize(
    ("host", "shared"),
    [("pi.local:8080", "10.0.0.7:8080"), ("localhost:8080", "10.0.0.7:8080"), ("10.42.0.1:8080", "10.42.0.1:8080")],
)
def test_an_invitation_has_an_address_that_any_phone_can_reach(app, host, shared):
    app.config[ADDRESS_FOR_PHONES] = "10.0.0.7:8080"
    assert f'"http://{shared}/j/{CODE}"' in app.test_client().get("/invite", headers=BEARER | {"Host": host}).text


def test_changing_the_code_turns_away_everyone_but_the_phone_that_changed_it(app, access):
    changer, other, watcher = joined(app), joined(app), joined(app, access.watch_key)
    changer.post("/invite", data={"code": ""})
    assert [each.get("/api/table").status_code for each in (changer, other, watcher)] == [200, 401, 401]
    assert app.test_client().get("/api/table", headers=BEARER).status_code == 401
    assert joined(app, access.code).get("/api/table").status_code == 200


def test_the_code_and_the_phones_that_joined_outlast_a_restart(table):
    first = Access(table.store.documents)
    second = Access(table.store.documents)
    assert second.code == first.code
    assert second.read_cookie(first.issue_cookie(PLAYER)) == PLAYER


def test_a_code_that_is_given_lasts_only_for_that_run(table):
    stored = Access(table.store.documents).code
    assert Access(table.store.documents, "for-now").code == "for-now"
    assert Access(table.store.documents).code == stored


def test_a_code_with_signs_in_it_still_makes_a_link_that_joins(table):
    access = Access(table.store.documents, "a/b?c#d")
    assert app_for(table, access=access).test_client().get(access.link("")).status_code == 303


@pytest.mark.parametrize("code", ["", "  ", "naïve", "a\nb", "x" * 101])
def test_a_code_that_could_not_be_sent_is_refused(table, code):
    with pytest.raises(Malformed, match="join code"):
        Access(table.store.documents, code)


def test_the_first_stored_format_opens_and_a_newer_one_is_named(table):
    sample = json.loads((SAMPLES / "access-1.json").read_text())
    table.store.documents.put("table", "access", sample)
    access = Access(table.store.documents)
    assert (access.code, access.watch_key) == ("K7MQ4X", "3a6f284d6385c99f3b50")
    table.store.documents.put("table", "access", sample | {"format": 2})
    with pytest.raises(Malformed, match="newer release"):
        Access(table.store.documents)
    table.store.documents.put("table", "access", sample | {"format": "one"})
    with pytest.raises(Malformed, match="The stored join code"):
        Access(table.store.documents)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "elsewhere.test"},
        {"Host": "table.local.elsewhere.test"},
        {"Host": "elsewhere.test", "Origin": "http://elsewhere.test"},
    ],
)
def test_no_other_site_or_name_can_act_even_with_the_code(app, table, match_id, headers):
    answer = joined(app).post(f"/api/matches/{match_id}/commands", json=DRAW, headers=BEARER | headers)
    assert answer.status_code == 403
    assert table.snapshot.live.match.revision == 4


@pytest.mark.parametrize("host", ["10.42.0.1:8080", "[::1]:8080", "localhost", "Skirmish.local", "pi.fritz.box"])
def test_the_table_answers_to_its_addresses_and_local_names(app, match_id, host):
    headers = BEARER | {"Host": host, "Origin": f"http://{host}"}
    assert app.test_client().post(f"/api/matches/{match_id}/commands", json=DRAW, headers=headers).status_code == 200


@pytest.mark.parametrize("headers", [{}, BEARER])
def test_every_page_forbids_foreign_and_inline_code(app, headers):
    policy = app.test_client().get("/", headers=headers).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert "unsafe" not in policy


class Stopwatch:
    """A clock that moves only when something sleeps on it."""

    def __init__(self):
        self.seconds = 0.0
        self.meanwhile = lambda: None
        self.guesses = GuessLimiter(lambda: self.seconds, self.sleep)

    def sleep(self, seconds):
        self.meanwhile()
        self.seconds += seconds

    def guess(self, times=1, address="a", right=False):
        """How long that many guesses took."""
        began = self.seconds
        for _ in range(times):
            self.guesses.count(address, right=right, trusted=right)
        return self.seconds - began


def test_a_few_slips_are_free_and_then_each_guess_waits():
    watch = Stopwatch()
    assert watch.guess(FREE_GUESSES) == 0
    assert watch.guess(100) == 100 * GUESS_SECONDS


def test_a_guesser_slows_nobody_else():
    watch = Stopwatch()
    watch.guess(100)
    assert watch.guess(address="b", right=True) == 0


def test_the_right_code_waits_like_any_guess_and_then_never_again():
    watch = Stopwatch()
    watch.guess(100)
    assert watch.guess(right=True) == GUESS_SECONDS
    watch.guess(100)
    assert watch.guess(right=True) == 0


def test_guessing_in_parallel_is_no_faster():
    watch = Stopwatch()
    watch.guess(FREE_GUESSES)

    def guess_again():
        with pytest.raises(TooManyGuesses):
            watch.guess(right=True)

    watch.meanwhile = guess_again
    assert watch.guess() == GUESS_SECONDS
