"""A template call's parameters, with their places, and where a new one would go."""

import re
from dataclasses import dataclass

from wiki_assist.wikitext.markup import Markup, Node, Span
from wiki_assist.wikitext.slots import Field, Syntax

_MAX_INDENT = 100


@dataclass(frozen=True)
class Parameter:
    name: str
    """As written; for a positional parameter, its number."""
    positional: bool
    whole: Span
    value: Span
    text: str
    """The value without comments."""

    def field(self, shared: bool = False) -> Field:
        syntax: Syntax = "positional" if self.positional else "named"
        return Field(self.value.start, self.value.end, syntax, shared=shared)


class TemplateCall:
    def __init__(self, markup: Markup, node: Node) -> None:
        self._markup = markup
        self.node = node
        name, *parts = node.parts()
        spaced = " ".join(markup.bare(name).replace("_", " ").split())
        self.title = re.sub(r"(?i)^template:", "", spaced)
        self.name = self.title.lower()
        self.all: list[Parameter] = []
        number = 0
        for part in parts:
            equals = markup.own_text(part, node.children_in(part)).find("=")
            number += equals < 0
            key = str(number) if equals < 0 else markup.bare(Span(part.start, part.start + equals))
            value = markup.trimmed(Span(part.start + equals + 1, part.end))
            self.all.append(Parameter(key, equals < 0, part, value, markup.bare(value)))
        # Of two parameters with one name, the wiki uses the last.
        self.parameters = {parameter.name: parameter for parameter in self.all}

    def first_of(self, *names: str) -> Parameter | None:
        """Find the first of these that has a value, else the first that is there."""
        present = [self.parameters[name] for name in names if name in self.parameters]
        return next((p for p in present if p.text), present[0] if present else None)

    def new_field(self, name: str, after: Parameter, note: str = "") -> Field:
        """Make the field for a new named parameter, laid out like the one that it follows."""
        written = self._markup.text[after.whole.start : after.whole.end]
        end = after.whole.start + len(written.rstrip())
        gap = written[len(written.rstrip()) :]
        if gap.count("\n") > 1:
            gap = "\n" + gap.rpartition("\n")[2]
        before = self._markup.text[max(0, after.whole.start - _MAX_INDENT) : after.whole.start - 1]
        indent = before.rpartition("\n")[2]
        if "\n" in gap and not indent.strip():
            gap = gap[: gap.index("\n") + 1] + indent
        if after.positional:
            # White space counts in a positional value, so none is moved.
            return Field(after.whole.end, after.whole.end, "named", f"|{name}=", note=note)
        key, _, value = written.partition("=")
        opening = key.removesuffix(key.lstrip())
        spaces = len(key) - len(key.rstrip(" "))
        label = name.ljust(len(after.name) + spaces if spaces > 1 else 0)
        if spaces and not label.endswith(" "):
            label += " "
        space = " " if value.startswith(" ") else ""
        return Field(end, end, "named", f"{gap}|{opening}{label}={space}", note=note)
