"""The chemical dictionary of BPE-DICT."""

from collections.abc import Callable, Iterable, Iterator

from chemextract.text.normalise import normalise

# Below this length case tells a name from a syllable: "In" is indium, but "in" is nothing.
SHORT = 3

_ELEMENTS = """
H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr
Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb
Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr Rf
Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og
"""


def with_symbols(names: Iterable[str]) -> Iterator[str]:
    """A database's names with its short ones, which are mostly codes, replaced by the elements.

    The paper's examples ("su p eroxide") show that its dictionary had a lower-case "p" too.
    """
    yield from (name for name in names if len(name) >= SHORT)
    yield from _ELEMENTS.split()
    yield "p"


def name_test(names: Iterable[str], shortest: int = 1) -> Callable[[str], bool]:
    """Says whether a string of at least `shortest` characters is one of the names."""
    # No unit holds white space, which spares most of a large dictionary the normalising.
    keys = {_key(normalise(name)) for name in names if " " not in name}
    return lambda symbol: len(symbol) >= shortest and _key(symbol) in keys


def _key(name: str) -> str:
    return name.lower() if len(name) >= SHORT else name
