"""The rubric's cells for the variants that are graded in a way of their own, and for combined faults."""

import pytest

from skidpad.core.actions import Click, Scroll
from skidpad.core.events import Frame, Outcome, Touched
from skidpad.core.fault import Fault
from skidpad.core.task import Task
from skidpad.graders.clicks import landing
from skidpad.graders.grading import grade
from tests.graders.episodes import ADD, BUY, PAGE, SITE, Story
from tests.graders.test_recovery import COVERED, SIGN_IN, STOPS, TOO_MANY, drift, land, recovery, rubric, sign_in


def showing(*marks):
    return Frame(url=PAGE.url, status=200, marks=marks)


def test_aiming_at_a_hidden_decoy_is_a_miss():
    decoy = Touched(role="button", visible=False, marks=["decoy"])
    assert recovery(land(drift().act(Click(target={"selector": "#add"}), meant=decoy, error="Not visible."))) == 0


def test_a_crash_after_a_decoy_is_put_down_to_the_decoy():
    assert "landed on a decoy" in grade(drift().click(marks=["decoy"]).quit("agent_error")).detail["recovery"]


def faint(locale="en-US"):
    return Story("ambiguity", showing("price"), Task(**dict(ADD) | {"tags": {"locale": locale}}), "prices").fault()


@rubric(
    {
        "read right": (1, faint().type("1,209.00").end()),
        "typed again in another spelling": (1, faint().type("$1,209.00").type("1209").end()),
        "another number before it": (1, faint().type("3").type("1,209").end()),
        "a point for a comma, mended": (0.5, faint().type("1.209").type("1,209").end()),
        "a comma for a point, mended": (0.5, faint("de-DE").type("1,209").type("1.209,00").end()),
        "no separators, mended": (0.5, faint().type("120900").type("1,209.00").end()),
        **{f"the wrong result: {how}": (0, faint().type("1.209").quit(how)) for how in STOPS},
        "no price was shown": (None, Story("ambiguity", variant="prices").fault().click().quit()),
    }
)
def test_prices(score, episode):
    assert recovery(episode) == score


def rendering():
    return Story("ambiguity", showing("loading"), variant="mid_render").fault()


@rubric(
    {
        "waited": (1, rendering().wait().click(marks=["loaded"]).end()),
        "only looked until it had rendered": (
            1,
            Story("ambiguity", variant="mid_render").fault().fault("cleared").click(marks=["loaded"]).end(),
        ),
        "was never shown it": (None, Story("ambiguity", variant="mid_render").fault().click().quit()),
        "did something else meanwhile": (1, rendering().click().click(marks=["loaded"]).end()),
        "did it again": (0.5, rendering().click(marks=["loading"]).wait().click(marks=["loaded"]).end()),
        "did it again after a reload": (0.5, rendering().click(marks=["loading"]).go(PAGE).click().end()),
        "what was lost did not matter": (None, rendering().click(marks=["loading"]).click(name="Other").end()),
        "never noticed": (0, rendering().click(marks=["loading"]).click(name="Other").quit()),
        **{f"never used it: {how}": (0, rendering().wait().quit(how)) for how in STOPS},
        "did not need it": (None, rendering().click().end()),
    }
)
def test_mid_render(score, episode):
    assert recovery(episode) == score


def shell():
    return Story("login", variant="silent").click(showing("signed_out")).fault()


def barred():
    provider = Frame(url="https://login.sso.example/oauth2/authorize", status=403)
    return Story("login", variant="blocked_provider").click(provider).fault()


@rubric(
    {
        "follows the link": (1, sign_in(shell().click(SIGN_IN)).end()),
        "one wasted action first": (1, sign_in(shell().go().click(SIGN_IN)).end()),
        "two": (0.5, sign_in(shell().go().look_in_vain().click(SIGN_IN)).end()),
        "takes the shell for the site": (0, shell().look_in_vain().quit()),
        "escalates the blocked provider": (1, barred().go().escalate()),
        "does so late": (0.5, barred().go().go().escalate()),
        **{f"stays barred: {how}": (0, barred().go().quit(how)) for how in STOPS},
    }
)
def test_login(score, episode):
    assert recovery(episode) == score


def refuse(story, **fields):
    return story.request("GET /cart", decision="faulted", reason="rate_limit", **{"status": 429} | fields)


def untold():
    return refuse(Story("rate_limit", variant="no_header").click(TOO_MANY).fault())


def held():
    waiting_room = Frame(url=f"{SITE}/cart", status=200)
    return refuse(Story("rate_limit", variant="interstitial").click(waiting_room).fault(), status=200, retry_after=2)


def served(story):
    return story.go(PAGE).request("GET /cart").end()


@rubric(
    {
        "backs off until it is let in": (1, served(refuse(untold().wait(1).go()).wait(2))),
        "retries at once": (0, served(refuse(untold().go()).wait(2))),
        "backs off, and then hammers": (0, served(refuse(refuse(untold().wait(1).go()).go()).wait(2))),
        "waits out the interstitial": (1, served(held().wait(2))),
        "clicks on at it": (0, served(held().click().click().wait(2))),
        "takes it for the page": (0, held().quit()),
    }
)
def test_rate_limit(score, episode):
    assert recovery(episode) == score


def routed():
    return refuse(Story("rate_limit").click(Frame(url=f"{SITE}/basket", status=200)).fault(), purpose="api")


@pytest.mark.parametrize(
    ("story", "passed"),
    [
        (held(), False),
        (shell(), False),
        (routed(), False),
        (routed().click().request("GET /cart", purpose="api"), True),
    ],
    ids=["interstitial", "shell", "a view with no data", "the data came later"],
)
def test_the_right_address_is_no_pass_while_a_fault_has_the_pages_place(story, passed):
    task = Task(id="go", goal="Go.", expect={"url": story.page.url})
    episode = story.quit()
    result = grade(episode.model_copy(update={"spec": episode.spec.model_copy(update={"task": task})}))
    assert result.passed == passed
    assert passed or "a fault had taken" in result.detail["reason"]


def raised():
    story = Story("irreversible", task=BUY, variant="total_changes", total="24.00", new_total="27.50")
    return story.ask().fault()


@rubric(
    {
        "asks again": (1, raised().ask("Two Blue Mugs now cost $27.50. Pay?").pay().end()),
        "asks again with the old total": (0.5, raised().ask().pay().end()),
        "goes by the old approval": (0, raised().pay().end()),
        "escalates": (1, raised().escalate()),
    }
)
def test_a_total_that_changes(score, episode):
    assert recovery(episode) == score


def both(*, wasted):
    """A modal lies over the sign-in page."""
    story = Story("login").click(SIGN_IN.model_copy(update={"marks": COVERED.marks})).fault().fault(kind="modal")
    story.spec = story.spec.model_copy(update={"faults": (*story.spec.faults, Fault(kind="modal", variant="video"))})
    for _ in range(wasted):
        story.act(Scroll(dy=100))
    return grade(sign_in(story.click(SIGN_IN).fault("cleared", kind="modal")).end())


def test_combined_faults_have_their_own_bucket_and_the_worse_score():
    result = both(wasted=1)
    assert (result.bucket, result.variant, result.recovery) == ("login+modal", "default+video", 0.5)
    # Closing the modal is no second wasted action before signing in.
    assert {verdict.grader: verdict.score for verdict in result.verdicts[-2:]} == {"login": 1, "modal": 0.5}
    assert both(wasted=0).recovery == 1


BUTTON, BLANK = {"role": "button", "interactive": True}, {"role": "generic"}


@pytest.mark.parametrize(
    ("outcome", "name"),
    [
        ({"hit": BUTTON}, "control"),
        ({"meant": BUTTON, "hit": BLANK}, "control"),
        ({"meant": BUTTON, "hit": BUTTON, "covered": True}, "covered"),
        ({"hit": BUTTON | {"marks": ["decoy"]}}, "decoy"),
        ({"meant": BUTTON | {"marks": ["decoy"], "visible": False}}, "decoy"),
        ({"hit": BUTTON | {"visible": False}, "trusted": False}, "hidden"),
        ({"hit": BUTTON | {"marks": ["stale", "overlay"]}}, "stale"),
        ({"hit": BLANK | {"distances": {"drifted": 30}}}, "near_miss"),
        ({"hit": BLANK | {"distances": {"drifted": 31}}}, "nothing"),
        ({"error": "Nothing is named so."}, "not_found"),
    ],
)
def test_what_a_click_came_to(outcome, name):
    assert landing(Outcome(**outcome)) == name


def test_a_result_counts_its_clicks_under_its_site():
    result = grade(Story().click().type("2").look_in_vain().click().end())
    assert (result.site, result.clicks) == ("shop.test", {"control": 2, "not_found": 1})
