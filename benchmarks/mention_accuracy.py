"""The shipped English model's mentions at default settings, against their floors.

    CHEMEXTRACT_DATA=DIR python benchmarks/mention_accuracy.py [test|held] [MODEL]

Exits with 1 if a floor that has been met fails. `held` scores the development data instead.
"""

import functools
import sys

import chemextract
from chemextract import scoring
from chemextract.document import CHEMICAL, DISEASE, DRUG, Document
from chemextract.experiments.corpora import load_corpus

# Corpus, type, whether drugs count as chemicals, and the least F1.
ROWS = [
    ("chemdner:{}", CHEMICAL, False, 0.912),
    ("bc5cdr:{}", CHEMICAL, True, 0.90),
    ("bc5cdr:{}", DISEASE, False, 0.83),
    ("nlm-chem:{}", CHEMICAL, True, 0.78),
    ("patents", CHEMICAL, False, 0.78),
]
MOST_CALIBRATION_ERROR = 0.04
# The shipped model is under this corpus's floor. The row says so, but cannot guard against a fall.
UNMET = {"nlm-chem:{}"}


def main(split: str = "test", model: str = "en") -> int:
    extractor = chemextract.load(model, steps="mentions")

    @functools.cache
    def run(corpus: str) -> tuple[list[Document], list[Document]]:
        gold = load_corpus(corpus)
        return gold, list(extractor.pipe(gold))

    failed = False
    print("| Corpus | Type | P | R | F1 | Floor | Calibration error |\n" + "|---" * 7 + "|")
    for corpus, kind, merged, floor in ROWS:
        if split != "test" and "{}" not in corpus:
            continue
        gold, found = run(corpus.format(split))
        found = scoring.rename_types(found, {DRUG: CHEMICAL} if merged else {})
        gold, found = (scoring.keep_types(side, [kind]) for side in (gold, found))
        score = scoring.score_mentions(gold, found)
        error = scoring.mention_calibration_error(gold, found)
        # Scores are calibrated on CHEMDNER and BC5CDR; the other corpora label by other rules.
        miscalibrated = corpus.startswith(("chemdner", "bc5cdr")) and error > MOST_CALIBRATION_ERROR
        fails = split == "test" and (score.f1 < floor or miscalibrated)
        failed |= fails and corpus not in UNMET
        figures = " | ".join(f"{100 * x:.2f}" for x in (score.precision, score.recall, score.f1))
        print(
            f"| {corpus.format(split)} | {kind}{' and Drug' * merged} | {figures} "
            f"| {100 * floor:.1f} | {error:.3f} |{' UNDER ITS FLOOR' * fails}"
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
