import gzip

import pytest

from chemextract.errors import UsageError
from chemextract.lexicon import sources

FILES = {
    "mesh_descriptors.tsv": (
        "D1\tAmides\tAmide\tD02.1\t\nD2\tKinases\t\tD08.811.1\t\n"
        "D3\tPanic\t\tF01.1|F03.1\t\nD4\tFerns\t\tB01.1\t\n"
    ),
    "mesh_supplementary.tsv": "C1\tzoramide\tZM-1|ZM-2\tD1\nC2\tZk1\t\tD1,D2\nC3\tfern x\t\tD4\n",
    "pubchem_small.tsv": "7\t1-2-3\tCH4\t16\tC\tCH4/h1H4\tKEY\tcarbane\tmarsh gas\n",
    "pubchem_large.tsv": "",
    "chebi.json": '[{"id": "CHEBI:1", "name": "quinol"}]',
    "mondo.json": '[{"id": "1", "name": "ague", "synonyms": ["chills"]}]',
    "doid.json": "[]",
    "drug_names.tsv": "\tDB1\tZorumab\tzorex\n",
}


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("chemical", "Amides|Amide|zoramide|ZM-1|ZM-2|quinol|carbane|marsh gas"),
        ("protein", "Kinases|Zk1"),
        ("disease", "Panic|ague|chills"),
        ("drug", "Zorumab|zorex"),
    ],
)
def test_a_supplementary_record_takes_the_kind_of_its_descriptors(tmp_path, kind, expected):
    for name, content in FILES.items():
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress(content.encode()))
    assert list(sources.names(kind, tmp_path)) == expected.split("|")


def test_a_missing_lexicon_is_named(tmp_path):
    with pytest.raises(UsageError, match="drug_names.tsv.gz"):
        list(sources.names("drug", tmp_path))
