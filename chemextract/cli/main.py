"""Finds the command, parses its flags, and turns faults into one line and an exit status."""

import contextlib
import difflib
import importlib
import io
import os
import re
import sys
import textwrap
from collections.abc import Collection, Iterator, Sequence
from types import ModuleType

from absl import flags

from chemextract import __version__
from chemextract.errors import ChemextractError, UsageError

COMMANDS = {
    "extract": "find chemicals, diseases, their ids and adverse effects in files",
    "compounds": "list the distinct compounds in files, with their structures",
    "screen": "rank documents by reports of harm from watched products",
    "train": "train a tagger or a relation model",
    "evaluate": "score predictions or a model against labelled documents",
    "segment": "learn a subword vocabulary and show how it cuts text",
    "sweep": "train and score a grid of tagger configs",
    "crossval": "cross-validate a relation model",
}
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141
_HELP = {"-h", "--help", "--helpfull", "--helpshort"}


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command. Returns 0 if all was done, 1 if some input failed, 2 for wrong usage."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return status
    except ChemextractError as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except KeyboardInterrupt:
        return _fail("interrupted.", INTERRUPTED)
    except BrokenPipeError:
        _drop_unwritten_output()
        return PIPE_CLOSED
    except OSError as error:
        _drop_unwritten_output()
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}; mend this and run the command again.", 2)


def _dispatch(argv: list[str]) -> int:
    if not argv:
        print(_overview(), file=sys.stderr)
        return 2
    name, *rest = argv
    if name in _HELP or name == "help":
        if rest and rest[0] in COMMANDS:
            return _dispatch([rest[0], "--help"])
        print(_overview())
        return 0
    if name == "--version":
        print(f"chemextract {__version__}")
        return 0
    if name not in COMMANDS:
        raise UsageError(f"there is no command {name!r}; {suggest(name, COMMANDS)}")
    command = importlib.import_module(f"chemextract.cli.{name}")
    with _flags_of(command) as names:
        if _HELP.intersection(rest):
            print(_command_help(command, names))
            return 0
        return command.run(_parse(name, rest, names))


def suggest(wrong: str, known: Collection[str], prefix: str = "") -> str:
    """The remedy for a misspelt name: the nearest known one, or else all of them."""
    if nearest := difflib.get_close_matches(wrong, known, n=1):
        return f"did you mean {prefix}{nearest[0]}?"
    return f"choose from {', '.join(prefix + name for name in known)}."


@contextlib.contextmanager
def _flags_of(command: ModuleType) -> Iterator[list[str]]:
    """Defines a command's flags for one run, so that one process can run several commands."""
    before = set(flags.FLAGS)
    command.define_flags()
    names = [name for name in flags.FLAGS if name not in before]
    try:
        yield [name for name in names if flags.FLAGS[name].name == name]
    finally:
        for name in names:
            delattr(flags.FLAGS, name)


def _parse(command: str, args: list[str], names: list[str]) -> list[str]:
    end = args.index("--") if "--" in args else len(args)
    spelled = [_respell(arg) for arg in args[:end]]
    if "config" in names:
        from chemextract.cli.config_flag import gather_overrides

        spelled = gather_overrides(spelled)
    try:
        return flags.FLAGS([command, *spelled, *args[end:]])[1:]
    except flags.UnrecognizedFlagError as error:
        remedy = suggest(error.flagname, names, "--")
        raise UsageError(f"{command} has no flag --{error.flagname}; {remedy}") from error
    except flags.Error as error:
        problem = " ".join(str(error).split()).rstrip(".")
        raise UsageError(f"{problem}; see `chemextract {command} --help`.") from error


def _respell(arg: str) -> str:
    """Lets `--text-column` stand for `--text_column`."""
    return re.sub(r"^--([\w.-]+)", lambda name: "--" + name[1].replace("-", "_"), arg)


def _overview() -> str:
    rows = "\n".join(f"  {name:<10} {summary}" for name, summary in COMMANDS.items())
    return (
        f"usage: chemextract COMMAND [ARGUMENT ...] [--flag=value ...]\n\n{rows}\n\n"
        "`chemextract COMMAND --help` lists a command's flags."
    )


def _command_help(command: ModuleType, names: list[str]) -> str:
    lines = [(command.__doc__ or "").strip(), "", "Flags:"]
    for name in names:
        flag = flags.FLAGS[name]
        # absl appends a sentence of its own to the help of a repeatable flag.
        text = re.sub(r";\s+repeat this option.*", " Repeatable.", flag.help, flags=re.DOTALL)
        default = f" Default: {flag.default_as_str}." if flag.default else ""
        lines.append(f"  --{name}")
        lines += textwrap.wrap(
            text + default, 96, initial_indent=" " * 6, subsequent_indent=" " * 6
        )
    return "\n".join(lines)


def _fail(message: str, status: int) -> int:
    from chemextract.formats.escaping import printable

    print(f"chemextract: {printable(message)}", file=sys.stderr)
    return status


def _drop_unwritten_output() -> None:
    """Python flushes standard output again on exit, which would print the same fault twice."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
