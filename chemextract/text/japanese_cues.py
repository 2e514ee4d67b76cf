"""Whether a Japanese sentence denies a mention, suspects it, or places it in the past.

Japanese puts the cue after the name: 発疹は認めず, 肺炎の疑い, 結核の既往. A cue reaches back over
a list (悪心、嘔吐や下痢はなし) but over no predicate, so in 発疹は改善せず the rash stands.
"""

import re
from collections.abc import Sequence

from chemextract.document import Span
from chemextract.text.japanese import plain_form

# Stands for each mention, so that no cue is ever read inside a name such as 無顆粒球症.
_NAME = "\ue000"

_ASIDE = r"(?:\([^()+\-]{1,20}\))?"
_LIST = (
    rf"(?:{_ASIDE}(?:、|,|・|/|や|と|及び|および|並びに|ならびに|または|又は|あるいは| ){{1,3}}"
    rf"(?:明らかな|その他の|新たな)?{_NAME}){{0,12}}+{_ASIDE}(?:(?:も{_NAME})+(?=も))?"
)
# Nouns that only say that the thing is there: 発疹の出現は, 出血を疑う所見は.
_PRESENCE = (
    rf"(?:(?:など|等|といった)の?(?:{_NAME}|副作用|有害事象|症状|所見|異常|合併症)?)?"
    r"(?:(?:を疑う|を疑わせる|を示唆する|を示す|を思わせる|らしき|らしい|の)?"
    r"(?:明らかな)?(?:出現|発現|発症|発生|合併|併発|再発|再燃|所見|徴候|兆候|症状|訴え|自覚|副作用"
    r"|続発|形成|新生|遺残|残存|既往歴?|家族歴|エピソード|歴)){0,2}"
)
_PARTICLE = r"(?:については|に関しては|までは|とは|では|には|[はもをがの:])? ?[、,]?"
_ADVERB = (
    r"(?:特に|とくに|全く|まったく|一切|いずれも|ともに|共に|一度も|その後|以後|以降|現在まで|今のところ"
    r"|現時点では?|これまで|明らかには|ほぼ|ほとんど|経過中|今回は?|まだ|最近は?|[、, ]"
    r"|(?:[A-Za-z]{2,5}|[一-龥ァ-ー]{0,6}(?:検査|生検|画像|心電図|エコー|内視鏡|培養|採血))(?:では?|上は?|にて)){0,3}"
)
_NOT = r"(?:ず|ない|なかっ|なく|ません|ぬ)"
_NOT_BEING = rf"(?:て(?:は|も)?(?:い|おら|おり))?{_NOT}"
_DENIAL = (
    r"(?:(?:認め|みとめ|見|み|確認|指摘|観察|検出|同定|得)(?:られ|され|でき|し得|しえ)?"
    r"|生じ|起こ[らりさ]|起こ[しっ]|起き|来[さし]|きた[さし]|来た[さし]|伴[わいっ]|呈[さし]|訴え|感じ"
    r"|残[さし]|現れ|あらわれ|出|で|し|せ|なら|なっ|至ら|至っ"
    r"|(?:出現|発現|発症|発生|合併|併発|形成|再発|再燃|自覚)(?:[はも]?[しせ]|は?(?:認め|みられ)))"
    rf"(?:{_NOT_BEING}|ること[はも]?な[くいか])"
    r"|(?:来た?す|きたす|起こす|伴う|する)こと[はも]?な[くいか]"
    r"|[な無](?:し|い|く(?!な[らりっる])|かっ)|無(?![一-龥])|ありません|ございません|陰性|皆無"
    r"|(?:否定|除外)(?:的|され(?!な|ず|てい?な|ておら)|し[たて]|でき[たる]|(?![ぁ-ん一-龥]))"
    r"|明らかで[はも]?な|\(-\)|-(?![\w>])"
)
# "It cannot be ruled out", "it is no doubt": negative in form only.
_NOT_A_DENIAL = r"(?!.{0,8}(?:わけではな|とは(?:言|い)えな|とは限らな)|ないか)"
_SUSPICION = (
    r"疑(?!いの?[はも]?な|われ(?:な|ず)|(?:う|わせる)(?:所見|症状)[はもを]?(?:な|認め[ずな]))|うたがい|\(疑\)|\(?s/o|\(?susp|\?|かもしれ"
    r"|可能性(?![はもが]?(?:低|な|否定的))|否定(?:でき|出来|しきれ|し得|は?され)(?:な|ず|ませ)"
    r"|除外でき(?:な|ず)|鑑別に|示唆され"
)
_LEAD_IN = _LIST + _PRESENCE + _PARTICLE + _ADVERB
_DENIED = re.compile(rf"{_LEAD_IN}{_NOT_A_DENIAL}(?:{_DENIAL})")
_SUSPECTED = re.compile(rf"{_LEAD_IN}(?:強く)?(?:{_SUSPICION})")
_PAST = re.compile(
    rf"{_LIST}(?:など|等)?(?:の|を|が|は)?(?:既往|治療歴|手術歴|罹患歴|服用歴|内服歴|使用歴|投与歴)"
)
_SUSPECTED_BEFORE = re.compile(r"(?i:r/o|s/o)[ :]*\Z")
_HEADING = re.compile(
    r"(?P<past>既往歴?|家族歴|副作用歴|アレルギー歴)(?:[】\]>:)]|として|に|は|[、, ])"
    r"|(?:現病歴|主訴|経過|現症|所見|診断|処方|内服薬?)[】\]>:)]|今回|現在"
)
# The list and the cue fit in this many characters; the limit keeps long sentences linear.
_REACH = 120


def find_assertions(sentence: str, spans: Sequence[Span]) -> list[str | None]:
    """For each mention of one sentence: "denied", "suspected", "historical" or None."""
    masked, places = _mask(sentence, spans)
    return [_assertion(masked, places[span]) for span in spans]


def _mask(sentence: str, spans: Sequence[Span]) -> tuple[str, dict[Span, int]]:
    """The sentence's plain form with one character for each mention, and where that stands."""
    pieces, places, length, done = [], {}, 0, 0
    for start, end in sorted(spans):
        if start >= done:
            pieces.append(plain_form(sentence[done:start])[0] + _NAME)
            length += len(pieces[-1])
        places[start, end] = length - 1
        done = max(done, end)
    return "".join(pieces) + plain_form(sentence[done:])[0], places


def _assertion(masked: str, place: int) -> str | None:
    before, after = masked[max(place - _REACH, 0) : place], masked[place + 1 : place + _REACH]
    if _SUSPECTED.match(after) or _SUSPECTED_BEFORE.search(before):
        return "suspected"
    if _DENIED.match(after):
        return "denied"
    headings = list(_HEADING.finditer(before))
    if _PAST.match(after) or (headings and headings[-1]["past"]):
        return "historical"
    return None
