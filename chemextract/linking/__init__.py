"""From a mention to its identifier, and from a compound's name to its structure."""

from chemextract.linking.linker import Link, Linker

__all__ = ["Link", "Linker"]
