"""Learns a segmenter, writes it as tokenizer.json in the workdir, and shows how it cuts each TEXT.

usage: chemextract segment --config=configs/subwords.py:ROW --workdir=DIR [TEXT ...]

Rows: word, symbol, runs, characters, sp-32k, sp-chem6k, bpe-8k, bpe-dict-8k, bpe-dict-char3-8k,
bpe-pmi-8k, and any other size. --config.train=PATH learns from your own corpus, and
--config.subwords.lexicon=FILE gives bpe-dict your own dictionary, one name a line.
`chemextract train --config.subwords.path=DIR/tokenizer.json` trains a tagger on the result.
"""

import sys

from chemextract.atomic import atomic_file
from chemextract.cli import config_flag
from chemextract.experiments.corpora import corpus_names, load_corpus
from chemextract.experiments.subword_config import learn_segmenter, segment_config
from chemextract.experiments.workdir import claim
from chemextract.subwords.pieces import cut_text
from chemextract.subwords.rules import RuleSegmenter
from chemextract.subwords.segmenter import RECORD
from chemextract.subwords.tokenizer import FILE, TokenizerSegmenter
from chemextract.subwords.training import rule_tokenizer


def define_flags() -> None:
    config_flag.define_flags()


def run(args: list[str]) -> int:
    config = config_flag.load_config({"subwords": segment_config})
    workdir = config_flag.workdir()
    corpora = [] if config.subwords.path else corpus_names(config.train)
    documents = [document for name in corpora for document in load_corpus(name, config.data_dir)]
    segmenter = learn_segmenter(config.subwords, documents, config.data_dir)
    if isinstance(segmenter, RuleSegmenter):
        segmenter = rule_tokenizer(segmenter.rule, documents)

    # Claimed only now, so that a mistyped setting does not tie the folder to itself.
    claim(workdir, config)
    for name, data in segmenter.files().items():
        if name != RECORD:
            with atomic_file(workdir / name) as stream:
                stream.write(data)
    if isinstance(segmenter, TokenizerSegmenter):
        short = segmenter.size < config.subwords.size and not config.subwords.path
        ending = f"; the text gives no more, so not {config.subwords.size:,}." if short else "."
        print(f"{workdir / FILE}: {segmenter.size:,} entries{ending}", file=sys.stderr)
    for text in args:
        print(cut_text(segmenter, text))
    return 0
