"""The words that a reader sees, without references, tables, or any image and its caption."""

import calendar
import html
import re
from collections.abc import Callable
from functools import lru_cache

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from wiki_assist.wikitext.dialect import ENGLISH, NAMES, Dialect
from wiki_assist.wikitext.markup import Markup
from wiki_assist.wikitext.template_parameters import TemplateCall

_LITERAL_TAGS = frozenset(["nowiki", "pre", "math", "chem", "ce", "source", "syntaxhighlight"])
_BLOCK_TAGS = frozenset(["br", "p", "div", "li", "dd", "dt", "hr", "center", "blockquote"])
_HTML_TAG = re.compile(
    r"</?(abbr|b|big|blockquote|br|center|cite|code|d[dlt]|del|div|em|font|hr|i|ins|kbd|li|ol|p|q|s|"
    r"small|span|strike|strong|sub|sup|tt|u|ul|var|wbr|bdi|noinclude|onlyinclude|section)"
    r"(?:[\s/][^<>]*)?>",
    re.IGNORECASE,
)
_INTERLANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z-]+)?:|simple:")
_QUOTES = re.compile(r"'{2,}")
_SEPARATOR = "\x7f"  # keeps what stood on either side of a removed tag from joining into markup
_MAX_OPEN_MARKS = 30
Arguments = dict[str, str]

_SYMBOLS: dict[str, str] = {n: text for text, names in NAMES["symbols"].items() for n in names}
_SHOWS = {name: kind for kind, names in NAMES["shows"].items() for name in names}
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
_RANGE_WORDS: dict[str, str] = NAMES["ranges"]


@lru_cache(maxsize=8192)  # an edited page has the same captions, but for a few
def plain_text(wikitext: str, dialect: Dialect = ENGLISH, guess: bool = True) -> str:
    """Give a caption's words as one line. With `guess`, an unknown template keeps its words."""
    return " ".join(_render(_visible_markup(wikitext, dialect), guess).split())


def prose(wikitext: str, dialect: Dialect = ENGLISH) -> str:
    """Give a section's words, with a line for each paragraph or list item."""
    visible = _without_tables(_visible_markup(wikitext, dialect))
    visible = re.sub(r"(?m)^(?:=.*=[ \t]*$|[*#:;]+|-{4,})", "\n", visible)
    lines = []
    for paragraph in re.split(r"\n\s*\n", _render(visible)):
        line = re.sub(r"\(\s*(?:[;,]\s*)+", "(", " ".join(paragraph.split()))
        lines.append(re.sub(r" ?\(\s*\)", "", line))  # what a pronunciation template leaves
    return "\n".join(line for line in lines if line)


def unknown_calls(wikitext: str) -> list[str]:
    """List the outermost template calls whose words are not built in."""
    markup = Markup(wikitext)
    calls = (TemplateCall(markup, node) for node in markup.nodes if node.kind == "template")
    return [wikitext[call.node.start : call.node.end] for call in calls if not is_known(call.name)]


def _visible_markup(wikitext: str, dialect: Dialect) -> str:
    """Cut out by offset, so that no mistake of the parser can let a caption through."""
    markup = Markup(wikitext)
    cuts = []
    for tag in markup.tags:
        body = wikitext[tag.body.start : tag.body.end]
        if tag.name in _LITERAL_TAGS:
            text = _as_entities(html.unescape(body))
        else:
            text = _visible_markup(body, dialect) if tag.name == "poem" else ""
        cuts.append((tag.start, tag.end, "" if tag.name == "!--" else _SEPARATOR + text))
    for node in markup.walk():
        target = markup.bare(node.parts()[0]) if node.kind == "link" else ""
        language_link = not node.pipes and _INTERLANGUAGE.match(target)
        if dialect.is_file_link(target) or dialect.is_category_link(target) or language_link:
            cuts.append((node.start, node.end, ""))
        elif node.kind == "template" and dialect.expansions:
            words = dialect.expansions.get(wikitext[node.start : node.end])
            if words is not None:
                cuts.append((node.start, node.end, _as_entities(words)))
    pieces, position = [], 0
    for start, end, text in sorted(cuts):
        if start >= position:
            pieces += [wikitext[position:start], text]
            position = end
    visible = "".join([*pieces, wikitext[position:]])
    # A file link that was never closed still holds a caption.
    namespaces = "|".join(map(re.escape, dialect.file_namespaces))
    visible = re.sub(rf"(?i)\[\[ *(?:{namespaces}) *:.*", "", visible)
    return _HTML_TAG.sub(lambda tag: " " if tag[1].lower() in _BLOCK_TAGS else _SEPARATOR, visible)


def _as_entities(text: str) -> str:
    return re.sub(r"[^\w ]", lambda mark: f"&#{ord(mark[0])};", text)


def _with_apostrophes(line: str) -> str:
    """Keep the apostrophe of `''Heron'''s`, which the wiki tells from bold by counting."""
    runs = list(_QUOTES.finditer(line))
    bold = [run for run in runs if len(run[0]) > 2]
    italics = sum(len(run[0]) not in (3, 4) for run in runs)
    triples = [run.start() for run in bold if len(run[0]) == 3]
    if not (triples and len(bold) % 2 and italics % 2):
        return line

    def preference(start: int) -> int:
        """After a one-letter word comes first, then after a longer one, then after a space."""
        before = line[max(0, start - 2) : start].rjust(2, "x")
        return 2 if before[1] == " " else int(before[0] != " ")

    at = min(triples, key=preference)
    return f"{line[:at]}&#39;{line[at + 1 :]}"


def _without_tables(text: str) -> str:
    """Tables go whole: a cell beside an image is often its caption."""
    kept, depth = [], 0
    for line in re.sub(r"(?is)<table\b.*?(?:</table>|\Z)", "", text).split("\n"):
        mark = line.lstrip(" \t:" + _SEPARATOR)
        depth += mark.startswith("{|")
        if not depth:
            kept.append(line)
        elif mark.startswith("|}") and not mark.startswith("|}}"):
            depth -= 1
    return "\n".join(kept)


def _render(visible: str, guess: bool = False) -> str:
    visible = "\n".join(map(_with_apostrophes, visible.split("\n")))
    # Unclosed marks make the parser retry at great cost, and every tag that matters is gone by now.
    visible = visible.replace("<", "&lt;")
    if abs(visible.count("{{") - visible.count("}}")) > _MAX_OPEN_MARKS:
        visible = visible.replace("{", "&#123;")
    if abs(visible.count("[") - visible.count("]")) > _MAX_OPEN_MARKS:
        visible = visible.replace("[", "&#91;")
    # The separator stops a caption that opens with "*" or "=" from being a list or a heading.
    opening = "\n" if visible.startswith("{|") else _SEPARATOR
    code = mwparserfromhell.parse(opening + visible, skip_style_tags=True)
    return re.sub("[\u200e\u200f\u202a-\u202e\u2066-\u2069\xad\x00\x7f]", "", _words(code, guess))


def _words(code: Wikicode | None, guess: bool) -> str:
    return "".join(_node_words(node, guess) for node in code.nodes) if code else ""


def _node_words(node: nodes.Node, guess: bool) -> str:
    if isinstance(node, nodes.Text):
        text = _QUOTES.sub(lambda quotes: "'" * (len(quotes[0]) == 4), node.value)
        return re.sub(r"__[A-Z]+__", "", text)
    if isinstance(node, nodes.HTMLEntity):
        return html.unescape(str(node))
    if isinstance(node, nodes.Wikilink):
        return _words(node.text, guess) or _words(node.title, guess).lstrip(":")
    if isinstance(node, nodes.ExternalLink):
        return _words(node.title if node.brackets else node.url, guess)
    if isinstance(node, nodes.Template):
        name = " ".join(str(node.name).replace("_", " ").lower().split())
        return template_words(
            name,
            lambda: {str(p.name).strip(): _words(p.value, guess).strip() for p in node.params},
            guess,
        )
    if isinstance(node, nodes.Heading):
        return _words(node.title, guess)
    if isinstance(node, nodes.Tag):  # only list marks and tables are left
        return f" {_words(node.contents, guess)} "
    return ""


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
    shows = _SHOWS.get(name)
    if shows == "first_argument" or name.startswith("lang-"):
        return lambda values: values[0]
    if shows == "last_argument":
        return lambda values: f" {values[-1]} " if name.startswith("legend") else values[-1]
    if shows == "list":
        return ", ".join
    if shows == "ship":
        return lambda values: f"{name.upper()} {values[0]}"
    return _date if shows == "date" else _OTHERS.get(name)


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
