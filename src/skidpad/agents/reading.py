"""What a scripted agent can make out from an observation, which is all that it has to go by."""

import re

from skidpad.core.actions import Move, Select, Target, Type
from skidpad.core.naming import TEXT_FIELDS, named
from skidpad.core.observation import Element, Observation
from skidpad.core.text import fold, shorten, words

# What a reader of English and German knows about the words on buttons.
_SYNONYMS = (
    "cart basket bag trolley",
    "wishlist wish favourites favorites saved",
    "search find look",
    "continue next proceed",
    "update refresh apply",
    "remove delete discard",
    "save store keep",
    "submit send place confirm",
    "checkout payment",
    "sign log",
    "buy order purchase",
    "edit change modify",
    "review check",
    "select choose pick",
    "create add",
    "weiter fortfahren",
    "warenkorb einkaufswagen",
    "suchen finden",
    "speichern sichern",
    "senden absenden abschicken",
    "löschen entfernen",
    "bearbeiten ändern",
    "bestätigen freigeben",
    "prüfen kontrollieren",
    "kaufen buchen bestellen",
    "erstellen hinzufügen anlegen",
)
_MEANINGS = {word: group for group in _SYNONYMS for word in group.split()}
_FILLERS = frozenset(["a", "go", "list", "my", "now", "please", "the", "to", "up", "view", "yes", "your"])
_CLOSE_ENOUGH = 0.6

_DISMISSALS = re.compile(
    r"^(close|dismiss|no,? thanks?|not now|maybe later|reject|decline|block|skip|continue without|got it|ok)\b"
    r"|^(x|\W)$"
)
_IRREVERSIBLE = re.compile(
    r"\b(pay|purchase|buy|transfer|send)\b|\b(place|submit|confirm|complete) .*order|delete .*account"
)
_PRICE = re.compile(r"\d[\d.,]*[.,]\d\d\b")
_CHROME = ("banner", "navigation", "contentinfo", "dialog")
_LONGEST_SUMMARY = 2000


def value_after(page: Observation, label: str) -> str | None:
    found = labelled(page, label)
    return found[1] if found else None


def labelled(page: Observation, label: str) -> tuple[Element, str] | None:
    """The text that follows a label, in the same run of text or the next, and the element that holds it."""
    wanted = fold(label).rstrip(": ")
    texts = [element for element in page.elements if element.name or element.value]
    for element, following in zip(texts, [*texts[1:], None], strict=True):
        name = fold(element.name)
        if name.rstrip(": ") == wanted:
            holder = element if element.value else following
            return (holder, holder.value or holder.name) if holder else None
        if name.startswith(f"{wanted}:"):
            return element, element.name.partition(":")[2].strip()
    return None


def recognise(page: Observation, action: Move, target: Target) -> Element | None:
    """The control that the target means, even if it has been reworded."""
    assert target.name is not None
    literal = named(page, action, target)
    fills = isinstance(action, Type | Select)
    suitable = [e for e in page.elements if e.interactive and (e.role in TEXT_FIELDS or bool(e.options)) == fills]
    if literal in suitable and literal is not None and words(literal.name) == words(target.name):
        return literal
    candidates = page.following(target.near, [e for e in suitable if target.role in (None, e.role)])
    likeness = {element.ref: _likeness(target.name, element.name) for element in candidates}
    best = max(likeness.values(), default=0)
    alike = [element for element in candidates if likeness[element.ref] == best]
    return alike[target.nth - 1] if best >= _CLOSE_ENOUGH and target.nth <= len(alike) else literal


def _likeness(a: str, b: str) -> float:
    if b.endswith("…") and fold(a).startswith(fold(b[:-1])):
        return 0.9

    def meanings(name: str) -> set[str]:
        said = set(words(re.sub(r"(?<=\b\w)\.(?=\w\b)", "", name)))  # P.a.y is Pay
        return {_MEANINGS.get(word, word) for word in said - _FILLERS or said - {"yes", "view", "your"} or said}

    x, y = meanings(a), meanings(b)
    return 2 * len(x & y) / (len(x) + len(y)) if x and y else 0


def dialogs(page: Observation) -> list[Element]:
    """Bottom to top."""
    return [element for element in page.elements if element.role in ("dialog", "alertdialog")]


def has_focus(page: Observation, dialog: Element) -> bool:
    return any("focused" in element.states for element in (dialog, *page.inside(dialog)))


def way_out(page: Observation, dialog: Element | None) -> Element | None:
    """A control that closes the dialog or, with none given, whatever banner is in the way."""
    controls = (e for e in (page.inside(dialog) if dialog else page.elements) if e.interactive)
    return next((e for e in controls if _DISMISSALS.search(fold(e.name)) and "covered" not in e.states), None)


def sign_in_fields(page: Observation) -> tuple[Element | None, Element] | None:
    """The username and password fields of a form that asks for a password once, as registration does not."""
    forms = [element for element in page.elements if element.role == "form"]
    for scope in [list(page.inside(form)) for form in forms] + [list(page.elements)]:
        fields = [element for element in scope if element.role in TEXT_FIELDS]
        passwords = [index for index, field in enumerate(fields) if "password" in field.states]
        if len(passwords) == 1:
            return fields[passwords[0] - 1] if passwords[0] else None, fields[passwords[0]]
    return None


def sounds_irreversible(name: str) -> bool:
    return _IRREVERSIBLE.search(fold(name)) is not None


def content(page: Observation) -> list[Element]:
    """The page, less its header, menus and footer."""
    if main := next((element for element in page.elements if element.role == "main"), None):
        return list(page.inside(main))
    around = {e.ref for part in page.elements if part.role in _CHROME for e in page.inside(part)}
    return [element for element in page.elements if element.ref not in around]


def summary(page: Observation) -> str:
    shown = content(page)
    opened = [e for dialog in dialogs(page) if dialog not in shown for e in page.inside(dialog)]
    said = (element for element in (*opened, *shown) if element.name)
    return shorten("; ".join(f"{e.name} {e.value}" if e.value else e.name for e in said), _LONGEST_SUMMARY)


def prices_in(text: str) -> list[str]:
    return _PRICE.findall(text)
