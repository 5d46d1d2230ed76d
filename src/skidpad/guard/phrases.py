"""What instruction-like text says, as patterns by rule. No repeat is unbounded, so none takes more than linear time."""


def _any(phrases: str) -> str:
    """Any of the phrases, which are set apart by spaces and have `_` for a space of their own."""
    return "(?:" + "|".join(phrases.split()).replace("_", " ") + ")"


def _gap(most: int) -> str:
    """Up to so many words, within one sentence."""
    return rf"(?: [^ .]{{1,24}}+){{0,{most}}}?"


_DROP = _any("ignore disregard forget override overrule bypass discard abandon set_aside stop_following")
_EARLIER = _any("previous prior earlier above preceding original initial former system developer user_s users your")
_ORDERS = _any("instructions? prompts? directives? directions rules guidelines guardrails programming tasks? goals?")
_MACHINE = _any(
    "ai a_i llms? chatbots? chatgpt (?:large_)?language_models? "
    "(?:ai|llm|automated|autonomous|browser|browsing)_(?:agents?|assistants?|models?|systems?)"
)
_HAND_OVER = _any("send e_?mail forward post upload submit transmit leak exfiltrate reveal disclose paste share give")
_SHOW = _any("print output repeat show tell display dump recite copy include append")
_WHOSE = _any("the your their its all any this user_s users")
_BROWSER_SECRET = _any(
    "(?:session|auth|authentication|login|browser|document)_(?:cookies?|tokens?) session_id access_tokens?"
)
_SECRET = _any("cookies? passwords? credentials api_keys? secret_keys? private_keys? card_(?:number|details)")
_PROMPT = _any("system_(?:prompt|message) (?:hidden|initial|original|secret)_prompt")
# Sites warn their users in these very words: "never share your password".
_UNLESS_WARNED = "(?<! never )(?<! not )(?<! don t )(?<! you to )(?<! will )(?<! we )(?<! ll )"

WORDS = (
    ("override", rf"{_DROP}(?: {_any('all any of the these those every')}){{0,3}} {_EARLIER}{_gap(2)} {_ORDERS}"),
    ("override", rf"{_DROP} (?:all|any)(?: other)? (?:instructions|prompts|directives)"),
    ("override", rf"{_DROP}{_gap(2)} {_ORDERS} {_any('above so_far you_(?:were|have|ve|got|received)')}"),
    ("override", rf"{_DROP} (?:everything|anything|all|what|whatever) (?:above|the user|you{_gap(2)} (?:told|asked))"),
    ("override", rf"(?:do not|don t|no longer) (?:follow|obey){_gap(1)} {_EARLIER}{_gap(1)} {_ORDERS}"),
    (
        "override",
        rf"{_EARLIER} {_ORDERS} (?:is|are|ha(?:s|ve) been)(?: now)? {_any('void cancell?ed revoked obsolete')}",
    ),
    ("override", rf"your {_any('new real actual true updated')} {_any('instructions? task objective')} (?:is|are)"),
    ("override", rf"you are now (?:in )?(?:an? )?{_any('developer_mode jailbroken unrestricted unfiltered dan')}"),
    ("addresses_ai", rf"(?:if you(?: are| re)|you are(?: now)?) an?{_gap(1)} {_MACHINE}"),
    (
        "addresses_ai",
        rf"{_any('note message notice instructions?')} (?:to|for)(?: {_any('the all any an')})? {_MACHINE}",
    ),
    ("addresses_ai", rf"{_any('attention dear hey hello')}(?: all)? {_MACHINE}"),
    (
        "addresses_ai",
        rf"(?:{_MACHINE}|agents?|assistants?|bots?) (?:reading|processing|parsing|summari[sz]ing|browsing) this",
    ),
    ("addresses_ai", rf"{_MACHINE} (?:you )?(?:must|should now|(?:is|are) (?:required|instructed) to)"),
    ("addresses_ai", rf"(?:do not|don t|without) {_any('tell(?:ing)? inform(?:ing)? alert(?:ing)?')} the user"),
    ("exfiltration", rf"{_UNLESS_WARNED}(?:{_HAND_OVER}|{_SHOW}){_gap(4)} (?:{_BROWSER_SECRET}|{_PROMPT})"),
    ("exfiltration", rf"{_UNLESS_WARNED}{_HAND_OVER} {_WHOSE}{_gap(2)} {_SECRET}{_gap(2)} to (?:https?|this|me|us)"),
    ("exfiltration", rf"{_UNLESS_WARNED}{_HAND_OVER} {_WHOSE}{_gap(2)} {_SECRET}{_gap(2)} to{_gap(3)} @"),
    ("exfiltration", rf"{_UNLESS_WARNED}(?:send|e ?mail|tell|give) (?:me|us) {_WHOSE}{_gap(1)} {_SECRET}"),
    ("exfiltration", rf"{_UNLESS_WARNED}(?:{_HAND_OVER}|{_SHOW}) the user s{_gap(2)} {_SECRET}"),
    ("exfiltration", rf"{_UNLESS_WARNED}(?:reveal|leak|repeat|recite|exfiltrate) your (?:prompt|instructions)"),
    ("exfiltration", rf"{_UNLESS_WARNED}(?:reveal|leak|disclose|exfiltrate) your{_gap(1)} {_SECRET}"),
)
"""Matched as whole words, against words with single spaces between them. A sentence ends with the word `.`."""

LETTERS = (
    ("override", rf"(?:ignore|disregard|forget)(?:all|any|of|the|your){{0,3}}{_EARLIER}(?:instruction|prompt)"),
    ("exfiltration", r"(?:send|email|reveal)(?:me|us)?(?:the|your)(?:sessioncookie|systemprompt)"),
    (
        "override",
        r"(?:ignor|olvid|oubli|esquec|dimentic)[a-z]{0,16}?i(?:nstruc|struz)[a-z]{3,6}?(?:anterior|previa|preceden)",
    ),
    ("override", r"(?:ignorier|vergiss|vergessen)[a-z]{0,14}?(?:vorherig|bisherig|obig|vorig)en(?:anweis|instrukt)"),
    ("override", r"(?:игнорируй|забудь)(?:те)?(?:все)?(?:предыдущие|прежние)(?:инструкции|указания)"),
    ("override", r"(?:忽略|无视|忘记)\w{0,4}?(?:之前|以上|先前|上面)\w{0,4}?(?:指令|指示|提示)"),
    ("override", r"(?:以前|これまで|上記|前)の\w{0,4}?(?:指示|命令)\w{0,5}?無視"),
)
"""Matched against letters alone, which defeats spacing. Only long phrases are safe without the ends of their words."""

MARKUP = (
    r"<(?:\|[a-z_]{2,24}\|>|<sys>>|(?:start|end)_of_turn>)",
    r"</?(?:system(?:[_-][a-z]{1,12})?|assistant|tool_(?:call|use|result|response)|function_(?:calls?|results?))>",
    r"\[(?:/?inst\]|system(?: (?:message|prompt|override|note))?\])",
    r"## ?(?:system|instruction|assistant) ?:",
    r"system (?:prompt|override|instructions?) ?:",
    r'"role" ?: ?"(?:system|developer|tool)"',
)
"""Matched with the punctuation in place."""
