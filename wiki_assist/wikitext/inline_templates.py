"""The words of the templates that stand inside a sentence, where no wiki has rendered them."""

import calendar
import re
from collections.abc import Callable

Arguments = dict[str, str]

_SYMBOLS = {
    **{"!": "|", "=": "=", "'": "'", "'s": "'s", "' \"": "'\"", '-"': '"', "`": "'", "·": " · "},
    **dict.fromkeys(["nbsp", "spaces", "space", "thinsp", "break", "br", "-", "clear"], " "),
    **dict.fromkeys(["snd", "spnd", "spaced ndash", "spaced en dash", "dash"], " – "),
    **dict.fromkeys(["ndash", "endash", "en dash", "--"], "–"),
    **dict.fromkeys(["mdash", "emdash", "em dash"], "—"),
}
_FIRST_ARGUMENT = frozenset(
    "nowrap|nobr|small|smaller|big|larger|center|centre|em|strong|var|mvar|math|abbr|tooltip|sic|"
    "nobold|noitalic|smallcaps|sc|vanchor|ill|interlanguage link|ill2|nihongo|quote|blockquote|"
    "quotation|cquote|flag|flagu|flagcountry|nts|nowraplinks|not a typo|proper name|ipa|sup|sub|"
    "code|longitem|cn span|citation needed span|tlit|linktext|keypress|pi".split("|")
)
_LAST_ARGUMENT = frozenset(
    "lang|langx|transl|transliteration|color|colour|font color|fontcolor|resize|sort|script|"
    "legend|legend2|legend-line|legend inline|legend striped|align".split("|")
)
_LISTS = frozenset(["hlist", "ubl", "ublist", "unbulleted list", "plainlist", "flatlist"])
_SHIPS = frozenset(["uss", "hms", "hmas", "hmcs", "sms", "ss", "rms", "mv", "usns"])
_DATES = frozenset(
    "birth date|birth date and age|death date|death date and age|start date|start date and age|"
    "end date|dts|date".split("|")
)
# Notes, maintenance tags, icons, swatches and layout: they add no word to a caption.
_WORDLESS = re.compile(
    r"(?:sfn|snf|harv|efn|refn|ref |note |cite |cref|#tag:ref|colou?r ?(?:box|sample|swatch)|"
    r"flagicon|col(?:begin|end|umns|-)|div col|ref(?:begin|end)|citation|clarif|verif|failed |"
    r"better source|dead link|dubious|according to|original research|unreliable|update|"
    r"page needed|coord|anchor|audio|pronunciation|respell|ipac?-|inflation[-/]|zwsp|wbr|shy).*|"
    r".*(?: needed|[ -]inline|icon)|r|rp|ref|cn|fact|or|when|who|which|why|where|by whom|vague|0"
)
_SETTING = re.compile(
    r"(?i)#[\da-f]{3,8}|[\d.]+ ?(?:px|em|%)|left|right|center|yes|no|on|off|.*\.(?:svg|png|jpe?g)"
)
_RANGE_WORDS = {"to": " to ", "and": " and ", "or": " or ", "by": " by ", "x": " × ", "-": "–"}
_RANGE_WORDS |= {"–": "–", "×": " × ", "to(-)": " to ", "and(-)": " and ", "+/-": " ± "}


def is_known(name: str) -> bool:
    """Tell whether the words of a template, named in lower case, are built in."""
    fixed = name in _SYMBOLS or name.startswith("formatnum:")
    return fixed or bool(_renderer(name) or _WORDLESS.fullmatch(name))


def template_words(name: str, read_arguments: Callable[[], Arguments], guess: bool = False) -> str:
    """Give the words of a template, named in lower case.

    An unknown one gives none or, with `guess`, those of its unnamed arguments.
    """
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    if name.startswith("formatnum:"):
        return name.partition(":")[2]
    if not (render := _renderer(name)):
        if not guess or is_known(name) or name.startswith("#"):
            return ""
        render = _own_words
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


def _own_words(values: list[str]) -> str:
    return " ".join(value for value in values if not _SETTING.fullmatch(value))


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
    **dict.fromkeys(["sclass", "sclass2"], lambda v: " ".join([f"{v[0]}-class", *v[1:2]])),
    "sortname": lambda values: " ".join(values[:2]),
    "val": lambda values: values[0],
    "us$": lambda values: f"US${values[0]}",
    "reign": lambda values: f"r. {'–'.join(values)}",
}
