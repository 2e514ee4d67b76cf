import json
import re

from chemextract.experiments import english_notes
from chemextract.experiments.phee import load_phee


def test_the_training_notes_are_repeatable_and_hold_no_markup():
    notes = english_notes.load_notes(1000)
    assert notes[:50] == english_notes.load_notes(50)
    assert [note.text for note in notes if re.search(r"[][{}()<>|]", note.text)] == []
    assert 400 < sum(bool(note.relations) for note in notes) < 600


def test_phee_relates_a_drug_to_its_effect_but_not_to_its_reason(tmp_path):
    text = "Iron for anemia caused nausea."

    def marked(word, **more):
        return {"text": [[word]], "start": [[text.index(word)]], **more}

    treatment = marked("Iron", Drug=marked("Iron"), Disorder=marked("anemia"))
    event = {"event_type": "Adverse_event", "Treatment": treatment, "Effect": marked("nausea")}
    events = [event, event | {"Negated": marked("caused", value=True)}]
    records = [{"id": "7_1", "context": text, "annotations": [{"events": [e]}]} for e in events]
    (tmp_path / "phee.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    stated, negated = load_phee(tmp_path / "phee.jsonl")
    assert (stated.id, [m.text for m in stated.mentions]) == ("7", ["Iron", "anemia", "nausea"])
    assert [(r.drug, r.effect) for r in stated.relations] == [(0, 2)]
    assert negated.relations == ()
