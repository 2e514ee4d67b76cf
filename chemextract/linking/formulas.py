"""Formulas such as "NaCl" and "H2O2", where the atoms allow only one compound."""

import collections
import itertools
import re
from collections.abc import Iterator, Sequence

from chemextract.lexicon.sources import Compound
from chemextract.text.normalise import normalise

_ELEMENT = re.compile(r"([A-Z][a-z]?)(\d*)")
_ION = re.compile(r"([A-Z][a-z]?)([+-])(\d?)")
_BRACKETED_NUMBER = re.compile(r"\((\d*[+-]|\d+)\)")
_SMALL_CARBON = ("CO", "CO2", "CH4", "CS2", "CCl4", "CHCl3", "CH2Cl2", "CF4")
# Other runs of capitals, such as "HSP", are acronyms far more often than formulas.
_CAPITALS_ONLY = ("NO", "CO", "KOH", "KI", "KF", "HF", "KCN", "HCN")

_ELEMENTS = (
    "H hydrogen,He helium,Li lithium,Be beryllium,B boron,C carbon,N nitrogen,O oxygen,F fluorine,"
    "Ne neon,Na sodium,Mg magnesium,Al aluminium,Si silicon,P phosphorus,S sulfur,Cl chlorine,"
    "Ar argon,K potassium,Ca calcium,Ti titanium,V vanadium,Cr chromium,Mn manganese,Fe iron,"
    "Co cobalt,Ni nickel,Cu copper,Zn zinc,Ga gallium,Ge germanium,As arsenic,Se selenium,"
    "Br bromine,Rb rubidium,Sr strontium,Zr zirconium,Mo molybdenum,Tc technetium,Ru ruthenium,"
    "Rh rhodium,Pd palladium,Ag silver,Cd cadmium,In indium,Sn tin,Sb antimony,I iodine,Xe xenon,"
    "Cs caesium,Ba barium,La lanthanum,Ce cerium,Eu europium,Gd gadolinium,W tungsten,Ir iridium,"
    "Pt platinum,Au gold,Hg mercury,Tl thallium,Pb lead,Bi bismuth,U uranium"
)
_COMPOUNDS = (
    "H2O water,H2O2 hydrogen peroxide,H2 hydrogen,O2 oxygen,N2 nitrogen,Cl2 chlorine,O3 ozone,"
    "NH3 ammonia,NO nitric oxide,NO2 nitrogen dioxide,N2O nitrous oxide,CO carbon monoxide,"
    "CO2 carbon dioxide,SO2 sulfur dioxide,H2S hydrogen sulfide,HCl hydrochloric acid,"
    "H2SO4 sulfuric acid,HNO3 nitric acid,H3PO4 phosphoric acid,NaOH sodium hydroxide,"
    "KOH potassium hydroxide,Ca(OH)2 calcium hydroxide,NaCl sodium chloride,KCl potassium chloride,"
    "LiCl lithium chloride,CaCl2 calcium chloride,MgCl2 magnesium chloride,NH4Cl ammonium chloride,"
    "NaF sodium fluoride,KI potassium iodide,NaHCO3 sodium bicarbonate,Na2CO3 sodium carbonate,"
    "K2CO3 potassium carbonate,CaCO3 calcium carbonate,MgSO4 magnesium sulfate,"
    "Na2SO4 sodium sulfate,"
    "NaBH4 sodium borohydride,SiO2 silicon dioxide,TiO2 titanium dioxide,ZnO zinc oxide,"
    "Al2O3 aluminium oxide,MgO magnesium oxide,MeOH methanol,CH3OH methanol,EtOH ethanol,"
    "AcOH acetic acid,EtOAc ethyl acetate,Et2O diethyl ether,MeCN acetonitrile,CH3CN acetonitrile,"
    "Et3N triethylamine,Ala alanine,Arg arginine,Asn asparagine,Asp aspartic acid,Cys cysteine,"
    "Gln glutamine,Glu glutamic acid,Gly glycine,His histidine,Ile isoleucine,Leu leucine,"
    "Lys lysine,Met methionine,Phe phenylalanine,Pro proline,Ser serine,Thr threonine,"
    "Trp tryptophan,Tyr tyrosine,Val valine"
)
# These symbols stand for an atom, whereas the element's name stands for a molecule of two.
ATOMS = ("H", "N", "O", "F", "Cl", "Br", "I")
ELEMENT_NAMES = frozenset(pair.split()[1] for pair in _ELEMENTS.split(","))
# Symbols and shorthand, and formulas that PubChem has for several compounds.
COMMON: dict[str, str] = dict(pair.split(" ", 1) for pair in f"{_ELEMENTS},{_COMPOUNDS}".split(","))


def formula_key(formula: str) -> str:
    """Subscripts are written "H(2)O", "H₂O" or "H 2 O". Case counts."""
    return _BRACKETED_NUMBER.sub(r"\1", "".join(normalise(formula).split()))


def written_formulas(compounds: Sequence[Compound]) -> Iterator[tuple[str, int]]:
    """Inorganic formulas, each with its compound's position.

    PubChem's order of the elements ("ClNa") is not the written one, so every order is listed.
    """
    by_formula = collections.defaultdict(list)
    for at, compound in enumerate(compounds):
        # An isotope has its element's formula, and a number in its SMILES to show it.
        if not re.search(r"\[\d", compound.smiles):
            by_formula[compound.formula].append(at)
    for formula, holders in by_formula.items():
        if formula in ATOMS:
            yield formula, holders[0]
        if ion := _ION.fullmatch(formula):
            yield ion[1] + ion[3] + ion[2], holders[0]
        parts = ["".join(atom) for atom in _ELEMENT.findall(formula)]
        carbon = re.match(r"C(?![a-z])", formula)
        if (
            "".join(parts) != formula
            or len(parts) not in (2, 3, 4)
            or (carbon and not _is_inorganic(formula))
        ):
            continue
        if len({compounds[at].inchikey[:14] for at in holders}) == 1:
            for written in map("".join, itertools.permutations(parts)):
                if not (written.isalpha() and written.isupper()) or written in _CAPITALS_ONLY:
                    yield written, holders[0]


def _is_inorganic(formula: str) -> bool:
    """Carbonates, cyanides and the few one-carbon molecules that go by their formula."""
    return formula in _SMALL_CARBON or bool(re.fullmatch(r"CH?[A-Z][a-z]?\d?(?:O3|N)|CHN", formula))
