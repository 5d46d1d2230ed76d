import json
import re
from urllib.parse import quote, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skidpad.mirror.captured import header
from skidpad.mirror.folder import Mirror
from skidpad.mirror.format import Exchange, Index, Visit
from skidpad.mirror.replay import Door, Replay
from tests.mirror.traffic import SITE, ask, got, mirror_of, said


def multipart(boundary, size):
    body = f'--{boundary}\r\nContent-Disposition: form-data; name="size"\r\n\r\n{size}\r\n--{boundary}--\r\n'
    return ask("POST /a", body, kind=f"multipart/form-data; boundary={boundary}")


def graphql(query, **variables):
    return ask("POST /graphql", {"query": query, "variables": variables}, purpose="api")


SAME = [
    ("GET /a?x=1&y=2", "GET /a?y=2&x=1"),
    ("GET /a?q=blue+mug", "GET /a?q=blue%20mug"),
    ("GET /caf%C3%A9", "GET https://SHOP.test:443/caf%c3%a9"),
    ("GET /a?id=1&_=1700000000000", "GET /a?id=1&_=1800000000123"),
    ("GET /a?t=1700000000", "GET /a?t=1800000000&utm_source=mail"),
    ("GET /a?0.123456789012", "GET /a?0.987654321098"),
    ("GET /app.js?v=1", "GET /app.js?v=2"),
    ("GET /a?access_token=first-token-1", "GET /a?access_token=other-token-2"),
    (ask("POST /a", "n=1&csrf_token=aaaaaaaa1"), ask("POST /a", "csrf_token=bbbbbbbb2&n=1")),
    (ask("POST /a", {"a": 1, "b": {"c": 2}}), ask("POST /a", {"b": {"c": 2}, "a": 1, "nonce": "x"})),
    (multipart("one", "L"), multipart("two", "L")),
    (graphql("query { mug(id: $id) { name } }", id=1), graphql("query {\n  mug(id:$id) {name} # why\n}", id=1)),
]
DIFFERENT = [
    ("GET /search?q=mug", "GET /search?q=teapot"),
    ("GET /search?q=mug", "GET /search"),
    ("GET /search", "GET /search?q="),
    ("GET /search?q=caf%E9", "GET /search?q=caf%E8"),
    ("GET /order?id=1700000000", "GET /order?id=1700000001"),
    ("GET /topic?t=12", "GET /topic?t=13"),
    ("GET /watch?v=abc", "GET /watch?v=abd"),
    ("GET /issue?key=PROJ-1", "GET /issue?key=PROJ-2"),
    ("GET /story?sid=3", "GET /story?sid=4"),
    ("GET /coin?token=ETH", "GET /coin?token=BTC"),
    ("GET /list?pageToken=CiAKGjBpNDd2Nmp2", "GET /list?pageToken=CiAKGjBpNDd2Nmp3"),
    ("GET /a?sort=price&sort=name", "GET /a?sort=name&sort=price"),
    ("GET /a/b", "GET /a%2Fb"),
    ("GET /a", "GET https://other.test/a"),
    ("GET /a", "DELETE /a"),
    (ask("POST /a", {"items": [1, 2]}), ask("POST /a", {"items": [1]})),
    (ask("POST /a", "<q>mug</q>", kind="text/xml"), ask("POST /a", "<q>pot</q>", kind="text/xml")),
    (ask("POST /a", "\x01a", kind="x/proto"), ask("POST /a", "\x01b", kind="x/proto")),
    (multipart("one", "L"), multipart("one", "M")),
    (graphql("query { mug(id: $id) { name } }", id=1), graphql("query { mug(id: $id) { name } }", id=2)),
    (graphql('{ find(q: "a b") }'), graphql('{ find(q: "a  b") }')),
]


@pytest.mark.parametrize(("recorded", "asked"), SAME)
def test_another_spelling_is_the_same_request(tmp_path, recorded, asked):
    assert said(Replay(mirror_of(tmp_path, [got(recorded, "it")])), asked) == "it"


@pytest.mark.parametrize(("recorded", "asked"), DIFFERENT)
def test_a_different_request_is_never_answered_in_its_place(tmp_path, recorded, asked):
    replay = Replay(mirror_of(tmp_path, [got(recorded, "it")]))
    assert (said(replay, asked), said(replay, recorded)) == (None, "it")


QUERIES = st.dictionaries(st.sampled_from(["q", "id", "page", "size", "colour"]), st.text("ab1 é&=%+/", max_size=4))


@given(QUERIES, QUERIES, st.randoms())
def test_a_query_matches_exactly_when_it_has_the_same_values(recorded, other, chance):
    exchange = Exchange(method="GET", url=f"{SITE}/s?{urlencode(recorded)}", purpose="page", status=200)
    index = Index(format=1, url=SITE, salt="", visits=[Visit(source="", recorded="", exchanges=[exchange])])
    replay = Replay(Mirror(None, index, ""))
    for query in (recorded, other):
        pairs = chance.sample(list(query.items()), len(query))
        assert bool(replay.answer(ask(f"GET /s?{urlencode(pairs, quote_via=quote)}"))) == (query == recorded)


def test_the_basket_follows_the_writes_and_a_reload_changes_nothing(tmp_path):
    add, remove, other = (ask("POST /basket", body) for body in ("add=mug", "remove=mug", "add=pot"))
    baskets = [got("GET /basket", text) for text in ("empty", "mug", "emptied", "pot")]
    mirror = mirror_of(tmp_path, [baskets[0], got(add), baskets[1], got(remove), baskets[2]], [got(other), baskets[3]])
    replay, seen = Replay(mirror), []
    for write in (None, None, add, None, add, remove, add):
        assert write is None or replay.answer(write)
        seen.append(said(replay, "GET /basket"))
    assert seen == ["empty", "empty", "mug", "mug", "mug", "emptied", "mug"]
    assert said(Replay(mirror), "GET /basket") == "empty"


def test_a_page_from_later_in_the_recording_is_served_with_a_note(tmp_path):
    replay = Replay(mirror_of(tmp_path, [got(ask("POST /basket", "add=mug")), got("GET /about", "About")]))
    assert "write that has not been made" in replay.answer(ask("GET /about")).note


def test_a_poll_moves_on_and_a_recorded_outage_is_passed_over(tmp_path):
    poll = ask("GET /job", purpose="api")
    replay = Replay(mirror_of(tmp_path, [got(poll, "queued"), got(poll, "oops", 503), got(poll, "done")]))
    assert [said(replay, poll) for _ in range(3)] == ["queued", "done", "done"]


def test_beacons_and_graphql_reads_are_no_writes_and_an_unknown_beacon_is_no_gap(tmp_path):
    noise = [got(ask("POST /collect", "e=1", purpose="api")), got(graphql("{ me }"))]
    add = graphql("mutation { add }")
    replay = Replay(mirror_of(tmp_path, [got("GET /b", "empty"), *noise, got(add), got("GET /b", "mug")]))
    assert replay.answer(ask("POST /collect", "e=2", purpose="api")).answer.status == 204
    replay.answer(add)
    assert said(replay, "GET /b") == "mug"


def test_a_link_with_a_scrubbed_token_leads_to_its_own_page_only(tmp_path):
    links = '<a href="/order?token=aaaa1111aaaa">A</a> <a href="/order?token=bbbb2222bbbb">B</a>'
    replay = Replay(mirror_of(tmp_path, [got("GET /", links), got("GET /order?token=aaaa1111aaaa", "A")]))
    assert [said(replay, f"GET {href}") for href in re.findall('href="(.*?)"', said(replay, "GET /"))] == ["A", None]


def test_an_expired_session_comes_back_only_with_the_suites_credentials(tmp_path):
    inside = [got(ask("GET /account", Cookie="sid=real-session-1"), "Alice")]
    mirror = mirror_of(tmp_path, inside, [got("GET /login", "Sign in", Set_Cookie="sid=anonymous-1")])
    replay = Replay(mirror, Door(f"{SITE}/login", "next", "sid", "alice", "open-sesame"))

    def leads_to(sent):
        return header(replay.answer(sent).answer.headers, "Location")

    assert said(replay, ask("GET /account", Cookie="sid=x")) == "Alice"
    assert leads_to(ask("GET /account")) == f"{SITE}/login?next=%2Faccount"
    assert said(replay, "GET /login?next=%2Faccount") == "Sign in"
    assert replay.answer(ask("GET /account", Cookie="sid=anonymous", purpose="api")).answer.status == 401
    assert leads_to(ask("POST /login", "email=alice&password=mugs")) == f"{SITE}/login"
    assert leads_to(ask("POST /login", "email=bob&password=open-sesame")) == f"{SITE}/login"
    assert leads_to(ask("POST /login", "email=alice&password=open-sesame&csrf=1")) == "/account"
    assert said(replay, ask("GET /account", Cookie="sid=y")) == "Alice"


def test_a_scripts_sign_in_gets_its_recorded_answer(tmp_path):
    def sign_in(password):
        return ask("POST /api/session", {"user": "alice", "password": password}, purpose="api", Referer=f"{SITE}/login")

    me = ask("GET /api/me", purpose="api")
    visit = [got(me, "nobody", 401), got(sign_in("real-password"), {"name": "Alice"}), got(me, "Alice")]
    replay = Replay(mirror_of(tmp_path, visit), Door(f"{SITE}/login", "next", None, "alice", "any"))
    assert said(replay, me) == "nobody"
    assert json.loads(said(replay, sign_in("any"))) == {"name": "Alice"}
    assert said(replay, me) == "Alice"


def test_each_language_gets_its_own_page(tmp_path):
    asks = {name: ask("GET /", Accept_Language=name) for name in ("de-DE,de;q=0.9", "en-US")}
    replay = Replay(mirror_of(tmp_path, *([got(sent, name[:2])] for name, sent in asks.items())))
    assert [said(replay, ask("GET /", Accept_Language=name)) for name in ("de-AT", "en-US")] == ["de", "en"]


def test_signing_in_again_keeps_the_basket(tmp_path):
    add, sign_in = ask("POST /basket", "add=mug"), ask("POST /login", "password=x")
    replay = Replay(mirror_of(tmp_path, [got(add), got("GET /", "mug")], [got(sign_in), got("GET /", "empty")]))
    assert [said(replay, sent) for sent in (add, sign_in, "GET /")][-1] == "mug"
