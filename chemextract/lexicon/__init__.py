"""Lists of names: the public sources, users' vocabularies and a compact index."""
