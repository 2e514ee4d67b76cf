import itertools
import math
import random
from collections import Counter

import pytest

from chemextract.subwords.dictionary import name_test
from chemextract.subwords.merges import learn_merges


def naive_merges(words, is_frozen):
    """Counts every pair afresh at each step. A word is a list of (symbol, inside a name)."""
    while True:
        total, inside = Counter(), Counter()
        for word in words:
            for (left, a), (right, b) in itertools.pairwise(word):
                if not is_frozen(left) and not is_frozen(right):
                    total[left, right] += 1
                    inside[left, right] += a and b
        if not total:
            return
        best = min(total, key=lambda pair: (-pmi(pair, total, inside), -total[pair], pair))
        yield best
        for word in words:
            place = 0
            while place < len(word) - 1:
                (left, a), (right, b) = word[place : place + 2]
                if (left, right) == best:
                    word[place : place + 2] = [(left + right, a and b)]
                place += 1


def pmi(pair, total, inside):
    if not inside[pair]:
        return -math.inf
    size = total.total()
    return round(math.log2(inside[pair] / size / (total[pair] / size * inside.total() / size)), 9)


def random_words(rng, tagged):
    def word():
        text = "".join(rng.choices("aabbcN", k=rng.randint(1, 9)))
        start, end = sorted(rng.choices(range(len(text) + 1), k=2))
        start, end = rng.choice([(0, 0), (0, len(text)), (start, end)]) if tagged else (0, 0)
        return [(character, start <= i < end) for i, character in enumerate(text)]

    return [list(word) for word in rng.choices([word() for _ in range(30)], k=80)]


@pytest.mark.parametrize("rule", ["plain", "dict", "dict-char3", "pmi"])
def test_merges_equal_the_naive_trainers(rule):
    for seed in range(25):
        rng = random.Random(seed)
        words = random_words(rng, tagged=rule == "pmi")
        names = ["N", *("".join(rng.choices("abc", k=rng.randint(2, 4))) for _ in range(6))]
        shortest = {"dict": 1, "dict-char3": 3}.get(rule, 99)
        is_frozen = name_test(names, shortest)
        pieces = Counter(
            ("".join(symbol for symbol, _ in word), bytes(flag for _, flag in word))
            for word in words
        )
        expected = list(naive_merges(words, is_frozen))
        assert len(expected) > 10
        assert list(learn_merges(pieces, is_frozen)) == expected


def test_pmi_prefers_a_rare_pair_inside_names_to_a_common_one_outside():
    pieces = {("th", b""): 100, ("th", b"\1\1"): 5, ("yl", b"\1\1"): 1}
    assert list(learn_merges(pieces)) == [("y", "l"), ("t", "h")]


def test_short_names_keep_their_case_and_long_ones_ignore_it():
    is_name = name_test(["In", "UREA", "5\u2011FU"])
    assert [is_name(text) for text in ("In", "in", "Urea", "5-fu")] == [True, False, True, True]
    assert not name_test(["In"], shortest=3)("In")
