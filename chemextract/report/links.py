"""Links from ids to the public pages that describe them."""

import html
from collections.abc import Iterable
from urllib.parse import quote

_PAGES = {
    "MESH": "https://meshb.nlm.nih.gov/record/ui?ui=",
    "CHEBI": "https://www.ebi.ac.uk/chebi/CHEBI:",
    "MONDO": "https://purl.obolibrary.org/obo/MONDO_",
    "DOID": "https://purl.obolibrary.org/obo/DOID_",
    "OMIM": "https://omim.org/entry/",
    "DRUGBANK": "https://go.drugbank.com/drugs/",
    "PUBCHEM": "https://pubchem.ncbi.nlm.nih.gov/compound/",
    "CID": "https://pubchem.ncbi.nlm.nih.gov/compound/",
    "PMID": "https://pubmed.ncbi.nlm.nih.gov/",
    "PMCID": "https://pmc.ncbi.nlm.nih.gov/articles/",
    "DOI": "https://doi.org/",
}


def id_link(identifier: str) -> str:
    """An id such as `MESH:D002945` as a link, or as text if its prefix is unknown."""
    prefix, _, local = identifier.partition(":")
    page = _PAGES.get(prefix.upper())
    if not page or not local:
        return f'<span class="id">{html.escape(identifier)}</span>'
    address = page + quote(local, errors="replace")
    return (
        f'<a class="id" href="{address}" target="_blank" rel="noreferrer">'
        f"{html.escape(identifier)}</a>"
    )


def id_links(identifiers: Iterable[str]) -> str:
    return " ".join(map(id_link, identifiers))
