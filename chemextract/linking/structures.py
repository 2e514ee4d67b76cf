"""From a compound's name to its structure: by the shipped index, or else by OPSIN."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chemextract.lexicon.keys import name_key
from chemextract.lexicon.tables import KeyTable, LineTable
from chemextract.linking import opsin as _opsin
from chemextract.linking.formulas import ATOMS, COMMON, formula_key
from chemextract.linking.index import PART, check_version
from chemextract.store import Model
from chemextract.text.normalise import normalise

BY_NAME = "PubChem, by name"
BY_FORMULA = "PubChem, by formula"
BY_MESH_ID = "PubChem, by MeSH id"
BY_OPSIN = "OPSIN"
BY_OPSIN_FLAT = "OPSIN, without stereochemistry"
# In place of a CID: the record has none, or is a salt's with the counter-ions taken off.
NO_CID, FROM_SALT = -1, -2
# The first character of a key in the table.
NAME, FORMULA, MESH_ID, INCHIKEY = "n", "f", "m", "k"

# Typesetting and optical character recognition leave gaps that no name has.
_STRAY_SPACE = re.compile(r"(?<=[-,(\[{'])\s+|\s+(?=[-,)\]}'])")
_STEREO = re.compile(
    r"\((?:\d*[a-z]?'*[RSEZ]\*?,? ?)+\)-|\((?:\+|-|±|\+/-)\)-|\b(?:cis|trans|rel|rac)-"
)
# Ions, isotopes, atoms and plurals share a heading with the plain compound, but not its structure.
_ONLY_A_RELATIVE = re.compile(
    r"[+-]\)?\Z|\([IV]+\)\Z|\A[\[(]+\d+\)?[A-Z]|\A\d+[A-Z]-|\A[A-Z][a-z]?\Z|(?:in|e|l|id)s\Z"
)
_LABEL = re.compile(r"\s+\((?:[IVX]+[a-z]?|\d+[a-z]?)\)\Z")


@dataclass(frozen=True, slots=True)
class Structure:
    """A molecule, and where it came from. `cid` is its PubChem compound id."""

    smiles: str
    inchikey: str
    cid: int | None
    source: str


class StructureFinder:
    def __init__(self, keys: bytes, rows: bytes, command: Sequence[str] | None = None) -> None:
        self._keys, self._rows, self._command = KeyTable(keys), LineTable(rows), command

    @classmethod
    def load(cls, model: Model, opsin: bool | None = None) -> "StructureFinder":
        """By default OPSIN is used if the extra is installed; it then needs Java."""
        wanted = _opsin.is_installed() if opsin is None else opsin
        command = _opsin.find_command() if wanted else None
        check_version(model)
        files = (model.read(PART, file) for file in ("structure_keys.bin", "structures.bin"))
        return cls(*files, command=command)  # type: ignore[misc]

    def find(self, queries: Sequence[tuple[str, Sequence[str]]]) -> list[Structure | None]:
        """The structure for each pair of name and ids. Each call starts Java at most once.

        The id comes last, since MeSH files a drug's salts and isomers under one heading.
        """
        found = {name: self.by_name(name) for name, _ in queries}
        found.update(self.by_opsin([name for name, known in found.items() if known is None]))
        return [found[name] or self._by_ids(name, ids) for name, ids in queries]

    def by_name(self, name: str) -> Structure | None:
        formula = formula_key(name)
        if formula in COMMON and formula not in ATOMS:
            return self._get(NAME + name_key(COMMON[formula]), BY_FORMULA)
        return self._get(FORMULA + formula, BY_FORMULA) or self._get(NAME + name_key(name), BY_NAME)

    def by_opsin(self, names: Sequence[str]) -> dict[str, Structure]:
        if self._command is None:
            return {}
        spellings = {name: list(_spellings(name)) for name in names}
        asked = [spelling for options in spellings.values() for spelling, _ in options]
        molecules = _opsin.convert(self._command, asked)
        structures = {}
        for name, options in spellings.items():
            for spelling, source in options:
                if spelling in molecules:
                    smiles, inchikey = molecules[spelling]
                    known = self._get(INCHIKEY + inchikey, source)
                    structures[name] = Structure(
                        smiles, inchikey, known.cid if known else None, source
                    )
                    break
        return structures

    def _by_ids(self, name: str, ids: Sequence[str]) -> Structure | None:
        if len(ids) != 1 or _ONLY_A_RELATIVE.search(normalise(name)):
            return None
        return self._get(MESH_ID + ids[0].removeprefix("MESH:"), BY_MESH_ID)

    def _get(self, key: str, source: str) -> Structure | None:
        for row in self._keys.get(key):
            cid, inchikey, smiles = self._rows[row].split("\t")
            if int(cid) == FROM_SALT:
                source += ", counter-ions removed"
            return Structure(smiles, inchikey, int(cid) if int(cid) > 0 else None, source)
        return None


def _spellings(name: str) -> Iterator[tuple[str, str]]:
    name = COMMON.get(formula_key(name)) or _LABEL.sub("", normalise(name))
    mended = _STRAY_SPACE.sub("", name)
    yield name, BY_OPSIN
    yield mended, BY_OPSIN
    yield _STEREO.sub("", mended), BY_OPSIN_FLAT
