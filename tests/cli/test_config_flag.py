import pytest
from absl import flags
from ml_collections import ConfigDict, config_dict

from chemextract.cli import config_flag, main
from chemextract.errors import UsageError


def defaults(variant="plain"):
    config = ConfigDict(
        {"variant": variant, "rate": 0.1, "epochs": 3, "shuffle": True, "name": "a"}
    )
    config.train, config.sizes = ("chemdner:train",), (1, 2)
    config.limit = config_dict.placeholder(int)
    config.svm = ConfigDict({"solver": "jax"})
    return config


def load(*args):
    with main._flags_of(config_flag) as names:
        main._parse("train", list(args), names)
        return config_flag.load_config({"tagger": defaults, "other": lambda: defaults("other")})


@pytest.mark.parametrize(
    "args, key, value",
    [
        (["--config.rate=2e-3"], "rate", 0.002),
        (["--config.rate", "1"], "rate", 1.0),
        (["--config.epochs=1", "--config.epochs=7"], "epochs", 7),
        (["--config.shuffle=False"], "shuffle", False),
        (["--noconfig.shuffle"], "shuffle", False),
        (["--config.name=007"], "name", "007"),
        (["--config.name=a=b-c"], "name", "a=b-c"),
        (["--config.limit=5"], "limit", 5),
        (["--config.train=my notes/2024"], "train", ("my notes/2024",)),
        (["--config.train=a.txt,b.txt"], "train", ("a.txt", "b.txt")),
        (["--config.train=('a,1', 'b')"], "train", ("a,1", "b")),
        (["--config.train=[a, b]"], "train", ("a", "b")),
        (["--config.train="], "train", ()),
        (["--config.sizes=4,8"], "sizes", (4, 8)),
        (["--config.svm.solver=libsvm"], "svm.solver", "libsvm"),
        (["--config=big"], "variant", "big"),
        (["--config=tagger:big"], "variant", "big"),
        (["--config=other"], "variant", "other"),
    ],
)
def test_a_value_takes_the_type_of_its_setting(args, key, value):
    assert repr(load(*args)[key]) == repr(value)


def test_a_file_gets_its_variant_and_then_the_overrides(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "from ml_collections import ConfigDict\n"
        "def get_config(row='a'): return ConfigDict({'row': row, 'seed': 0})\n"
    )
    assert load(f"--config={file}").row == "a"
    assert load("--config.seed=4", f"--config={file}:b-2").to_dict() == {"row": "b-2", "seed": 4}


def test_the_documented_commands_work_where_configs_is_absent(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert load("--config=configs/tagger.py:big").variant == "big"
    assert "using the package's defaults" in capsys.readouterr().err


@pytest.mark.parametrize(
    "arg, remedy",
    [
        ("--config.epohcs=2", "did you mean --config.epochs?"),
        ("--config.solver=jax", "did you mean --config.svm.solver?"),
        ("--config.svm=jax", "--config.svm.solver"),
        ("--config.epochs=2.5", "a whole number"),
        ("--config.shuffle=perhaps", "true or false"),
        ("--config=mine/tagger.py", "no such config file"),
        ("--config=other:big", "variant"),
    ],
)
def test_a_mistake_gives_one_line_with_the_remedy(arg, remedy):
    with pytest.raises(UsageError) as caught:
        load(arg)
    assert remedy in str(caught.value) and "\n" not in str(caught.value)
    assert "config" not in flags.FLAGS
