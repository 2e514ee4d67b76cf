"""The inline markup in which the model-written training notes are kept.

`{name}` is a drug and `[name]` a disease or symptom. After a `|` come its marks:

    a to z   this drug caused each effect that has the same letter in this note
    +        treated or prevented          -   denied
    <        past history                  ?   suspected

"+" only records the writer's intent: such a mention is simply in no relation.
"""

import re

from chemextract.document import ADVERSE_EFFECT, DISEASE, DRUG, Document, Mention, Relation

_MARKUP = re.compile(r"(?P<opener>[{\[])(?P<name>[^{}\[\]|]+)(?:\|(?P<marks>[a-z]+|[-+<?]))?[}\]]")
_ASSERTIONS = {"-": "denied", "<": "historical", "?": "suspected"}


def parse_note(markup: str, id: str = "") -> Document:
    mentions, letters, removed = [], [], 0
    for match in _MARKUP.finditer(markup):
        name, marks, start = match["name"], match["marks"] or "", match.start() - removed
        removed += len(match[0]) - len(name)
        mention = Mention(
            start,
            start + len(name),
            name,
            DRUG if match["opener"] == "{" else DISEASE,
            assertion=_ASSERTIONS.get(marks),
        )
        mentions.append(mention)
        letters.append(set(marks) if marks.isalpha() else set())
    relations = [
        Relation(ADVERSE_EFFECT, drug, effect)
        for drug, cause in enumerate(mentions)
        for effect, result in enumerate(mentions)
        if (cause.type, result.type) == (DRUG, DISEASE) and letters[drug] & letters[effect]
    ]
    return Document(_MARKUP.sub(r"\g<name>", markup), id, tuple(mentions), tuple(relations))
