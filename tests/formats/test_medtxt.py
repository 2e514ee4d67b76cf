import pytest

from chemextract import formats
from chemextract.errors import InputError

XML = """<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE root SYSTEM "MedTxt.dtd">
<root><metadata><name>Example</name></metadata><articles>
<article id="a" title="一例">
<timex3 type="date">昨日</timex3><m-key state="executed">アクトス</m-key>で<!-- 注 -->\
<d certainty="positive"><a>下腿</a>浮腫</d>。<d certainty="negative">発疹</d>なし&amp;\
<d certainty="suspicious">心不全</d>疑い。
</article>
<article id="b" title=""></article>
</articles></root>"""


@pytest.mark.parametrize("encoding", ["utf-8", "Shift_JIS"])
def test_inline_tags_become_mentions_of_the_plain_text(tmp_path, encoding):
    path = tmp_path / "reports.xml"
    path.write_bytes(XML.format(encoding=encoding).encode(encoding))
    first, empty = formats.read(path)
    assert (first.id, first.meta["title"], empty.id, empty.text) == ("a", "一例", "b", "")
    assert first.text == "昨日アクトスで下腿浮腫。発疹なし&心不全疑い。\n"
    assert [(first.text[m.start : m.end], m.type, m.assertion) for m in first.mentions] == [
        ("アクトス", "Drug", None),
        ("下腿浮腫", "Disease", None),
        ("発疹", "Disease", "denied"),
        ("心不全", "Disease", "suspected"),
    ]


def test_an_unclosed_tag_is_reported_with_its_file(tmp_path):
    path = tmp_path / "reports.xml"
    path.write_text(XML.format(encoding="utf-8").replace("</m-key>", ""), encoding="utf-8")
    with pytest.raises(InputError, match=r"reports\.xml"):
        list(formats.read(path))
