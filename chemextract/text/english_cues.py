"""Whether an English sentence denies a mention, suspects it, or places it in the past.

A cue reaches over a list ("no fever, rash or nausea") and over a few modifiers, but over no verb or
preposition, so in "no improvement in the rash" the rash stands.
"""

import re
from collections.abc import Sequence

from chemextract.document import Span
from chemextract.text.normalise import normalise

# Stands for each mention, so that no cue is read inside a name: "migraine without aura".
_NAME = "\ue000"

_NO_MODIFIER = (
    r"in|on|of|to|for|from|with|by|at|as|but|and|or|nor|except|than|that|which|who|when|while|after"
    r"|before|until|because|despite|although|though|however|is|are|was|were|been|be|has|have|had"
    r"|developed|develops|showed|shows|caused|causes|causing|experienced|reported|reports|noted"
    r"|presented|presents|then|only|now|he|she|they|we|it|her|his|their|the|no|not|without|plus"
    r"|affecting|altering|reducing|preventing|improving|treating|changing|worsening|increasing"
)
_WORD = rf"(?!(?:{_NO_MODIFIER})\b)[a-z0-9][\w'-]*+"
_ITEM = rf"(?:{_WORD} |{_NAME}[- ](?:(?:induced|related|associated) )?){{0,3}}"
_ASIDE = r"(?: ?\([^()]{1,25}\))?"
_JOIN = r"(?:,? (?:and/or|or|nor|and) |, | ?/ ?)"
_LIST = rf"(?:{_ITEM}(?:{_NAME}|{_WORD}){_ASIDE}{_JOIN}){{0,12}}?"
_LEAD = rf"(?P<list>{_LIST}){_ITEM}(?:{_NAME} ?\()?\Z"
# Nouns that only say that the thing is there.
_PRESENCE = (
    rf"(?:(?:any |an? )?(?:{_WORD} ){{0,2}}(?:(?:signs?|symptoms?) (?:or|and) )?"
    r"(?:evidence|signs?|symptoms?|history|episodes?|cases?|reports?|features?|complaints?"
    r"|recurrence|occurrence|development|instances?|indications?|findings?|incidents?)"
    r" (?:of|for) )?"
)
_HAPPEN = (
    r"(?:develop|caus|induc|produc|experienc|show|shown|report|reveal|exhibit|demonstrat|observ|have"
    r"|had|find|found|detect|suffer|provok|elicit|evok|trigger|display|notic|not(?=e))(?:e?d|e|ing)?"
    r"(?: from)?|(?:associated|complicated|accompanied|followed) (?:with|by)|(?:lead|led) to"
    r"|result(?:ed)? in|complain(?:ed)? of|present(?:ed)? with"
)
_BEFORE = {
    "suspected": (
        r"(?:suspected|suspect|possible|probable|presumed|presumptive|questionable|query"
        r"|suspici(?:on|ous) (?:of|for)|concern(?:ing)? for|suggestive of|possibility of"
        r"|(?:to|cannot|can't|could not) (?:rule out|exclude)|rule out|r/o|(?:may|might) have)"
    ),
    "denied": (
        r"(?:no(?! longer| doubt)|neither|nor|without|w/o|denie[sd]|deny(?:ing)?|free (?:of|from)"
        r"|absence of|negative for|devoid of|ruled out"
        rf"|(?:not|never|n't|failed to|no longer)(?: \w+ly| been)? (?:{_HAPPEN})"
        rf"|(?:no (?:{_WORD} )?(?:patients?|subjects?|one|animals?|rats?)"
        rf"|(?:none|neither)(?: of (?:the |these |our )?(?:{_WORD} ){{0,2}}{_WORD}| patient)?)"
        rf"(?: ha[sd]| have)? (?:{_HAPPEN}))"
    ),
    "historical": (
        # "A three-day history of fever" is the present illness.
        r"(?:(?<!natural )(?<!day )(?<!days )(?<!week |hour |year )(?<!weeks |hours |years |month )"
        r"(?<!months )history"
        r"(?: of|:| includ(?:es|ed)| (?:was |is )?(?:significant|notable|remarkable) for)"
        r"|h/o|hx(?: of|:)?|pmhx?(?: of|:)?|previous|prior(?! to)|pre-?existing)"
    ),
}
_CUE_BEFORE = re.compile(
    r"(?:\b|(?=n't))(?:" + "|".join(f"(?P<{kind}>{cue})" for kind, cue in _BEFORE.items()) + ") "
)
_REACHES = re.compile(rf"{_PRESENCE}(?:any |an? )?{_LEAD}")
# "No fever, rash developed" and "no fever and rash appeared" are two statements.
_NEW_CLAUSE = re.compile(
    r" (?:then |later |soon )?(?:developed|appeared|persisted|occurred|followed|ensued|began"
    r"|improved|resolved|worsened|(?:was|is|were|are) (?:present|noted|seen|observed|found))"
    rf"(?! (?:an? )?{_ITEM}{_NAME})"
)

_BE = r"(?:was|were|is|are|(?:has|have|had) been)"
_SEEN = (
    r"(?:observed|seen|noted|found|detected|reported|present|evident|apparent|encountered|recorded"
    r"|identified|documented)"
)
_AFTER = {
    "suspected": (
        rf" {_BE} (?:\w+ly )?(?:suspected|considered(?! to)|possible|questioned|likely(?=[.,;]|\Z))"
        rf"| (?:cannot|can not|could not) be (?:\w+ly )?(?:ruled out|excluded)| {_BE} not ruled out"
        r"| suspected\b"
    ),
    "denied": (
        rf" {_BE} (?:(?:not|never) {_SEEN}|absent|ruled out|denied|excluded(?! from))"
        rf"| (?:has|have|had) (?:not|never) (?:been {_SEEN}|occurred|developed)"
        r"| (?:(?:did|does|do) not|didn't|never) (?:occur|develop|appear(?! to)|recur)"
        r"|: (?:none|no|absent|negative|denied)(?=[.,;]|\Z)|-free\b| (?:absent|ruled out)\b"
        rf"| not {_SEEN}"
    ),
    "historical": r" (?:in (?:the past|childhood)|as a child|(?:\w+ ){1,2}years ago)\b",
}
_CUE_AFTER = re.compile(
    rf"(?:{_ASIDE}{_JOIN}{_ITEM}{_NAME}){{0,12}}+{_ASIDE}(?:"
    + "|".join(f"(?P<{kind}>{cue})" for kind, cue in _AFTER.items())
    + ")"
)
# "Patients with X were excluded" and "the cause of X was not found" deny something else.
_GOVERNED = re.compile(
    r"\b(?:with|(?:causes?|effects?|mechanisms?|reasons?) (?:of|on|for)) (?:\S+ ){0,2}\Z"
)

# A cue's first word, or a word that it cannot do without.
_KEYS_BEFORE = frozenset(
    """no not never none neither nor without w/o denies denied deny denying free absence negative
    devoid ruled rule failed didn't doesn't hasn't hadn't don't can't suspected suspect possible
    probable presumed presumptive questionable query suspicion suspicious concern concerning
    suggestive possibility exclude r/o may might history history: h/o hx hx: pmh pmh: pmhx pmhx:
    previous prior pre-existing preexisting""".split()  # noqa: SIM905
)
_KEYS_AFTER = re.compile(
    r"not |n't |never |suspected|considered|possible|questioned|likely|absent|ruled|denied|excluded"
    r"|: n|-free|the past|child|years ago"
)
# The list and the cue fit in this many characters; the limit keeps long sentences linear.
_REACH_BEFORE, _REACH_AFTER = 140, 80


def near_cue(text: str, start: int, end: int) -> bool:
    """A quick test that most mentions fail, which spares them `find_assertions`."""
    before = normalise(text[max(start - _REACH_BEFORE, 0) : start]).lower().replace("(", " ")
    if not _KEYS_BEFORE.isdisjoint(before.split()):
        return True
    return bool(_KEYS_AFTER.search(_plain(text[end : end + _REACH_AFTER])))


def find_assertions(sentence: str, spans: Sequence[Span]) -> list[str | None]:
    """Gives "denied", "suspected", "historical" or None for each mention of one sentence."""
    pieces, places, length, done = [], {}, 0, 0
    for start, end in sorted(spans):
        if start >= done:
            pieces.append(_plain(sentence[done:start]) + _NAME)
            length += len(pieces[-1])
        places[start, end] = length - 1
        done = max(done, end)
    masked = "".join(pieces) + _plain(sentence[done:])
    return [_assertion(masked, places[span]) for span in spans]


def _plain(text: str) -> str:
    text = normalise(text).lower()
    return text if text.isprintable() and "  " not in text else re.sub(r"\s+", " ", text)


def _assertion(masked: str, place: int) -> str | None:
    before, after = (
        masked[max(place - _REACH_BEFORE, 0) : place],
        masked[place + 1 : place + _REACH_AFTER],
    )
    following = _CUE_AFTER.match(after)
    if following and not _GOVERNED.search(before):
        return following.lastgroup
    if _KEYS_BEFORE.isdisjoint(before.replace("(", " ").split()):
        return None
    # The earliest cue that reaches decides: "no history of gout" denies it.
    for cue in _CUE_BEFORE.finditer(before):
        if reach := _REACHES.match(before, cue.end()):
            joined_by_or = re.search(r"\bn?or\b", reach["list"] + after.partition(" was ")[0][:40])
            if not (reach["list"] and not joined_by_or and _NEW_CLAUSE.match(after)):
                return cue.lastgroup
    return None
