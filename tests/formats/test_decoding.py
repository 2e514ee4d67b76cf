import gzip

import pytest

from chemextract.errors import InputError, UsageError
from chemextract.formats.source import BLOCK_SIZE

WESTERN = ["Ménière’s disease", "5 µM", "37 °C ± 2", "© 2020", "“Aspirin” – naïve", "éléments"]
JAPANESE = ["ヘパリンを投与。", "発疹", "㈱製の5㎎錠、ﾊﾞﾝｺﾏｲｼﾝで発疹。", "ﾊﾞﾝｺﾏｲｼﾝ", "NF-κB rose."]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, encoding) for text in WESTERN for encoding in [*UNICODE, "cp1252"]]
    + [(text, encoding) for text in JAPANESE for encoding in [*UNICODE, "cp932"]]
    + [
        ("ヘパリンを投与した。", "euc_jp"),
        ("Give urea.", "utf-16-le"),
        ("Give urea.", "utf-16-be"),
    ],
)
def test_the_encoding_is_recognised(read, text, encoding):
    assert read("note.txt", text.encode(encoding))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_a_character_may_straddle_two_blocks(read, encoding, shift):
    text = "x" * shift + "ヘパリン を投与。😀"[: 9 + (encoding != "cp932")] * (BLOCK_SIZE // 12)
    assert read("long.txt", text.encode(encoding))[0].text == text


def test_an_accent_far_into_an_ascii_file_decides_the_encoding(read):
    text = "Rats rested.\n" * (BLOCK_SIZE // 5) + "Sjögren’s"
    assert read("late.txt.gz", gzip.compress(text.encode("cp1252")))[0].text == text


def test_line_ends_are_untouched_and_a_byte_order_mark_is_not_text(read):
    [document] = read("dose.txt", b"\xef\xbb\xbfDose one.\r\nGive aspirin.")
    assert document.text[16:23] == "aspirin"


def test_the_encoding_option_overrides_recognition(read):
    assert read("greek.txt", "β-αμινο".encode("cp1253"), encoding="cp1253")[0].text == "β-αμινο"
    with pytest.raises(UsageError, match="no encoding"):
        read("a.txt", "", encoding="utf-9")


def test_damaged_utf8_is_reported_rather_than_read_as_another_code(read):
    with pytest.raises(InputError, match="line 2: is not valid utf-8.*--encoding"):
        read("cut.txt", "β-carotène, 5 µM, naïve\n".encode() + b"\xe9 rest")
