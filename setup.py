"""The package. Tool settings are in pyproject.toml."""

from pathlib import Path

from setuptools import find_packages, setup

BASE = [
    "absl-py>=2.1",
    "charset-normalizer>=3.4",
    "flax>=0.12",
    "jax>=0.10",
    "jaxtyping>=0.3",
    "ml-collections>=1.1",
    "numpy>=2.2",
    "optax>=0.2.5",
    "orbax-checkpoint>=0.12",
    "platformdirs>=4",
    "scipy>=1.13",
    # Version 1.0 has neither trainers nor offsets.
    "tokenizers>=0.23,<1",
    "tqdm>=4.66",
]

EXTRAS = {
    "cuda": ["jax[cuda12]"],
    "tpu": ["jax[tpu]"],
    "ja": ["ginza>=5.2", "ja-ginza>=5.2"],
    "syntax": ["spacy>=3.8"],
    "libsvm": ["scikit-learn>=1.5"],
    "vectors": ["gensim>=4.4"],
    "plots": ["matplotlib>=3.9"],
    "test": ["hypothesis", "pytest"],
    "lint": ["import-linter", "mypy", "ruff"],
}

setup(
    name="chemextract",
    version="0.1.0",
    description="Chemicals, diseases, their ids and adverse effects from English and Japanese text",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=["chemextract*"]),
    package_data={"chemextract": ["py.typed", "models/**/*", "**/*.html", "**/*.css", "**/*.js"]},
    install_requires=BASE,
    extras_require=EXTRAS,
    entry_points={"console_scripts": ["chemextract=chemextract.cli.main:main"]},
)
