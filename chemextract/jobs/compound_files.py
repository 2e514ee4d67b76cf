"""The table of compounds as a workbook, CSV, JSON Lines, SDF or a page."""

import html
import itertools
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from chemextract.atomic import atomic_file
from chemextract.errors import UsageError
from chemextract.formats.spreadsheet import Table, write_tables
from chemextract.jobs.compounds import KINDS, Compound
from chemextract.report import drawings
from chemextract.report.links import id_links
from chemextract.report.listing import ListedRow, Listing, figures_html, write_listing
from chemextract.report.wording import Wording, wording
from chemextract.text.script import language_of

Writer = Callable[[Sequence[Compound], Any], None]

COLUMNS = (
    *("name", "kind", "mentions", "document_count", "spellings", "abbreviations", "ids"),
    *("pubchem_cid", "smiles", "inchikey", "structure_source", "documents", "sections"),
    *("example", "example_document", "class", "score", "key"),
)
_PLACE_COLUMNS = ("key", "name", "document", "sections", "mentions", "source")
# A spreadsheet's cell holds 32,767 characters, and a reader takes in far fewer.
_LISTED_IN_CELL, _LISTED_ON_PAGE = 1000, 12


def choose_writer(path: Path | None) -> Writer:
    """The writer for the path's extension. Standard output gets CSV."""
    suffix = path.suffix.lower() if path else ".csv"
    if suffix not in _WRITERS:
        raise UsageError(f"{path}: compounds writes {', '.join(_WRITERS)}; change the extension.")
    if suffix == ".sdf" and not drawings.can_draw():
        raise UsageError(
            'SDF needs the "structures" extra; run: pip install "chemextract[structures]"'
        )
    return _WRITERS[suffix]


def _record(compound: Compound) -> dict[str, Any]:
    structure = compound.structure
    values = (
        compound.name,
        compound.kind,
        compound.mentions,
        len(compound.places),
        _by_count(compound.spellings),
        _by_count(compound.abbreviations),
        list(compound.ids),
        structure and structure.cid,
        structure and structure.smiles,
        structure and structure.inchikey,
        structure and structure.source,
        [source.id for source in compound.places],
        compound.sections,
        compound.example.text,
        compound.example.source.id,
        compound.chemdner_class or None,
        round(compound.score, 3),
        compound.key,
    )
    return dict(zip(COLUMNS, values, strict=True))


def _cells(compound: Compound) -> list[Any]:
    values = _record(compound).values()
    return [
        _joined(value, _LISTED_IN_CELL) if isinstance(value, list) else value for value in values
    ]


def _by_count(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda text: (-counts[text], text))


def _joined(items: Sequence[str], most: int) -> str:
    return "; ".join(items[:most]) + (f"; … (+{len(items) - most:,})" if items[most:] else "")


def _write_table(compounds: Sequence[Compound], path: Path | None) -> None:
    write_tables(path, {"compounds": Table(COLUMNS, map(_cells, compounds))})


def _write_workbook(compounds: Sequence[Compound], path: Path) -> None:
    places: Iterator[list[Any]] = (
        [row.key, row.name, source.id, "; ".join(filter(None, own)), own.total(), source.file]
        for row in compounds
        for source, own in row.places.items()
    )
    tables = {
        "compounds": Table(COLUMNS, map(_cells, compounds)),
        "documents": Table(_PLACE_COLUMNS, places),
    }
    write_tables(path, tables)


def _write_json_lines(compounds: Sequence[Compound], path: Path) -> None:
    with atomic_file(path) as stream:
        for compound in compounds:
            line = json.dumps(_record(compound), ensure_ascii=False) + "\n"
            # A lone surrogate comes out as the escape that JSON has for it.
            stream.write(line.encode("utf-8", "backslashreplace"))


def _write_sdf(compounds: Sequence[Compound], path: Path) -> None:
    """Only rows with a structure: a record with no atoms stops many programs that read SDF."""
    from rdkit import Chem, rdBase

    with atomic_file(path) as stream, rdBase.BlockLogs():
        for compound in compounds:
            if compound.structure is None:
                continue
            # RDKit's valence rules refuse a few of PubChem's complexes and hypervalent ions.
            smiles = compound.structure.smiles
            molecule = Chem.MolFromSmiles(smiles) or Chem.MolFromSmiles(smiles, sanitize=False)
            molecule.UpdatePropertyCache(strict=False)
            molecule.SetProp("_Name", _sdf_line(compound.name[:80]))
            for column, value in zip(COLUMNS, _cells(compound), strict=True):
                if value not in (None, ""):
                    molecule.SetProp(column, _sdf_line(str(value)))
            stream.write(Chem.SDWriter.GetText(molecule).encode())


def _sdf_line(text: str) -> str:
    """One line that can be taken neither for the end of a record nor for the name of a field."""
    line = " ".join(text.encode("utf-8", "replace").decode().split())
    return f" {line}" if line.startswith(("$$$$", ">", "M END")) else line


def _write_page(compounds: Sequence[Compound], path: Path) -> None:
    language = language_of("".join(compound.example.text for compound in compounds[:50]))
    words = wording(language)
    kinds = Counter(compound.kind for compound in compounds)
    figures = {
        "compounds": kinds["compound"],
        "with_structure": sum(compound.structure is not None for compound in compounds),
        "families": kinds["family"],
    }
    listing = Listing(
        "compounds",
        language,
        ("structure", "name", "docs", "mentions", "example"),
        _page_rows(compounds, words),
        menu="kind",
        groups=[words[kind] for kind in KINDS if kinds[kind]],
        preface=figures_html(figures, words),
        scored=True,
    )
    write_listing(listing, path)


def _page_rows(compounds: Sequence[Compound], words: Wording) -> Iterator[ListedRow]:
    allowance = itertools.repeat(True, drawings.MOST_DRAWINGS if drawings.can_draw() else 0)
    for compound in compounds:
        structure, example = compound.structure, compound.example
        names = _by_count(compound.spellings + compound.abbreviations)
        about = f"<h2>{html.escape(compound.name)}</h2>"
        if names != [compound.name]:
            about += _small(f"{words['written_as']}: {_joined(names, _LISTED_ON_PAGE)}")
        cid = [f"CID:{structure.cid}"] if structure and structure.cid else []
        about += f"<small>{id_links([*compound.ids, *cid])}</small>"
        picture = _small(words[compound.kind] if compound.kind != "compound" else "")
        if structure:
            about += _small(f"{structure.inchikey} · {structure.source}")
            address = next(allowance, False) and drawings.drawing(structure.smiles)
            picture = _small(structure.smiles)
            if address:
                picture = f'<img src="{address}" alt="{html.escape(structure.smiles)}">'
        where = _joined([source.id for source in compound.places], _LISTED_ON_PAGE)
        quote = (
            f'<blockquote>{html.escape(example.before)}<mark class="chemical">'
            f"{html.escape(example.name)}</mark>{html.escape(example.after)}</blockquote>"
            + _small(" · ".join(filter(None, [where, ", ".join(compound.sections)])))
        )
        counts = f"{len(compound.places):,}", f"{compound.mentions:,}"
        yield ListedRow((picture, about, *counts, quote), words[compound.kind], compound.score)


def _small(text: str) -> str:
    return f"<small>{html.escape(text)}</small>"


_WRITERS: dict[str, Writer] = {
    ".xlsx": _write_workbook,
    ".csv": _write_table,
    ".tsv": _write_table,
    ".jsonl": _write_json_lines,
    ".sdf": _write_sdf,
    ".html": _write_page,
}
