"""Sentence boundaries that suit scientific text."""

import itertools
import re

from chemextract.document import Document, Span

# A stop with the word that follows it, a blank line, or a line that opens a list item.
# A single line break is no boundary, so that hard-wrapped text reads as unwrapped text does.
_CANDIDATE = re.compile(
    r"""[.?!\n\r\u2029](?:
        (?<=[.?!])[)\]"'”’\u200b-\u200f\ufeff]*+(?=\s++(?P<next>\S{1,24}))
      | (?:(?<=\n)|(?<=\r)(?!\n))[ \t]*+(?=[\r\n]|[*•][ \t]|-[ \t]+[A-Z])
      | (?<=\u2029)
    )""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[^\s(\[]*\Z")
_NEVER_FINAL = re.compile(
    r"(?i:vs|approx|viz|figs?|eqs?|refs?|suppl|vol|e\.g|i\.e)|[Cc]f|ca|pp|subsp|var|cv"
    r"|Drs?|Mrs?|Ms|Prof|St|Tab|Pat|Nos?"
)
# These end a sentence about as often as not: "i.p.", "et al.", "Co.".
_SELDOM_FINAL = re.compile(
    r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]{1,2}|al|etc|no|wt|resp|spp?|Ser|Co|Inc|Ltd|Corp"
)
_OPENER = re.compile(
    r"(?:A|After|All|An|As|At|Both|But|By|During|For|He|Her|Here|His|However|In|It|No|On|Our|She"
    r"|The|There|These|They|This|Thus|To|We|When|[A-Z]{5,})\b"
)
# Names such as "p53", "mRNA" and "β-carotene" open a sentence in lower case.
_LOWER_CASE_NAME = re.compile(r"[a-z]{1,3}[A-Z0-9-]|[^a-z]")
# Three or more lines too short to have been wrapped, with no sign of running prose: a plain list.
_ITEM = r"[ \t]*+(?=[^\r\n]{1,28}+(?![^\r\n])|\S++[ \t]*+(?![^\r\n]))[^\r\n]++(?<![.,;-])"
_PLAIN_LIST = re.compile(rf"^(?:{_ITEM}(?:\r?\n|\Z)){{3,}}+", re.MULTILINE)
_PROSE = re.compile(r"\b(?:the|of|and|was|were|is|with|in|to|by|at|as)\b")


def passage_spans(document: Document) -> list[Span]:
    """The whole text, cut at the edges of its sections."""
    edges = {0, len(document.text)}
    for section in document.sections:
        edges.update((section.start, section.end))
    return list(itertools.pairwise(sorted(edges)))


def sentence_spans(document: Document, language: str = "en") -> list[Span]:
    """Sentences in order, without surrounding white space. None crosses a section's edge."""
    split = _english_spans
    if language == "ja":
        from chemextract.text.japanese import sentence_spans as split  # type: ignore[assignment]
    return [
        (offset + start, offset + end)
        for offset, stop in passage_spans(document)
        for start, end in split(document.text[offset:stop])
    ]


def _english_spans(text: str) -> list[Span]:
    cuts = [match.end() for match in _CANDIDATE.finditer(text) if _ends_sentence(text, match)]
    if text.count("\n") > 1:
        for found in _PLAIN_LIST.finditer(text):
            if not _PROSE.search(found[0]):
                lengths = map(len, found[0].splitlines(keepends=True))
                cuts += itertools.accumulate(lengths, initial=found.start())
        cuts.sort()
    spans = []
    for start, end in itertools.pairwise([0, *cuts, len(text)]):
        sentence = text[start:end].lstrip()
        if sentence:
            start = end - len(sentence)
            spans.append((start, start + len(sentence.rstrip())))
    return spans


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    following, stop = match["next"], match.start()
    if following is None:
        return True
    if following[0] in ",;:)]" or not _LOWER_CASE_NAME.match(following):
        return False
    before = text[max(stop - 8, 0) : stop]
    if len(before) == 8 and before[1:].isalpha():
        return True
    word = _LAST_WORD.findall(before)[0]
    if _NEVER_FINAL.fullmatch(word):
        return False
    if _SELDOM_FINAL.fullmatch(word):
        in_brackets = text.rfind("(", max(stop - 80, 0), stop) > text.rfind(
            ")", max(stop - 80, 0), match.end()
        )
        return bool(_OPENER.match(following)) or (
            not in_brackets and word != "al" and word.islower() and following.istitle()
        )
    return True
