from dataclasses import replace

import lxml.html

from chemextract.document import ConceptRelation, Document, Mention, Relation, Section

TEXT = "Cisplatin was given. She went home. Deafness followed. Na<b> & urea at p<0.05"
MENTIONS = (
    Mention(0, 9, "Cisplatin", "Chemical", 0.99, ("MESH:D002945",)),
    Mention(36, 44, "Deafness", "Disease", 0.97, ("MESH:D003638",)),
)
DOCUMENT = Document(TEXT, "1", MENTIONS, (Relation("AdverseEffect", 0, 1, 0.88),))


def shown(document, path):
    tree = lxml.html.fromstring(document._repr_html_())
    return [element.text_content() for element in tree.xpath(path)]


def test_the_text_is_shown_literally_with_its_mentions_and_no_script():
    assert shown(DOCUMENT, "//*[@class='text']") == [TEXT]
    assert shown(DOCUMENT, "//mark[contains(@title, 'MESH:D002945')]") == ["Cisplatin"]
    assert shown(DOCUMENT, "//script") == []


def test_evidence_leaves_out_the_sentences_between():
    assert shown(DOCUMENT, "//li/p") == ["0.88 Cisplatin → Deafness"]
    assert shown(DOCUMENT, "//blockquote") == ["Cisplatin was given. … Deafness followed."]


def test_a_pair_of_ids_is_shown_once_and_says_when_no_passage_states_it():
    overall = (ConceptRelation("CID", "MESH:D002945", "MESH:D003638"),)
    both = replace(DOCUMENT, concept_relations=overall)
    assert len(shown(both, "//li")) == 1
    assert shown(replace(both, relations=()), "//li/p/small") == ["from the document as a whole"]


def test_the_gap_in_a_discontinuous_mention_is_not_marked():
    text = "sodium and potassium chloride"
    mention = Mention(0, 29, text, "Chemical", fragments=((0, 6), (21, 29)))
    assert shown(Document(text, mentions=(mention,)), "//mark") == ["sodium", "chloride"]


def test_a_title_alone_says_so_and_the_source_keeps_its_folders_private():
    meta = {"source": "C:\\patients\\week.ris"}
    document = Document(
        "Rash.\n[No abstract available]", "", (), (), meta, (Section("Title", 0, 5),)
    )
    assert shown(document, "//*[@class='citation']/span") == [
        "week.ris",
        "No abstract: only the title was read",
    ]
