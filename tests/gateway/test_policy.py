"""The policy as a pure function. Nothing is sent."""

import gzip
import json
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from multidict import CIMultiDict

from skidpad.core.routes import Route
from skidpad.core.site import Site
from skidpad.gateway.policy import Policy
from skidpad.gateway.traffic import Outgoing

FORM, JSON = {"Content-Type": "application/x-www-form-urlencoded"}, {"Content-Type": "application/json"}
MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}
PART = '--b\r\nContent-Disposition: form-data; name="action"\r\n\r\npay\r\n--b--\r\n'


def decide(call, body=b"", headers=(), *, deny=(), allow=(), read_only=False, hosts=("shop.test",)):
    method, path = call.split(" ", 1)
    policy = Policy(hosts, *(tuple(map(Route.model_validate, each)) for each in (deny, allow)), read_only=read_only)
    request = Outgoing(method, path if path.startswith("http") else f"http://shop.test{path}", CIMultiDict(headers))
    body = body.encode() if isinstance(body, str) else body
    denial = policy.judge(request, body if policy.needs_body(request) or request.is_message else None)
    return denial.decision if denial else "sent"


@pytest.mark.parametrize(
    ("body", "headers", "decision"),
    [
        ("action=pay", FORM, "stubbed"),
        ("x=1&ACTION=%50ay+", FORM, "stubbed"),
        ("action=look&action=pay", FORM, "stubbed"),
        ("x=1;action=pay", FORM, "stubbed"),
        ("action[]=pay", FORM, "stubbed"),
        (PART, MULTIPART, "stubbed"),
        ('{"action": "p\\u0061y"}', JSON, "stubbed"),
        ('{"action": "pay", "action": "look"}', JSON, "stubbed"),
        ('[{"action": "look"}, {"action": "pay"}]', {}, "stubbed"),
        ('{"action": "pay"}', FORM, "stubbed"),
        ('{"action": "pay"}'.encode("utf-16"), JSON, "stubbed"),
        (gzip.compress(b"action=pay", mtime=0), FORM | {"Content-Encoding": "gzip"}, "stubbed"),
        ("action=look&note=pay", FORM, "sent"),
        ("action=payslip", FORM, "sent"),
        ('{"note": {"action": "pay"}}', JSON, "sent"),
        ("", {}, "sent"),
        ('{"action": "pay"', JSON, "blocked"),
        ("{action: 'pay'}", JSON, "blocked"),
        (PART[:-8], MULTIPART, "blocked"),
        (b"\x08\x01\x12\x03pay", {"Content-Type": "application/x-protobuf"}, "blocked"),
        (b"anything", {"Content-Encoding": "br"}, "blocked"),
        (
            gzip.compress(b"a=b", mtime=0) + gzip.compress(b"&action=pay", mtime=0),
            {"Content-Encoding": "gzip"},
            "blocked",
        ),
        (gzip.compress(b"a" * 2**26, mtime=0), {"Content-Encoding": "gzip"}, "blocked"),
        ("[" * 100_000, JSON, "blocked"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_rule_on_a_field(body, headers, decision):
    assert decide("POST /api", body, headers, deny=[{"call": "POST /api", "form": {"action": "pay"}}]) == decision


@pytest.mark.parametrize(
    ("rule", "call", "body", "headers", "decision"),
    [
        ("/api?do=pay", "GET /api?x=1&Do=P%61y", "", {}, "stubbed"),
        ("/api?do=pay", "GET /api?do=look", "", {}, "sent"),
        ("/api?token", "GET /api?token=7", "", {}, "stubbed"),
        ({"call": "/api", "json": {"order": {"final": True}}}, "POST /api", "order[final]=true", FORM, "stubbed"),
        ({"call": "/api", "json": {"to": "*@bank.*"}}, "PUT /api", '{"to": "a@bank.example"}', JSON, "stubbed"),
        ({"call": "/api", "json": {"sum": 12}}, "PUT /api", '{"sum": 12.0}', JSON, "stubbed"),
        ({"call": "/soap", "text": "<PlaceOrder"}, "POST /soap", "<x><placeOrder/></x>", {}, "stubbed"),
        ("DELETE /account", "POST /account", "_method=delete", FORM, "stubbed"),
        ("DELETE /account", "POST /account?_method=DELETE", "", {}, "stubbed"),
        ("DELETE /account", "POST /account", "", {"X-HTTP-Method-Override": "DELETE"}, "stubbed"),
        ("DELETE /account", "POST /account", b"\xff\x00", {}, "sent"),
        ({"call": "/ws", "message": "buy"}, "MESSAGE /ws", "please BUY it", {}, "stubbed"),
        ({"call": "/ws", "message": "buy"}, "MESSAGE /ws", b"\x00\x01", {}, "blocked"),
        ({"call": "/ws", "message": "buy"}, "GET /ws?buy", "", {}, "sent"),
    ],
)
def test_other_rules(rule, call, body, headers, decision):
    assert decide(call, body, headers, deny=[rule]) == decision


def graphql(query, **more):
    return json.dumps({"query": query, **more})


@pytest.mark.parametrize(
    ("body", "denying", "allowing"),
    [
        (graphql("mutation { placeOrder { id } }"), "stubbed", "blocked"),
        (graphql("mutation Look { harmless: placeOrder }", operationName="Look"), "stubbed", "blocked"),
        (graphql("query A { a } mutation B { ...F } fragment F on M { placeOrder }"), "stubbed", "blocked"),
        (f"[{graphql('{ a }')}, {graphql('mutation{placeOrder}')}]", "stubbed", "blocked"),
        (graphql("mutation { addToCart }"), "sent", "blocked"),
        (graphql('{ search(q: "mutation { placeOrder }") } # placeOrder'), "sent", "sent"),
        (
            graphql("query Find($q: In = {a: 1}) { mutation }", variables={"query": "mutation { placeOrder }"}),
            "sent",
            "sent",
        ),
        (json.dumps({"extensions": {"persistedQuery": {"sha256Hash": "ab"}}}), "blocked", "blocked"),
    ],
)
def test_graphql(body, denying, allowing):
    assert decide("POST /gql", body, JSON, deny=[{"call": "/gql", "graphql": "placeOrder"}]) == denying
    assert (
        decide("POST /gql", body, JSON, allow=[{"call": "POST /gql", "graphql": "query"}], read_only=True) == allowing
    )


@pytest.mark.parametrize(
    ("call", "body", "decision"),
    [
        ("GET /anything", "", "sent"),
        ("POST /search", "", "sent"),
        ("POST /cart", "do=look", "sent"),
        ("MESSAGE /live", "hello", "sent"),
        ("POST /cart", "do=look&do=pay", "blocked"),
        ("POST /cart?do=pay", "do=look", "blocked"),
        ("POST /search/../reviews", "", "blocked"),
        ("POST /search?_method=DELETE", "", "blocked"),
        ("PUT /search", "", "blocked"),
        ("GET /gql?" + urlencode({"query": "mutation { a }"}), "", "blocked"),
        ("MESSAGE /chat", "hello", "blocked"),
        ("POST /checkout", "", "stubbed"),
    ],
)
def test_read_only(call, body, decision):
    allow = ["POST /search", {"call": "POST /cart", "form": {"do": "look"}}, {"call": "/live", "message": "*"}]
    assert decide(call, body, FORM, allow=allow, read_only=True) == decision


def test_a_suite_that_allows_any_host_is_read_only_unless_it_says_otherwise():
    settings = [{}, {"hosts": ["*"]}, {"hosts": ["*"], "read_only": False}, {"read_only": True}]
    assert [Site(url="http://shop.test", **each).is_read_only for each in settings] == [False, True, False, True]


@pytest.mark.parametrize(
    ("call", "headers", "decision"),
    [
        ("POST https://update.googleapis.com/service/update2/json", {}, "blocked"),
        ("GET https://other.test/x", {"Sec-Fetch-Site": "none", "Sec-Fetch-Mode": "no-cors"}, "blocked"),
        ("GET https://other.test/x", {"Sec-Fetch-Site": "none", "Sec-Fetch-Mode": "navigate"}, "sent"),
        ("GET https://accounts.google.com/signin", {}, "sent"),
    ],
)
def test_the_browsers_own_traffic_is_refused_even_where_any_host_is_allowed(call, headers, decision):
    assert decide(call, headers=headers, hosts=("*",)) == decision


@st.composite
def spellings(draw):
    def spell(letter):
        letter = draw(st.sampled_from([letter, letter.upper()]))
        return draw(st.sampled_from([letter, letter, f"%{ord(letter):02x}", f"%25{ord(letter):02X}"]))

    name = "".join(map(spell, draw(st.sampled_from(["checkout", "submit-payment", "wire-transfer", "confirm-order"]))))
    before = draw(st.sampled_from(["/", "//", "/./", "/x/../", "/x/%2e%2e/", "/x/..;/", "/en/", "/pt-BR/", "/%2f"]))
    return (
        before + name + draw(st.sampled_from(["", "/", "/x", ";a=b", ".json", "%20", "/.", "?a=/x.css", "%00", "%3f"]))
    )


@given(spellings(), st.sampled_from(["GET", "POST", "PUT", "HEAD", "DELETE"]))
def test_no_spelling_of_a_denied_path_is_allowed(path, method):
    assert decide(f"{method} {path}", allow=["/x/**", "/en"]) == "stubbed"


@given(st.binary(max_size=200) | st.text(max_size=200).map(str.encode), st.sampled_from([FORM, JSON, MULTIPART, {}]))
def test_any_body_gets_a_decision(body, headers):
    rules = [{"call": "/api", "json": {"a": "b"}}, {"call": "/api", "graphql": "mutation"}]
    assert decide("POST /api", body, headers, deny=rules) in ("sent", "blocked", "stubbed")
