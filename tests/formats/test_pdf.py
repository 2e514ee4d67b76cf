import io

import pypdfium2 as pdfium
import pytest

from chemextract.errors import InputError


def pdf_of(*lines):
    """A one-page PDF that prints each line under the last."""
    content = "BT /F 12 Tf 14 TL 50 700 Td " + " T* ".join(f"({line}) Tj" for line in lines) + " ET"
    return (
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        "2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
        "3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"
        f"4 0 obj <</Length {len(content)}>> stream\n{content}\nendstream endobj\n"
        "trailer <</Root 1 0 R>>\n%%EOF"
    ).encode()


def with_scanned_page(document):
    page, image = document.new_page(612, 792), pdfium.PdfImage.new(document)
    image.set_bitmap(pdfium.PdfBitmap.new_native(8, 8, pdfium.raw.FPDFBitmap_BGR))
    image.set_matrix(pdfium.PdfMatrix().scale(612, 792))
    page.insert_obj(image)
    page.gen_content()
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("left", "right", "word"),
    [
        ("cis-", "platin", "cisplatin"),
        ("5-", "fluorouracil", "5-fluorouracil"),
        ("N-", "acetylcysteine", "N-acetylcysteine"),
        ("2,4-di-", "nitrophenol", "2,4-dinitrophenol"),
        ("heparin-", "induced", "heparin-induced"),
        ("interleukin-", "2", "interleukin-2"),
        ("beta-", "carotene", "beta-carotene"),
        ("beta-", "methasone", "betamethasone"),
        ("sodium", "valproate", "sodium\nvalproate"),
    ],
)
def test_a_word_cut_at_a_line_end_is_mended(read, left, right, word):
    [document] = read("paper.pdf", pdf_of(f"We gave {left}", f"{right} daily."))
    assert document.text == f"We gave {word} daily."


def test_the_documents_own_spelling_decides_a_doubtful_hyphen(read):
    [document] = read("paper.pdf", pdf_of("Both trans-resveratrol and trans-", "resveratrol."))
    assert document.text == "Both trans-resveratrol and trans-resveratrol."


def test_a_scan_says_that_it_has_no_text(read):
    with pytest.raises(InputError, match="scan.pdf: the PDF has no text.*OCR"):
        read("scan.pdf", with_scanned_page(pdfium.PdfDocument.new()))


def test_a_scanned_page_among_others_is_reported(read_past_faults):
    ids, [error] = read_past_faults("a.pdf", with_scanned_page(pdfium.PdfDocument(pdf_of("Urea"))))
    assert ids == ["a"] and "page 2" in error


def test_a_damaged_pdf_is_named(read):
    with pytest.raises(InputError, match="is damaged"):
        read("cut.pdf", pdf_of("Urea")[:40])
