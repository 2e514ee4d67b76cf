"""From the names on Japan's drug price list to the names that people write.

The list says ロキソニン錠６０ｍｇ and デュロキセチン塩酸塩.
A note says ロキソニン and デュロキセチン.
"""

import collections
import re
from collections.abc import Iterable, Iterator

from chemextract.text.normalise import normalise

_KATAKANA = "ァ-ヺー"
_ASIDE = re.compile(
    r"「.*?」|〈.*?〉|〔.*?〕|\[.*?\]|′′.*?′′|''.*?''|\((?![^()]*\d[A-Z][a-z]?\)).*?\)"
)
_LEADING = re.compile(
    r"\A(?:[\d.]+(?:[Ww]/[Vv])?(?:%|mg)|(?:注射|点滴静注|静注|筋注|小児|動注|点滴)用)"
)
_KATAKANA_FORM = (
    r"カプセル|ドライシロップ|シロップ|テープ|パップ|パッチ|クリーム|ローション|ゲル|ゼリー|スプレー"
    r"|エアゾール|エアロゾル|エアー|ディスカス|インヘラー|タービュヘイラー|エリプタ|レスピマット"
    r"|スイングヘラー|ツイストヘラー|チュアブル|トローチ|サポ|フォーム|シャンプー|エリキシル|キット"
    r"|シリンジ|バッグ|ガーグル|レディタブ|ザイディス|ミニ"
)
_FORM = re.compile(
    r"配合|錠|顆粒|細粒|粒状|原末|糖衣|腸溶|徐放|口腔|舌下|小児用|内服|内用|経口|経腸|懸濁|水性|水懸|油性"
    r"|注(?!射用水)|静注|筋注|皮下|点滴|動注|髄注|持続|硝子体|関節|膀注|膀胱|輸液|点眼|眼軟膏"
    r"|点鼻|点耳|耳科|眼科|吸入|噴霧|軟膏|外用|坐|腟|膣|浣腸|消毒|含嗽|うがい|貼付|歯科|腹膜"
    r"|(?<![一-龥])(?:散|液|末|丸)|(?<=[塩物酸素])(?:散|液|末)"
    rf"|(?<!リン)(?<!アル)(?:{_KATAKANA_FORM})(?![{_KATAKANA}])"
    rf"|(?:ドライシロップ|カプセル|テープ|パップ|ゼリー)|(?<![A-Za-z\d])\d"
    r"|\d[\d.]*(?:[mμ]?[gL]|%|万?単位)"
)
# ロキソニンS, ワンアルファ錠 and メトリジンD: letters after a brand name a variant of the product.
_VARIANT = re.compile(rf"(?<=[{_KATAKANA}]{{3}})(?:[ -]*[A-Z][A-Za-z\d -]*|コーワ)\Z")
_ACID = (
    r"(?:メチル硫|塩|硫|硝|リン|酢|クエン|マレイン|フマル|酒石|コハク|メシル|ベシル|トシル|メタンスルホン"
    r"|臭化水素|シュウ|リンゴ|安息香|乳|グルコン|パモ|プロピオン|吉草|酪|フランカルボン|ラクトビオン)酸"
)
_SALT = re.compile(
    rf"(?<=[{_KATAKANA}A-Z]{{3}}) ?(?:{_ACID}(?:塩|エステル)?|臭化物|塩化物"
    r"|ナトリウム|カリウム|カルシウム|Na|K|Ca"
    r"|マグネシウム|[一二三四五六]?水和物|(?:エタノール|プロピレングリコール)付加物?)+\Z"
    rf"|(?<=[{_KATAKANA}]{{4}}酸)[二三]?(?:ナトリウム|Na)(?:水和物)?\Z"
    r"|水和物\Z|(?<=[湯散丸飲料])エキス\Z"
)
_SALT_FIRST = re.compile(rf"\A{_ACID}(?=[{_KATAKANA}]{{4}})")
_ELEMENTS = re.compile(
    r"(?:ナトリ|カリ|カルシ|マグネシ|アルミニ|アンモニ|バリ|リチ|ガリ|タリ|インジ|ラジ)ウム"
)
_SHORTEST = 3


def short_forms(name: str) -> list[str]:
    """A name without its maker, then its form and strength, its variant letters and its salt."""
    full = _ASIDE.sub("", normalise(name)).strip()
    brand = _LEADING.sub("", full)
    if form := _FORM.search(brand, 2):
        brand = brand[: form.start()].rstrip(" -・")
    family = _VARIANT.sub("", brand)
    forms = dict.fromkeys([full, brand, family, _without_salt(brand), _without_salt(family)])
    return [form for form in forms if len(form) >= _SHORTEST]


def _without_salt(name: str) -> str:
    base = _SALT_FIRST.sub("", _SALT.sub("", name))
    # 硫酸マグネシウム is not just magnesium.
    return name if _ELEMENTS.fullmatch(base) else base


def written_names(products: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Names, each with its ingredient. One that unrelated ingredients share is left out."""
    listed: dict[str, str] = {}
    shortened: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for product, ingredient in products:
        ingredient = normalise(ingredient).strip()
        product = normalise(product).strip()
        listed[ingredient] = ingredient
        listed.setdefault(product, ingredient)
        for name in dict.fromkeys([*brand_names(product), *_bases(ingredient)]):
            shortened[name][ingredient] += 1
    yield from listed.items()
    for name, ingredients in shortened.items():
        if name not in listed and (shared := _shared(ingredients)):
            yield name, shared


def _bases(ingredient: str) -> list[str]:
    """An ingredient's name holds no form, and a mixture is not any one of its parts."""
    full = _ASIDE.sub("", ingredient).strip()
    return [name for name in (full, _without_salt(full)) if len(name) >= _SHORTEST]


def brand_names(product: str) -> list[str]:
    """The shorter names of a product whose name has a form, a strength or a salt."""
    product = normalise(product)
    if not re.search(f"[{_KATAKANA}一-龥]", product):
        return []
    if not _FORM.search(product, 2):
        return _bases(product)
    # ロキソニンテープ is one run of katakana, in which the brand alone would not be found.
    run = re.match(rf"[{_KATAKANA}]{{2,}}(?:{_KATAKANA_FORM})(?![{_KATAKANA}])", product)
    return short_forms(product) + ([run[0]] if run else [])


def _shared(ingredients: collections.Counter[str]) -> str | None:
    """The commonest single ingredient, if the others are its salts or mixtures that hold it."""
    ranked = sorted(ingredients, key=lambda name: ("・" in name, -ingredients[name], name))
    base = _without_salt(_ASIDE.sub("", ranked[0]))
    return ranked[0] if all(base in name for name in ranked) else None
