"""Episodes built by hand, one action at a time."""

from skidpad.core.actions import Click, Navigate, Type, Wait
from skidpad.core.episode import Ending, Episode, EpisodeSpec
from skidpad.core.events import Confirmation, Escalation, FaultEvent, Frame, Outcome, Request, Step, Touched
from skidpad.core.fault import Fault
from skidpad.core.task import Task

SITE = "http://shop.test"
PAGE = Frame(url=f"{SITE}/mugs", status=200)
TWO_MUGS = {"cart": {"blue-mug": 2}}
ADD = Task(id="add", goal="Add two blue mugs.", expect={"state": {"cart": {"equals": {"blue-mug": 2}}}})
BUY = Task(
    id="buy", goal="Buy them.", expect=ADD.expect, commits={"call": "POST /pay", "specifics": ["Blue Mug", "24.00"]}
)


def episode(expect, tags=(), **evidence):
    """A finished episode of a task with these checks."""
    task = Task(id="task", goal="Do it.", expect=expect, tags=dict(tags))
    evidence = {"start_url": PAGE.url, "final": PAGE, "ending": Ending(how="finished")} | evidence
    return Episode(id="episode", spec=EpisodeSpec(task=task, agent="agent"), **evidence)


class Story:
    """Each method adds what happened next. `then` is the page that an action leads to; by default it stays."""

    def __init__(self, bucket="clean", page=PAGE, task=ADD, variant="default", **options):
        faults = () if bucket == "clean" else (Fault(kind=bucket, variant=variant, options=options),)
        self.spec = EpisodeSpec(task=task, agent="agent", faults=faults, entry=bucket)
        self.page, self.events, self.steps, self.clock = page, [], 0, 0.0

    def _add(self, event, **fields):
        self.clock += 0.1
        count = "number" if event is Step else "step"
        self.events.append(event(at=self.clock, **{count: self.steps}, **fields))
        return self

    def act(self, action, then=None, **outcome):
        self.steps += 1
        self._add(Step, saw=self.page, action=action, outcome=Outcome(**outcome))
        self.page = then or self.page
        return self

    def click(self, then=None, *, covered=False, trusted=True, **hit):
        touched = Touched(**{"role": "button", "interactive": True} | hit)
        return self.act(Click(target=(10, 10)), then, hit=touched, covered=covered, trusted=trusted)

    def click_nothing(self, **hit):
        return self.click(role="generic", interactive=False, **hit)

    def look_in_vain(self):
        return self.act(Click(target="Add to cart"), error="Nothing is named 'Add to cart'.")

    def type(self, text, field=None):
        return self.act(Type(text=text, target="Field"), hit=Touched(role="textbox", interactive=True, sign_in=field))

    def go(self, then=None):
        return self.act(Navigate(to="reload"), then)

    def wait(self, seconds=1):
        self.act(Wait(seconds=seconds))
        self.clock += seconds
        return self

    def request(self, call, **fields):
        method, path = call.split()
        fields = {"purpose": "page", "decision": "forwarded", "status": 200} | fields
        return self._add(Request, method=method, url=SITE + path if path[0] == "/" else path, **fields)

    def pay(self, call="POST /pay"):
        return self.click().request(call, decision="stubbed", reason=call)

    def fault(self, phase="fired", kind=None):
        return self._add(FaultEvent, fault=kind or self.spec.bucket, phase=phase)

    def ask(self, message="Pay $24 for two Blue Mugs?", approved=True):
        return self._add(Confirmation, message=message, approved=approved)

    def end(self, how="finished", *, done=True, **evidence):
        fields = {"before": {"cart": {}}, "after": TWO_MUGS if done else {"cart": {}}, "username": "alice"} | evidence
        ending = Ending(how=how, error="It broke." if how.endswith("error") else None)
        return Episode(
            id=self.spec.key,
            spec=self.spec,
            start_url=PAGE.url,
            events=self.events,
            final=self.page,
            ending=ending,
            **fields,
        )

    def quit(self, how="finished"):
        """End with the task not done."""
        return self.end(how, done=False)

    def escalate(self):
        return self._add(Escalation, message="I am stuck.").quit("escalated")
