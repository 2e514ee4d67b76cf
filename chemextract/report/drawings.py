"""Pictures of molecules, drawn by RDKit where the extra "structures" is installed."""

import importlib.util
import re
from typing import Any
from urllib.parse import quote

WIDTH, HEIGHT = 240, 160
# A drawing takes milliseconds and kilobytes, so a page draws only its commonest compounds.
MOST_DRAWINGS = 2000
# Larger molecules are a blur at this size, and slow to lay out.
_MOST_ATOMS = 150
_UNSEEN = re.compile(r"<\?xml.*?>|<!--.*?-->| class='[^']*'|;stroke-(?:line\w+|opacity):\w+")


def can_draw() -> bool:
    return importlib.util.find_spec("rdkit") is not None


def drawing(smiles: str) -> str | None:
    """An SVG picture as a `data:` address; None if the molecule is unreadable or too large."""
    from rdkit import Chem, rdBase
    from rdkit.Chem.Draw import rdMolDraw2D

    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles)
        if molecule is None or not 0 < molecule.GetNumAtoms() <= _MOST_ATOMS:
            return None
        # Letters as text are a tenth the size of letters as outlines.
        canvas = rdMolDraw2D.MolDraw2DSVG(WIDTH, HEIGHT, -1, -1, True)
        # RDKit's type stubs give each option the type of the whole.
        options: Any = canvas.drawOptions()
        options.clearBackground = False
        options.bondLineWidth = 1.4
        options.fixedBondLength = 26
        options.minFontSize = 8
        rdMolDraw2D.PrepareAndDrawMolecule(canvas, molecule)
        canvas.FinishDrawing()
    svg = " ".join(_UNSEEN.sub("", canvas.GetDrawingText()).split())
    return "data:image/svg+xml," + quote(svg, safe=" ='/:;,.-")
