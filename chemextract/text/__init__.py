"""Words, sentences, abbreviations and assertion cues: all that differs by language."""
