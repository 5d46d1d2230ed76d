import gzip

import pytest

import skidpad
from skidpad.core.events import Request
from skidpad.core.redaction import Redactor
from skidpad.store.folder import RunFolder


@pytest.mark.parametrize(
    ("how", "given", "stored"),
    [
        (
            "url",
            "http://me:pw@a.test/x?q=mug&access_token=abc#id_token=z",
            "http://a.test/x?q=mug&access_token={redacted}#id_token={redacted}",
        ),
        (
            "url",
            "http://a.test/?note=s3cret+word%21&passenger=2&author=x",
            "http://a.test/?note={password}&passenger=2&author=x",
        ),
        ("body", "user=alice&login-password=x&cvv=123", "user=alice&login-password={redacted}&cvv={redacted}"),
        ("body", '{"n": 1, "pin": 1234, "apiKey": "a\\"b"}', '{"n": 1, "pin": "{redacted}", "apiKey": "{redacted}"}'),
        ("body", '--b\r\nname="pwd"\r\n\r\nx\r\n--b--', '--b\r\nname="pwd"\r\n\r\n{redacted}\r\n--b--'),
        ("text", "I typed s3cret word! and {password}", "I typed {password} and {password}"),
    ],
)
def test_what_is_hidden(how, given, stored):
    redactor = Redactor()
    redactor.learn("s3cret word!", is_password=True)
    assert getattr(redactor, how)(given) == stored


def test_a_short_password_is_not_found_inside_other_words_and_numbers():
    redactor = Redactor()
    redactor.learn("12", is_password=True)
    assert redactor.text("Pay 12.00 or 112 with 12") == "Pay 12.00 or 112 with {password}"


@pytest.mark.parametrize("redact", [True, False])
async def test_no_password_or_session_reaches_the_run_folder(mugs, tmp_path, redact):
    async def blabber(session):
        secrets = f"{session.password} {mugs.latest}"
        await session.navigate(f"/login?leak={secrets}")
        await session.type(secrets, into="Username")
        await session.navigate("/login")
        await session.type(f"alice\t{session.password}\n", into="Username")
        await session.confirm(secrets)
        session.log(secrets)
        return secrets

    options = skidpad.Options(out=tmp_path / "run", limit=1, fault="clean")
    await skidpad.run_async(mugs.suite({"redact": redact}), blabber, options)
    files = [path for path in (tmp_path / "run").rglob("*.*") if path.suffix != ".jpg"]
    stored = b"".join(
        gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in files
    )
    assert (b"open-sesame" in stored, any(sid.encode() in stored for sid in mugs.sessions)) == (not redact, not redact)

    (episode,) = RunFolder(tmp_path / "run").episodes
    (sign_in,) = (request for request in episode.of(Request) if request.method == "POST")
    assert not redact or (sign_in.body, sign_in.headers["Cookie"]) == ("user=alice&pw={redacted}", "{redacted}")


@pytest.mark.parametrize(("key", "passed"), [("mug", True), ("pot", False)])
async def test_a_parameter_that_a_check_names_is_kept_for_it(mugs, tmp_path, key, passed):
    async def searcher(session):
        await session.navigate(f"/catalogue?key={key}&token=hush")

    suite = mugs.suite(faults=[], tasks=[{"id": "find", "goal": "Find mugs.", "expect": {"url": "/catalogue?key=mug"}}])
    (row,) = (await skidpad.run_async(suite, searcher, skidpad.Options(out=tmp_path / "run"))).results
    assert row.passed is passed
    assert "hush" not in (tmp_path / "run/episodes.jsonl").read_text()
