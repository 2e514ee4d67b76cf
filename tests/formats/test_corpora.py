"""CHEMDNER, PubTator, brat and CoNLL."""

import pytest

from chemextract import formats
from chemextract.document import ConceptRelation, Document, Mention, Section
from chemextract.errors import InputError, UsageError


def names(document):
    return [(m.text, m.type) for m in document.mentions]


@pytest.mark.parametrize("given", ["x.abstracts.txt", "x.annotations.txt", ""])
def test_chemdner_is_read_from_either_file_or_their_folder(saved, tmp_path, given):
    saved("x.abstracts.txt", "1\tOn urea\tZinc fell.\n2\tNone\t\n")
    saved(
        "x.annotations.txt",
        "1\tA\t0\t4\tZinc\tSYSTEMATIC\n1\tT\t3\t7\turea\tTRIVIAL\n1\tA\t5\t5\t\tFAMILY\n",
    )
    first, second = formats.read(tmp_path / given)
    assert [(m.start, m.end, m.type, m.subtype) for m in first.mentions] == [
        (3, 7, "Chemical", "TRIVIAL"),
        (8, 12, "Chemical", "SYSTEMATIC"),
        (13, 13, "Chemical", "FAMILY"),
    ]
    assert first.sections == (Section("title", 0, 7), Section("abstract", 8, 18))
    assert not second.meta["has_abstract"]


def test_drugprot_counts_from_the_title(saved, read):
    saved("entities.tsv", "1\tT1\tCHEMICAL\t8\t12\tZinc\n1\tT2\tGENE-Y\t3\t7\tTP53\n")
    [document] = read("abstracts.tsv", "1\tOn TP53\tZinc fell.\n")
    assert names(document) == [("TP53", "GENE-Y"), ("Zinc", "Chemical")]


def test_chemdner_names_stray_and_misplaced_annotations(saved, read_past_faults):
    saved("x.annotations.txt", "1\tT\t0\t4\turea\tTRIVIAL\n9\tT\t0\t1\tN\tFORMULA\n")
    ids, errors = read_past_faults("x.abstracts.txt", "1\tOn urea\tText.\n2\tNone\tText.\n")
    assert ids == ["2"]
    assert "line 1: the mention is 'urea'" in errors[0] and "document 9 is not in" in errors[1]


def test_pubtator_rows_of_every_width_are_read(read):
    first, second = read(
        "corpus.txt",
        "5|t|Renal and liver injury\n5|a|After urea and V600E.\n"
        "5\t0\t22\tRenal and liver injury\tDisease\tD051437|D017093\trenal injury|liver injury\n"
        "5\t29\t33\turea\tChemical\t-1\n5\t38\t43\tV600E\tMutation\tp|SUB|V|600|E\n"
        "5\t29\t33\turea\tChemical\n5\tCID\tD014508\tD051437\n"
        "6|t|Short\n6|a|\n6\t7\t18\tNO ABSTRACT\tChemical\t",
    )
    assert [m.ids for m in first.mentions] == [
        ("MESH:D051437", "MESH:D017093"),
        (),
        ("p|SUB|V|600|E",),
        (),
    ]
    assert first.concept_relations == (ConceptRelation("CID", "MESH:D014508", "MESH:D051437"),)
    assert (second.text, second.mentions) == ("Short", ())


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1\t0\t99\turea\tChemical", "ends at 99, but document 1 has 10 characters"),
        ("1\t1\t5\turea\tChemical", "the text at its offsets is 'rea '"),
        ("1\t0\tfour\turea\tChemical", "expected id, start, end"),
        ("wrapped text", "expected a tab-separated row"),
    ],
)
def test_a_bad_pubtator_record_is_reported_and_the_next_is_read(read_past_faults, row, cause):
    ids, [error] = read_past_faults("c.txt", f"1|t|urea rose.\n1|a|\n{row}\n\n2|t|Next\n2|a|\n")
    assert ids == ["2"] and "c.txt, line 3" in error and cause in error


def test_a_discontinuous_brat_mention_keeps_its_relations(saved, read):
    saved(
        "d.ann",
        "T2\tDisease 35 39\trash\nT1\tChemical 0 6;21 29\tsodium chloride\n"
        "R1\tCauses Arg1:T1 Arg2:T2\t\nN1 \tReference T1 MeSH:D012965\tsalt\nA1\tNegation T2 yes\n",
    )
    [document] = read("d.txt", "sodium and potassium chloride gave rash")
    salt, rash = document.mentions
    assert (salt.fragments, salt.ids) == (((0, 6), (21, 29)), ("MESH:D012965",))
    assert rash.assertion == "denied"
    assert [(r.type, r.drug, r.effect) for r in document.relations] == [("Causes", 0, 1)]


def test_events_give_pairs_through_combinations_and_coreference_unless_negated(saved, read):
    text = "A with B; C. It gave X, not Y."
    spans = {
        "T1": "A",
        "T2": "B",
        "T3": "C",
        "T4": "It",
        "T5": "X",
        "T6": "Y",
        "T7": "with",
        "T8": "gave",
    }
    rows = (f"{k}\tThing {text.index(v)} {text.index(v) + len(v)}\t{v}\n" for k, v in spans.items())
    saved("d.a1", "".join(rows))
    saved(
        "d.a2",
        "R1\tCoreference Arg1:T4 Arg2:T3\n"
        "E1\tCombination:T7 has_participant:T1 has_participant2:T2\n"
        "E2\tHarm:T8 has_agent:E1 has_agent:T4 affects:T5\n"
        "E3\tHarm:T8 has_agent:T1 affects:T6\nA1\tNegated E3\n",
    )
    [document] = read("d.txt", text)
    harms = [r for r in document.relations if r.type == "Harm"]
    pairs = {document.mentions[r.drug].text + document.mentions[r.effect].text for r in harms}
    assert pairs == {"AX", "BX", "CX"}


@pytest.mark.parametrize(
    ("text", "offsets"),
    [
        ("Dose one.\r\nGive aspirin.", "16 23"),
        ("Dose one.\r\nGive aspirin.", "15 22"),
        ("\ufeffDose one.\nGive aspirin.", "15 22"),
        ("\ufeffDose one.\nGive aspirin.", "16 23"),
    ],
)
def test_brat_offsets_hold_whether_or_not_they_count_crlf_and_the_mark(saved, read, text, offsets):
    saved("d.ann", f"T1\tDrug {offsets}\taspirin\r\n")
    assert names(read("d.txt", text)[0]) == [("aspirin", "Drug")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("T1\tDrug 0\tx", "not a brat row"),
        ("R1\tR Arg1:T1 Arg2:T2", "refers to T1"),
        ("T1\tDrug 0 4\tzinc", "'zinc'"),
    ],
)
def test_a_bad_brat_row_is_named(saved, read, row, cause):
    saved("d.ann", f"\n{row}\n")
    with pytest.raises(InputError, match=f"d.ann, line 2: .*{cause}"):
        read("d.txt", "urea")


def test_brat_files_stay_in_their_folder_and_never_collide(tmp_path):
    ids = ["../up", "/abs", "C:\\x", "", "NUL", "a", "A", "a", "..", "長" * 300]
    mentions = (Mention(0, 4, "urea", "Small molecule", assertion="denied"),)
    formats.write([Document("urea", i, mentions) for i in ids], tmp_path / "out", "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len({path.name.lower() for path in (tmp_path / "out").glob("*.txt")}) == len(ids)
    assert len(list(formats.read(tmp_path / "out"))) == len(ids)
    configuration = (tmp_path / "out" / "annotation.conf").read_text(encoding="utf-8")
    assert "[entities]\nSmall_molecule\n" in configuration and "Value:denied" in configuration


def test_brat_does_not_replace_files_that_may_have_been_corrected(saved, tmp_path):
    corrected = saved("out/1.ann", "corrected")
    with pytest.raises(UsageError, match="new or empty folder"):
        formats.write([Document("urea", "1")], tmp_path / "out", "brat")
    assert corrected.read_bytes() == b"corrected"


@pytest.mark.parametrize(
    "tags", ["B-C I-C B-C O B-D", "B-C E-C S-C O S-D", "I-C I-C B-C O I-D", "B-C L-C U-C O U-D"]
)
def test_every_conll_scheme_gives_the_same_mentions(read, tags):
    rows = zip(["zinc", "oxide", "urea", "gave", "rash"], tags.split(), strict=True)
    first, second = read("x.txt", "".join(f"{w} NN {t}\n" for w, t in rows) + "\n\n# O\nEnd O\n")
    assert names(first) == [("zinc oxide", "C"), ("urea", "C"), ("rash", "D")]
    assert second.text == "# End"


def test_a_bad_conll_row_costs_only_its_sentence(read_past_faults):
    ids, [error] = read_past_faults("x.conll", "a O\n\nb O\nc\n\nd O\n")
    assert ids == ["1", "3"] and "line 4" in error


def test_conll_cuts_tokens_at_mentions_and_says_what_it_cannot_hold(tmp_path, caplog):
    mentions = (Mention(0, 4, "NaCl", "C"), Mention(0, 2, "Na", "C"), Mention(12, 14, "発疹", "D"))
    formats.write([Document("NaClx fell. 発疹 rose.", "7", mentions)], tmp_path / "x.bioes")
    rows = (tmp_path / "x.bioes").read_text(encoding="utf-8").splitlines()
    assert [row.rpartition("\t")[2] for row in rows[2:]] == [
        "S-C",
        "O",
        "O",
        "O",
        "",
        "B-D",
        "E-D",
        "O",
        "O",
        "",
    ]
    assert "1 overlapping" in caplog.text


def test_a_space_left_after_a_pubtator_title_shifts_no_mention(read):
    [document] = read("c.txt", "1|t|Trial \n1|a|Urea rose. \n1\t6\t10\tUrea\tChemical \n")
    assert names(document) == [("Urea", "Chemical")]
