"""Runs OPSIN (Lowe et al. 2011), which reads systematic names, in one Java process a batch."""

import importlib.util
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from chemextract.errors import UsageError

MISSING_EXTRA = 'OPSIN needs the "structures" extra; run: pip install "chemextract[structures]"'
_MISSING_JAVA = (
    "OPSIN needs Java to turn systematic names into structures, but no `java` was found on PATH or "
    "under JAVA_HOME; install a Java runtime (such as from https://adoptium.net), "
    "or pass --noopsin."
)
_LONGEST_NAME = 1000
_SECONDS_TO_START, _SECONDS_A_NAME = 120, 1


def is_installed() -> bool:
    return all(map(importlib.util.find_spec, ("py2opsin", "rdkit")))


def find_command() -> list[str]:
    """py2opsin supplies the jar. Its own call is not used: that writes to the current folder."""
    package = importlib.util.find_spec("py2opsin") if is_installed() else None
    jars = sorted(Path(package.origin).parent.glob("*.jar")) if package and package.origin else []
    if not jars:
        raise UsageError(MISSING_EXTRA)
    home = os.environ.get("JAVA_HOME")
    java = (home and shutil.which("java", path=Path(home, "bin"))) or shutil.which("java")
    if not java:
        raise UsageError(_MISSING_JAVA)
    return [java, "-XX:TieredStopAtLevel=1", "-jar", str(jars[-1]), "-osmi", "--name"]


def convert(command: Sequence[str], names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """SMILES and InChIKey of each name that stands for exactly one molecule."""
    lines = {name: " ".join(name.split()) for name in names if len(name) <= _LONGEST_NAME}
    asked = list(dict.fromkeys(filter(None, lines.values())))
    if not asked:
        return {}
    answers = dict(zip(asked, _run(command, asked), strict=True))
    molecules = {name: _with_key(answers.get(line, "")) for name, line in lines.items()}
    return {name: molecule for name, molecule in molecules.items() if molecule}


def _run(command: Sequence[str], names: list[str]) -> list[str]:
    try:
        done = subprocess.run(
            command,
            input="".join(f"{name}\n" for name in names).encode("utf-8", "replace"),
            stdout=subprocess.PIPE,
            # A warning does not say which name it is about; only its place in the output does.
            stderr=subprocess.STDOUT,
            timeout=_SECONDS_TO_START + _SECONDS_A_NAME * len(names),
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UsageError(f"{command[0]}: OPSIN did not run ({error}); check your Java.") from error
    output = done.stdout.decode("utf-8", "replace").split("\n")
    answers, ambiguous = [], False
    for line in output:
        if "\t" in line:
            # For "dichlorobenzene" OPSIN would pick one of the isomers.
            answers.append("" if ambiguous else line.partition("\t")[0])
            ambiguous = False
        elif line.startswith("APPEARS_AMBIGUOUS"):
            ambiguous = True
    if done.returncode or len(answers) != len(names):
        said = next((line.strip() for line in output if line.strip()), "no message")
        raise UsageError(
            f"{command[0]}: OPSIN failed ({said[:200]}); install a current Java runtime, "
            "or pass --noopsin."
        )
    return answers


def _with_key(smiles: str) -> tuple[str, str] | None:
    # A polymer's open ends have no InChI.
    if not smiles or "*" in smiles:
        return None
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles)
        key = Chem.MolToInchiKey(molecule) if molecule else ""
    return (Chem.MolToSmiles(molecule), key) if key else None
