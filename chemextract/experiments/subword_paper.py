"""Figures and examples from Urasawa, Sekine, Inui and Iwakura's paper on subword units."""

# Table 4: F1 on CHEMDNER's test split.
PAPER_F1 = {
    "word": 86.32,
    "symbol": 86.53,
    "sp-32k": 86.46,
    "sp-chem6k": 73.95,
    "bpe-8k": 86.04,
    "bpe-16k": 86.72,
    "bpe-32k": 81.80,
    "bpe-dict-8k": 86.00,
    "bpe-dict-16k": 86.53,
    "bpe-dict-32k": 86.74,
    "bpe-dict-char3-8k": 85.73,
    "bpe-dict-char3-16k": 86.39,
    "bpe-dict-char3-32k": 86.62,
    "bpe-pmi-8k": 83.95,
    "bpe-pmi-16k": 84.76,
    "bpe-pmi-32k": 74.66,
}

# Tables 1 and 2: names that the training split tags, and names that it does not.
SEEN_NAMES = ("docosahexaenoic acid", "nitric oxide", "glutathione", "superoxide")
UNSEEN_NAMES = (
    "isocorilagin",
    "diasesartemin",
    "tetrahydropalmatine",
    "ritanserin",
    "polyphosphoinositides",
)
