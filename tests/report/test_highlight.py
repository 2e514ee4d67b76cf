from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from chemextract.document import Document, Mention, Section
from chemextract.report.article import text_html
from chemextract.report.highlight import Mark, marked_text
from chemextract.report.wording import wording

TEXT = "a<b> &amp;\"x𠮷'</mark>z"
SPANS = st.tuples(st.integers(0, len(TEXT)), st.integers(0, len(TEXT))).map(sorted)


class Characters(HTMLParser):
    """Each character that a reader sees, with the classes of the marks around it."""

    def __init__(self, markup):
        super().__init__()
        self.open, self.seen = [], []
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag, attributes):
        if tag == "mark":
            self.open.append(dict(attributes)["class"])

    def handle_endtag(self, tag):
        if tag == "mark":
            self.open.pop()

    def handle_data(self, data):
        self.seen += [(character, set(self.open)) for character in data]


@given(SPANS, st.lists(SPANS, max_size=6))
def test_each_character_is_inside_exactly_the_marks_that_cover_it(shown, spans):
    marks = [Mark(start, end, f"m{number}") for number, (start, end) in enumerate(spans)]
    parsed = Characters(marked_text(TEXT, shown, marks))
    assert parsed.open == []
    assert parsed.seen == [
        (TEXT[at], {mark.classes for mark in marks if mark.start <= at < mark.end})
        for at in range(*shown)
    ]


@given(st.lists(SPANS, max_size=4), st.lists(SPANS.filter(lambda s: s[0] < s[1]), max_size=4))
def test_any_sections_show_all_text_once_and_count_each_mention_once(sections, spans):
    text = TEXT.replace(" ", "_")
    mentions = tuple(Mention(start, end, text[start:end], "Chemical") for start, end in spans)
    document = Document(text, "", mentions, sections=tuple(Section("<", *s) for s in sections))
    markup = text_html(document, wording("en"), [" data-counted"] * len(mentions))
    assert markup.count("data-counted") == len(mentions)
    assert [(character, bool(marks)) for character, marks in Characters(markup).seen] == [
        (character, any(start <= at < end for start, end in spans))
        for at, character in enumerate(text)
    ]
