import pytest

from chemextract import store
from chemextract.document import Document, Mention
from chemextract.errors import UsageError
from chemextract.lexicon.user import Term, UserLexicon
from chemextract.linking import Linker


@pytest.fixture(scope="module")
def linker(model):
    return Linker.load(model)


def linked(linker, text, chemicals=(), diseases=()):
    """The mention of each name, at the first place where it stands."""
    mentions = [
        Mention(text.index(name), text.index(name) + len(name), name, kind)
        for kind, names in (("Chemical", chemicals), ("Disease", diseases))
        for name in names
    ]
    document = Document(text, mentions=tuple(sorted(mentions, key=lambda m: m.start)))
    return {mention.text: mention for mention in linker.link([document])[0].mentions}


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("Cisplatin", "Cisplatin"),
        ("5\u2011fluorouracil", "Fluorouracil"),
        ("2,4\u2013dinitrophenol", "2,4-Dinitrophenol"),
        ("Lipitor®", "Atorvastatin"),
        ("Keytruda", "pembrolizumab"),
        ("Seroquel XR", "Quetiapine Fumarate"),
        ("Augmentin", "Amoxicillin-Potassium Clavulanate Combination"),
        ("sodium\nvalproate", "Valproic Acid"),
        ("ketamine hydrobromide monohydrate", "Ketamine"),
        ("amitryptiline", "Amitriptyline"),
        ("[3H]-naloxone", "Naloxone"),
        ("flavonoid", "Flavonoids"),
        ("statins", "Hydroxymethylglutaryl-CoA Reductase Inhibitors"),
        ("luteinizing hormone", "Luteinizing Hormone"),
        ("H(2)O(2)", "Hydrogen Peroxide"),
        ("Co", "Cobalt"),
        ("CO", "Carbon Monoxide"),
        ("Ca2+", "Calcium"),
        ("Ser", "Serine"),
        ("GABA", "gamma-Aminobutyric Acid"),
    ],
)
def test_chemicals_reach_their_heading(linker, name, heading):
    assert linker.link_name(name).preferred_name == heading


@pytest.mark.parametrize(
    "name",
    [
        "7-fluorouracil",
        "chloroatorvastatin",
        "9-hydroxy-6-methoxy-warfarin",
        "zorvastatin",
        "cyclobutyl valproate",
        "testosterone oxalate",
        "francium chloride",
        "SB-9999871",
        "methyl" * 200,
        "",
    ],
)
def test_a_new_compound_does_not_get_its_neighbours_id(linker, name):
    assert linker.link_name(name) is None


@pytest.mark.parametrize(
    ("name", "headings"),
    [
        ("Deafness", "Deafness"),
        ("anaemias", "Anemia"),
        ("tumours of the liver", "Liver Neoplasms"),
        ("severe refractory hypotension", "Hypotension"),
        ("thrombocytopnia", "Thrombocytopenia"),
        ("breast and ovarian tumours", "Breast Neoplasms | Ovarian Neoplasms"),
        ("headache and nausea", "Headache | Nausea"),
    ],
)
def test_diseases_reach_their_headings(linker, name, headings):
    link = linker.link_name(name, "Disease")
    assert link.preferred_name == headings
    assert len(link.ids) == headings.count("|") + 1


@pytest.mark.parametrize("name", ["Zorblatt-Vextrim syndrome", "qwxz", "of the", "pain " * 999])
def test_an_unknown_disease_gets_no_id(linker, name):
    assert linker.link_name(name, "Disease") is None


def test_a_short_form_means_what_its_document_says(linker):
    assert linker.link_name("DA").preferred_name == "Dopamine"
    mention = linked(linker, "Domoic acid (DA) is toxic.", ["Domoic acid", "DA"])["DA"]
    assert (mention.preferred_name, mention.linked_by) == ("domoic acid", "abbreviation")
    assert linked(linker, "Dizorblic acid (DA) is new.", ["DA"])["DA"].ids == ()


def test_a_short_form_does_not_take_the_id_of_part_of_its_name(linker):
    found = linked(linker, "Zorbyl warfarin (ZW) is new.", ["warfarin", "ZW"])
    assert found["ZW"].ids == ()


def test_a_code_in_brackets_is_a_synonym_unless_it_is_an_example(linker):
    text = "Tacrolimus (ZX-9917) and flavonoids (ZX-9918) were given."
    found = linked(linker, text, ["Tacrolimus", "ZX-9917", "flavonoids", "ZX-9918"])
    assert found["ZX-9917"].ids == ("MESH:D016559",)
    assert found["ZX-9918"].ids == ()


def test_a_disease_is_not_called_drug_induced_where_no_drug_is_named(linker):
    assert linked(linker, "She has hepatitis.", [], ["hepatitis"])["hepatitis"].ids == (
        "MESH:D006505",
    )


def test_a_users_lexicon_comes_first_and_borrows_ids(model):
    terms = [Term("aspirin", "X:1"), Term("Zorex", preferred_name="warfarin"), Term("urea")]
    linker = Linker.load(model, UserLexicon(terms))
    links = [linker.link_name(name) for name in ("Aspirin", "zorex", "urea")]
    assert [link.ids for link in links] == [("X:1",), ("MESH:D014859",), ("MESH:D014508",)]


def test_a_users_lexicon_links_without_an_index():
    linker = Linker.load(None, UserLexicon([Term("ゾラックス", "X:1", "ゾラミド")]))
    found = linked(linker, "ゾラックス錠で発疹。", ["ゾラックス錠"], ["発疹"])
    assert (found["ゾラックス錠"].preferred_name, found["発疹"].ids) == ("ゾラミド", ())


def test_an_index_of_another_format_is_refused(tmp_path):
    store.save_part(tmp_path, "lexicon", "en", {"index.json": {"format_version": 99}})
    with pytest.raises(UsageError, match="format 99"):
        Linker.load(store.open_model(tmp_path))
