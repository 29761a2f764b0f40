"""The words of the common templates that stand inside a sentence. Any other template gives none."""

import calendar
from collections.abc import Callable

Arguments = dict[str, str]

_SYMBOLS = {
    **{"!": "|", "=": "=", "'": "'", "'s": "'s", "' \"": "'\"", '-"': '"', "`": "'", "·": " · "},
    **dict.fromkeys(["nbsp", "spaces", "space", "thinsp", "break", "br", "-", "clear"], " "),
    **dict.fromkeys(["snd", "spnd", "spaced ndash", "spaced en dash", "dash"], " – "),
    **dict.fromkeys(["ndash", "en dash", "--"], "–"),
    **dict.fromkeys(["mdash", "em dash"], "—"),
}
_FIRST_ARGUMENT = frozenset(
    "nowrap|nobr|small|smaller|big|larger|center|centre|em|strong|var|mvar|math|abbr|tooltip|sic|"
    "nobold|noitalic|smallcaps|sc|vanchor|ill|interlanguage link|ill2|nihongo|quote|blockquote|"
    "quotation|cquote|flag|flagu|flagcountry|nts|nowraplinks|not a typo|proper name|ipa|sup|sub|"
    "code|longitem|cn span|citation needed span|tlit|linktext|keypress|pi".split("|")
)
_LAST_ARGUMENT = frozenset(
    "lang|langx|transl|transliteration|color|colour|font color|fontcolor|resize|sort|script|"
    "legend|legend2|legend-line|legend inline|align".split("|")
)
_LISTS = frozenset(["hlist", "ubl", "ublist", "unbulleted list", "plainlist", "flatlist"])
_SHIPS = frozenset(["uss", "hms", "hmas", "hmcs", "sms", "ss", "rms", "mv", "usns"])
_DATES = frozenset(
    "birth date|birth date and age|death date|death date and age|start date|start date and age|"
    "end date|dts|date".split("|")
)
_RANGE_WORDS = {"to": " to ", "and": " and ", "or": " or ", "by": " by ", "x": " × ", "-": "–"}
_RANGE_WORDS |= {"–": "–", "×": " × ", "to(-)": " to ", "and(-)": " and ", "+/-": " ± "}


def is_known(name: str) -> bool:
    return name in _SYMBOLS or name.startswith("formatnum:") or bool(_renderer(name))


def template_words(name: str, read_arguments: Callable[[], Arguments]) -> str:
    """`name` is in lower case. The arguments are read only for a template that is known."""
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    if name.startswith("formatnum:"):
        return name.partition(":")[2]
    if not (render := _renderer(name)):
        return ""
    arguments = read_arguments()
    numbers = sorted(int(key) for key in arguments if key.isdecimal() and len(key) < 4)
    values = [arguments.get(str(number), "") for number in numbers]
    return render(values or [arguments.get("text", arguments.get("quote", ""))])


def _renderer(name: str) -> Callable[[list[str]], str] | None:
    if name in _FIRST_ARGUMENT or name.startswith("lang-"):
        return lambda values: values[0]
    if name in _LAST_ARGUMENT:
        return lambda values: f" {values[-1]} " if name.startswith("legend") else values[-1]
    if name in _LISTS:
        return ", ".join
    if name in _SHIPS:
        return lambda values: f"{name.upper()} {values[0]}"
    return _date if name in _DATES else _OTHERS.get(name)


def _measure(values: list[str]) -> str:
    text, rest = values[0], values[1:]
    while len(rest) > 1 and rest[0] in _RANGE_WORDS:
        text, rest = text + _RANGE_WORDS[rest[0]] + rest[1], rest[2:]
    units = 3 if len(rest) > 2 and rest[1][:1].isdigit() and rest[2].isalpha() else 1  # 6 ft 2 in
    return " ".join([text, *rest[:units]])


def _date(values: list[str]) -> str:
    year, month, day = [*values, "", ""][:3]
    if not (month.isdecimal() and len(month) < 3 and 1 <= int(month) <= 12):
        return year
    return f"{day.lstrip('0')} {calendar.month_name[int(month)]} {year}".strip()


_OTHERS: dict[str, Callable[[list[str]], str]] = {
    **dict.fromkeys(["convert", "cvt"], _measure),
    **dict.fromkeys(["circa", "c."], lambda values: f"c. {'–'.join(values)}".strip()),
    **dict.fromkeys(["frac", "sfrac"], lambda v: " ".join([*v[:-2], "/".join(["1", *v][-2:])])),
    **dict.fromkeys(["chem", "chem2"], "".join),
    "as of": lambda values: f"As of {_date(values)}",
    "ship": lambda values: " ".join(values[:2]).strip(),
    "sortname": lambda values: " ".join(values[:2]),
    "val": lambda values: values[0],
    "us$": lambda values: f"US${values[0]}",
    "reign": lambda values: f"r. {'–'.join(values)}",
}
