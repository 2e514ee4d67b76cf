"""Finding each gold document's prediction in a file that may be in another order."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence

from chemextract.document import Document
from chemextract.errors import UsageError


def align(
    gold: Sequence[Document], predicted: Sequence[Document], source: str
) -> tuple[list[Document], list[str]]:
    """The prediction for each gold document, and notes on those left over on either side.

    Offsets compare only in equal texts, so documents pair up by text, and ids settle repeats.
    A gold document without a prediction gets an empty one: its mentions count as missed.
    """
    gold_texts, texts = list(map(_plain, gold)), list(map(_plain, predicted))
    matches: dict[int, int] = {}
    unused = dict.fromkeys(range(len(predicted)))
    for by_id in (True, False):
        waiting: dict[tuple[str, str], deque[int]] = defaultdict(deque)
        for index in unused:
            waiting[texts[index], predicted[index].id if by_id else ""].append(index)
        for place, truth in enumerate(gold):
            queue = waiting.get((gold_texts[place], truth.id if by_id else ""))
            if queue and place not in matches:
                matches[place] = queue.popleft()
                del unused[matches[place]]

    lacking = [truth for place, truth in enumerate(gold) if place not in matches]
    unused_ids = {predicted[index].id for index in unused}
    for truth in lacking:
        if truth.id and truth.id in unused_ids:
            raise UsageError(
                f"{source}: document {truth.id} has another text than in the gold, so its offsets "
                "cannot be compared; predict from the gold file itself."
            )
    if not matches:
        raise UsageError(f"{source}: no document has the text of a gold one; check both paths.")
    notes = []
    if lacking:
        notes.append(
            f"{source} lacks {len(lacking):,} of the {len(gold):,} gold documents "
            f"(the first is {lacking[0].id!r}); all that they hold counts as missed."
        )
    if unused:
        notes.append(f"Not scored: {len(unused):,} of the documents in {source} have no gold.")
    aligned = [
        predicted[matches[place]] if place in matches else Document(truth.text, truth.id)
        for place, truth in enumerate(gold)
    ]
    return aligned, notes


def _plain(document: Document) -> str:
    """Formats differ in the white space that joins a title to its abstract, and that ends both."""
    return re.sub(r"[^\S ]", " ", document.text.rstrip())
