import pytest

import chemextract

spacy = pytest.importorskip("spacy")
NOTE = "In Paris she developed cisplatin-induced deafness."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    patterns = [
        {"label": "GPE", "pattern": "Paris"},
        {"label": "ORG", "pattern": "cisplatin-induced"},
    ]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("chemextract")
    return nlp


def entities(doc):
    return [(entity.text, entity.label_, entity.kb_id_) for entity in doc.ents]


def test_mentions_become_entities_and_replace_only_those_they_overlap(nlp):
    doc = nlp(NOTE)
    assert entities(doc) == [
        ("Paris", "GPE", ""),
        ("cisplatin", "Chemical", "MESH:D002945"),
        ("deafness", "Disease", "MESH:D003638"),
    ]
    assert doc.ents[1]._.chemextract["score"] == chemextract.load()(NOTE).mentions[0].score
    assert [(pair["drug"], pair["effect"]) for pair in doc._.chemextract["relations"]] == [(0, 1)]


def test_pipe_gives_what_single_calls_give(nlp):
    texts = [NOTE, "", "Give urea."]
    assert list(map(entities, nlp.pipe(texts))) == [entities(nlp(text)) for text in texts]


def test_a_mention_inside_a_token_widens_but_keeps_its_exact_offsets(nlp):
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words=["Cisplatin-treated", "rats", "rested"]))
    [entity] = doc.ents
    assert (entity.text, entity._.chemextract["text"]) == ("Cisplatin-treated", "Cisplatin")


def test_documents_and_the_pipeline_survive_saving(nlp, tmp_path):
    doc = nlp(NOTE)
    restored = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert restored._.chemextract["mentions"][0]["text"] == "cisplatin"
    nlp.to_disk(tmp_path)
    assert entities(spacy.load(tmp_path)(NOTE)) == entities(doc)
