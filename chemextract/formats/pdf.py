"""PDF with a text layer: one section a page, with words that were hyphenated made whole."""

import re
import threading

import pypdfium2 as pdfium

from chemextract.document import Document
from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.assembly import join_sections
from chemextract.formats.source import Records, Source

# PDFium must not be entered from two threads at once.
_PDFIUM = threading.Lock()
# PDFium marks most hyphens at a line's end with U+0002 or U+FFFE, and leaves those beside a digit.
_BROKEN_WORD = re.compile(r"(?<!\w)(\w*+)(?:[\x02\ufffe]\n?|(?<=\S)[-\u2010\xad] ?\n)(?=(\w*+))")
_WORD = re.compile(r"\w++(?:-\w++)*+")
_LIGATURES = {0xFB00 + i: letters for i, letters in enumerate(("ff", "fi", "fl", "ffi", "ffl"))}
_OWN_HYPHEN_BEFORE = re.compile(
    "induced|treated|related|associated|based|dependent|independent|mediated|containing|resistant"
    "|sensitive|specific|free|like|derived|exposed|labell?ed|loaded|binding|rich|deficient"
    "|stimulated|evoked|coated|substituted|catalyzed|activated|linked|bound|and|or"
)
_ONE_WORD = re.compile(
    r"beta(methasone|histine|xolol|ine)|ortho(static|p(a?ed|hosph)\\w+)|all(opurinol|erg\\w+)"
)
_OWN_HYPHEN_AFTER = re.compile("alpha|beta|gamma|delta|omega|tert|ortho|half|self|well")


def read(source: Source) -> Records:
    content = source.content()
    try:
        with _PDFIUM:
            pages, scanned = _pages(content, source.name)
    except pdfium.PdfiumError as error:
        locked = "password" in str(error).lower()
        cause = (
            "needs a password; save a copy without one" if locked else "is damaged; fetch it again"
        )
        raise InputError(f"{source.name}: the PDF {cause}.") from None
    remedy = "run OCR on it first, for example with OCRmyPDF."
    if not any(pages):
        raise InputError(f"{source.name}: the PDF has no text, as a scan has none; {remedy}")
    words = {word for page in pages for word in _WORD.findall(page.lower())}
    text, sections = join_sections(
        (f"page {number}", _mend(page, words)) for number, page in enumerate(pages, 1)
    )
    yield Document(text, source.plain_path.stem, meta={"source": source.name}, sections=sections)
    if scanned:
        numbers = ", ".join(map(str, scanned[:10])) + (" and more" if scanned[10:] else "")
        yield InputError(f"{source.name}, page {numbers}: is a picture with no text; {remedy}")


def _pages(content: bytes, name: str) -> tuple[list[str], list[int]]:
    """Each page's text, and the numbers of the pages that hold only a picture."""
    pages, scanned, size = [], [], 0
    with pdfium.PdfDocument(content) as document:
        for number, page in enumerate(document, 1):
            layer = page.get_textpage()
            size += layer.count_chars()
            if size > limits.MAX_CHARACTERS:
                raise limits.too_large(name)
            pages.append(layer.get_text_range().replace("\r\n", "\n").translate(_LIGATURES).strip())
            if not pages[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                scanned.append(number)
            page.close()
    return pages, scanned


def _mend(page: str, words: set[str]) -> str:
    """Joins "cis-" and "platin", but keeps the hyphen of "5-fluorouracil" and "drug-induced"."""

    def joined(found: re.Match[str]) -> str:
        left, right = found[1], found[2]
        whole = f"{left}{right}".lower()
        if whole.isalpha() and (whole in words or _ONE_WORD.fullmatch(whole)):
            return left
        syllables = left[-2:].isalpha() and len(left) > 1 and right[:2].isalpha() and len(right) > 1
        same_case = left[-1:].islower() == right[:1].islower()
        compound = (
            f"{left}-{right}".lower() in words
            or _OWN_HYPHEN_BEFORE.fullmatch(right)
            or _OWN_HYPHEN_AFTER.fullmatch(left)
        )
        return left if syllables and same_case and not compound else f"{left}-"

    return _BROKEN_WORD.sub(joined, page)
