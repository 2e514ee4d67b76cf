"""`--config=FILE.py:VARIANT`, `--config.KEY=VALUE` and `--workdir`, for the commands that train."""

import ast
import runpy
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from absl import flags
from ml_collections import ConfigDict

from chemextract.cli.main import suggest
from chemextract.errors import ChemextractError, UsageError

# Called with no argument, or with the variant after the colon, as a file's `get_config` is.
GetConfig = Callable[..., ConfigDict]

_OVERRIDE = "config.KEY"
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


def define_flags() -> None:
    flags.DEFINE_string(
        "config",
        None,
        "An ml-collections file, as FILE.py or FILE.py:VARIANT; or, for the package's defaults, "
        "a variant's name alone.",
    )
    flags.DEFINE_multi_string(_OVERRIDE, [], "Overrides one setting: --config.learning_rate=0.002.")
    flags.DEFINE_string("workdir", None, "The folder for this run's config, state and results.")


def workdir() -> Path:
    if not flags.FLAGS.workdir:
        raise UsageError("--workdir is missing; name a folder for the results: --workdir=runs/a.")
    return Path(flags.FLAGS.workdir).expanduser()


def load_config(defaults: Mapping[str, GetConfig]) -> ConfigDict:
    """The locked config that the flags describe.

    `defaults` stands in for `configs/`, which an installed package lacks: it maps a file's stem,
    such as "tagger", to the package's own defaults. The first serves when no file is named.
    """
    config = _base_config(flags.FLAGS.config or "", defaults)
    config.lock()
    for assignment in getattr(flags.FLAGS, _OVERRIDE):
        key, _, text = assignment.partition("=")
        override(config, key, text)
    return config


def gather_overrides(args: list[str]) -> list[str]:
    """Turns each `--config.x=y` into a value of one flag: absl must know flags before parsing."""
    gathered, waiting = [], args[::-1]
    while waiting:
        arg = waiting.pop()
        if arg.startswith("--noconfig."):
            arg = f"--{arg.removeprefix('--no')}=false"
        if arg.startswith("--config."):
            if "=" not in arg:
                has_value = waiting and not waiting[-1].startswith("--")
                arg += "=" + (waiting.pop() if has_value else "true")
            arg = f"--{_OVERRIDE}={arg.removeprefix('--config.')}"
        gathered.append(arg)
    return gathered


def override(config: ConfigDict, key: str, text: str) -> None:
    """Sets the dotted `key` to `text`, read as the type that the setting already has."""
    keys = list(_keys(config))
    if key not in keys:
        # A right name at the wrong depth is nearer than any other spelling.
        moved = [known for known in keys if known.split(".")[-1] == key.split(".")[-1]]
        inside = [known for known in keys if known.startswith(f"{key}.")]
        remedy = suggest(key, moved or inside or keys, "--config.")
        raise UsageError(f"--config.{key}: there is no such setting; {remedy}")
    *path, name = key.split(".")
    for step in path:
        config = config[step]
    kind = config.get_type(name)
    try:
        config[name] = _parse(text, kind, config[name])
    except (ValueError, TypeError, KeyError) as error:
        wanted = _KINDS.get(kind, f"a value like {config[name]!r}")
        raise UsageError(f"--config.{key}={text}: this setting takes {wanted}.") from error


def _base_config(spec: str, defaults: Mapping[str, GetConfig]) -> ConfigDict:
    first = next(iter(defaults))
    if ".py:" in spec or spec.endswith(".py"):
        stem, _, variant = spec.rpartition(".py:") if ".py:" in spec else (spec[:-3], "", "")
        path = Path(f"{stem}.py").expanduser()
        if path.is_file():
            return _call(
                spec, lambda *args: runpy.run_path(str(path))["get_config"](*args), variant
            )
        if path.parent != Path("configs") or path.stem not in defaults:
            raise UsageError(
                f"{path}: there is no such config file; "
                "check the path, or leave --config out for the defaults."
            )
        print(f"chemextract: {path} is not here; using the package's defaults.", file=sys.stderr)
        return _call(spec, defaults[path.stem], variant)
    name, _, variant = spec.partition(":")
    if name in defaults or not name:
        return _call(spec, defaults[name or first], variant)
    return _call(spec, defaults[first], spec)


def _call(spec: str, get_config: GetConfig, variant: str) -> ConfigDict:
    try:
        config = get_config(variant) if variant else get_config()
    except ChemextractError:
        raise
    except Exception as error:  # A config file is the user's own program: anything can go wrong.
        problem = " ".join(f"{type(error).__name__}: {error}".split())
        raise UsageError(
            f"--config={spec}: get_config({variant and repr(variant)}) failed ({problem}); "
            "check the file and the variant's name."
        ) from error
    if not isinstance(config, ConfigDict):
        raise UsageError(f"--config={spec}: get_config must return an ml_collections.ConfigDict.")
    return config


def _keys(config: ConfigDict, prefix: str = "") -> Iterator[str]:
    for name, value in config.items():
        if isinstance(value, ConfigDict):
            yield from _keys(value, f"{prefix}{name}.")
        else:
            yield prefix + name


def _parse(text: str, kind: type, current: Any) -> Any:
    if kind is str:
        return text
    if kind is bool:
        return _TRUTH[text.lower()]
    if kind in (int, float):
        return None if current is None and text == "None" else kind(text)
    if kind not in (tuple, list):
        return _literal(text)
    if text.startswith(("(", "[")):
        if isinstance(items := _literal(text), tuple | list):
            return kind(items)
        # The shell has taken the quotes away.
        text = text[1:-1] if items == text else str(items)
    item_kind = type(current[0]) if current else str
    return kind(_parse(item.strip(), item_kind, None) for item in text.split(",") if item.strip())


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
