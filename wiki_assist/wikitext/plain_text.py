"""The words that a reader sees, without references, tables, or any image and its caption."""

import calendar
import fnmatch
import html
import re
from collections.abc import Callable
from functools import lru_cache

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from wiki_assist.wikitext.dialect import ENGLISH, NAMES, WORDS, Dialect
from wiki_assist.wikitext.markup import Markup, replaced
from wiki_assist.wikitext.templates import TemplateCall

_HTML_TAGS = "|".join(sorted(WORDS["block_tags"] | WORDS["inline_tags"]))
_HTML_TAG = re.compile(rf"(?i)</?({_HTML_TAGS})(?:[\s/][^<>]*)?>")
_INTERLANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z-]+)?:|simple:")
_QUOTES = re.compile(r"'{2,}")
_SEPARATOR = "\x7f"  # keeps what stood on either side of a removed tag from joining into markup
_MAX_OPEN_MARKS = 30
_SYMBOLS: dict[str, str] = {n: text for text, names in NAMES["symbols"].items() for n in names}
_SHOWS = {name: kind for kind, names in NAMES["shows"].items() for name in names}
_WORDLESS = re.compile("|".join(map(fnmatch.translate, NAMES["wordless"]["templates"])))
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
    unknown = (call for call in calls if not (_renderer(call.name) or _WORDLESS.match(call.name)))
    return [markup.source(call.node) for call in unknown]


def _visible_markup(wikitext: str, dialect: Dialect) -> str:
    """Cut out by offset, so that no mistake of the parser can let a caption through."""
    markup = Markup(wikitext)
    cuts = []
    for tag in markup.tags:
        body = wikitext[tag.body.start : tag.body.end]
        if tag.name in WORDS["literal_tags"]:
            text = _as_entities(html.unescape(body))
        else:
            text = _visible_markup(body, dialect) if tag.name == "poem" else ""
        cuts.append((tag.start, tag.end, "" if tag.name == "!--" else _SEPARATOR + text))
    for node in markup.walk():
        target = markup.target(node)
        language_link = not node.pipes and _INTERLANGUAGE.match(target)
        if dialect.is_file_link(target) or dialect.is_category_link(target) or language_link:
            cuts.append((node.start, node.end, ""))
        elif dialect.expansions and (words := dialect.expansions.get(markup.source(node))):
            cuts.append((node.start, node.end, _as_entities(words)))
    visible = replaced(wikitext, sorted(cuts))
    # A file link that was never closed still holds a caption.
    namespaces = "|".join(map(re.escape, dialect.file_namespaces))
    visible = re.sub(rf"(?i)\[\[ *(?:{namespaces}) *:.*", "", visible)
    blocks = WORDS["block_tags"]
    return _HTML_TAG.sub(lambda tag: " " if tag[1].lower() in blocks else _SEPARATOR, visible)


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
        return _template_words(node, guess)
    if isinstance(node, nodes.Heading):
        return _words(node.title, guess)
    if isinstance(node, nodes.Tag):  # only list marks and tables are left
        return f" {_words(node.contents, guess)} "
    return ""


def _template_words(call: nodes.Template, guess: bool) -> str:
    """An unknown template gives no words or, with `guess`, those of its unnamed arguments."""
    name = " ".join(str(call.name).replace("_", " ").lower().split())
    render = _renderer(name)
    if not render and (not guess or _WORDLESS.match(name) or name.startswith("#")):
        return ""
    arguments = {str(p.name).strip(): _words(p.value, guess).strip() for p in call.params}
    numbers = sorted(int(key) for key in arguments if key.isdecimal() and len(key) < 4)
    values = [arguments.get(str(number), "") for number in numbers]
    return (render or _own_words)(values or [arguments.get("text", arguments.get("quote", ""))])


def _renderer(name: str) -> Callable[[list[str]], str] | None:
    """Find what makes a template's words of its unnamed arguments, if that is built in."""
    if name in _SYMBOLS or name.startswith("formatnum:"):
        return lambda _: _SYMBOLS.get(name, name.partition(":")[2])
    if (shows := "first_argument" if name.startswith("lang-") else _SHOWS.get(name)) == "ship":
        return lambda values: f"{name.upper()} {values[0]}"
    return _RENDERERS.get(shows or "")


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


_RENDERERS: dict[str, Callable[[list[str]], str]] = {
    "first_argument": lambda values: values[0],
    "last_argument": lambda values: values[-1],
    "legend": lambda values: f" {values[-1]} ",
    "first_two": lambda values: " ".join(values[:2]).strip(),
    "list": ", ".join,
    "formula": "".join,
    "date": _date,
    "measure": _measure,
    "circa": lambda values: f"c. {'–'.join(values)}".strip(),
    "fraction": lambda values: " ".join([*values[:-2], "/".join(["1", *values][-2:])]),
    "as_of": lambda values: f"As of {_date(values)}",
    "ship_class": lambda values: " ".join([f"{values[0]}-class", *values[1:2]]),
    "dollars": lambda values: f"US${values[0]}",
    "reign": lambda values: f"r. {'–'.join(values)}",
}
