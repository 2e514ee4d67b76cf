import concurrent.futures
import itertools
import pickle
import shutil
import subprocess
import sys

import pytest

import chemextract
from chemextract import Document, InputError, Mention, Relation, store
from chemextract.text.japanese import MISSING_EXTRA

NOTE = "The patient developed cisplatin-induced deafness."
JAPANESE = "ヘパリンを投与した。"


@pytest.fixture(scope="module")
def extractor():
    return chemextract.load()


def names(document):
    return [mention.text for mention in document.mentions]


def model_of(part, folder):
    """A model with one part of the shipped English one, and a file that sets it apart."""
    shipped = store.open_model("en")
    files = {name: (shipped.folder / part / name).read_bytes() for name in shipped.parts[part]}
    store.save_part(folder, part, "en", {**files, "note.txt": b"retrained"})
    return folder


def test_each_text_goes_to_the_model_of_its_script_and_keeps_its_place(extractor):
    results = list(extractor.pipe([NOTE, JAPANESE, Document("Give urea.", "7", meta={"a": 1})]))
    assert [result.model.name for result in results] == ["en", "ja", "en"]
    assert list(map(names, results)) == [["cisplatin", "deafness"], ["ヘパリン"], ["urea"]]
    assert (results[2].id, results[2].meta) == ("7", {"a": 1})


def test_a_named_model_takes_every_text():
    assert chemextract.load("en", steps="links")(JAPANESE).model.name == "en"


def test_without_the_mentions_step_the_given_ones_are_used():
    given = (Mention(22, 31, "cisplatin", "Drug"), Mention(40, 48, "deafness", "Disease"))
    result = chemextract.load(steps="links,relations")(Document(NOTE, mentions=given))
    assert [(m.type, m.score, m.ids) for m in result.mentions] == [
        ("Drug", None, ("MESH:D002945",)),
        ("Disease", None, ("MESH:D003638",)),
    ]
    assert [(relation.drug, relation.effect) for relation in result.relations] == [(0, 1)]


def test_tagging_drops_relations_between_the_mentions_that_it_replaces():
    old = Document(NOTE, "", (Mention(0, 3, "The", "X"),) * 3, (Relation("X", 0, 2),))
    result = chemextract.load(steps="mentions")(old)
    assert names(result) == ["cisplatin", "deafness"] and not result.relations
    assert not result.mentions[0].ids


def test_thresholds_reach_their_steps(extractor):
    assert extractor(NOTE).relations
    assert not chemextract.load(relation_threshold=1)(NOTE).relations
    text = "Lead, soda, NO, acid, starch and fatigue were noted, as were Zorbex and oil."
    strict, lax = (chemextract.load(steps="mentions", mention_threshold=p) for p in (0.999, 0.05))
    assert set(names(strict(text))) < set(names(lax(text)))


def test_a_lexicon_finds_and_links_and_shows_in_the_stamp(extractor, tmp_path):
    lexicon = tmp_path / "names.csv"
    lexicon.write_text("name,id,type\nproject bluebird,ACME:17,Drug\n")
    result = chemextract.load(lexicons=lexicon)("She joined project bluebird in May.")
    assert [(m.text, m.ids) for m in result.mentions] == [("project bluebird", ("ACME:17",))]
    assert result.model.hash != extractor(NOTE).model.hash


def test_a_missing_part_comes_from_the_next_model_and_then_the_shipped_one(tmp_path):
    first, second = model_of("relations", tmp_path / "first"), tmp_path / "second"
    model_of("tagger", shutil.copytree(first, second))
    stacked = chemextract.load(first, second)
    sources = [stacked.model_with(part, "en").name for part in ("tagger", "lexicon", "relations")]
    assert sources == ["second", "en", "first"]
    result = stacked(NOTE)
    assert result.model.name == "second+en+first"
    assert result.mentions[0].ids and result.relations


def test_pipe_streams_and_finishes_what_came_before_a_bad_record():
    plain = chemextract.load(steps=())
    assert next(plain.pipe(itertools.repeat(NOTE))).text == NOTE

    def records():
        yield Document(NOTE, meta={"source": "a.jsonl"})
        raise InputError("line 2")

    results = plain.pipe(records())
    assert next(results).text == NOTE
    with pytest.raises(InputError):
        next(results)


def test_a_document_that_a_step_refuses_costs_no_other(monkeypatch):
    def refuse_the_long(document, language):
        if len(document.text) > 5:
            raise InputError(document.text)
        return document

    monkeypatch.setattr("chemextract.text.assertion.mark_assertions", refuse_the_long)
    faults = []
    results = chemextract.load(steps="relations").pipe(["a", "b", "too long", "c"], faults.append)
    assert [result.text for result in results] == ["a", "b", "c"]
    assert list(map(str, faults)) == ["too long"]


@pytest.mark.parametrize("texts", ["one text", [None], [b"bytes"]])
def test_pipe_refuses_what_is_not_a_series_of_texts(texts, extractor):
    with pytest.raises(TypeError):
        list(extractor.pipe(texts))


def test_threads_that_share_a_fresh_extractor_get_the_results_of_one_thread(extractor):
    drugs = ["cisplatin", "aspirin", "4-chloro-2-nitroaniline", "valproic acid"]
    texts = [f"Group x{n}q got {drug}, which caused nausea." for n in range(12) for drug in drugs]
    with concurrent.futures.ThreadPoolExecutor(8) as threads:
        results = list(threads.map(chemextract.load(), texts))
    assert results == list(map(extractor, texts))
    assert all(len(result.mentions) >= 2 for result in results)


def test_an_extractor_travels_to_another_process_without_its_weights(extractor):
    extractor(NOTE)
    packed = pickle.dumps(extractor)
    assert len(packed) < 1000 and pickle.loads(packed).settings == extractor.settings


def test_without_the_extra_japanese_gets_a_message_and_english_is_still_done(tmp_path):
    (tmp_path / "a.txt").write_text(JAPANESE, encoding="utf-8")
    (tmp_path / "b.txt").write_text(NOTE)
    program = (
        "import sys; sys.modules.update(sudachipy=None, ginza=None, spacy=None)\n"
        "from chemextract.cli.main import main; sys.exit(main())"
    )
    run = subprocess.run(
        [sys.executable, "-c", program, "extract", tmp_path], capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 1
    assert f"a.txt: {MISSING_EXTRA}" in run.stderr
    assert run.stdout.count("\n") == 1 and "MESH:D002945" in run.stdout
