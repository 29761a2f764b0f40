"""An article's links to other articles, and linking a caption's names the same way."""

import re
from collections.abc import Iterable
from functools import lru_cache

from wiki_assist.text.words import words_of
from wiki_assist.wikitext.escaping import literal
from wiki_assist.wikitext.page import Page, Section


@lru_cache(maxsize=8)
def link_targets(page: Page) -> dict[str, str]:
    """The page that each linked name leads to. A name linked to two pages is left out."""
    targets: dict[str, set[str]] = {}
    for node in page.markup.walk():
        parts = [page.markup.bare(part) for part in node.parts()] if node.kind == "link" else []
        if 0 < len(parts) <= 2 and ":" not in parts[0] and page.dialect.title(parts[0]):
            target = " ".join(parts[0].replace("_", " ").split())
            target = target[0].upper() + target[1:] if page.dialect.capital_first else target
            for name in {parts[-1].strip("'"), target}:
                targets.setdefault(name, set()).add(target)
    return {name: found.pop() for name, found in targets.items() if len(found) == 1}


def names_to_link(page: Page, title: str) -> dict[str, str]:
    """Give those of the `link_targets` whose names would mean the same in a caption."""
    subject, found = set(words_of(title)), {}
    for name, target in link_targets(page).items():
        words, unqualified = words_of(name), re.split(r", | \(|#", target)[0]
        # Tell "Thebes" for "Thebes, Egypt", or a surname, from "Coptic" for "Coptic language".
        stands_alone = len(words) > 1 or words == words_of(unqualified)[-1:]
        # In "Ada Lovelace", "Ada" is she, though the article links it to the language.
        if stands_alone and not subject.issuperset(words):
            found[name] = target
    return found


def linked_titles(page: Page, section: Section) -> list[str]:
    """The articles that the section's own text links, in its order."""
    inside = (n for n in page.markup.nodes if section.body_start <= n.start < section.end)
    titles = (page.dialect.title(t) for t in map(page.markup.target, inside) if ":" not in t)
    return list(dict.fromkeys(filter(None, titles)))


def titles_to_link(page: Page, section: Section, typed: str) -> list[str]:
    """List the page's links that have a word beginning as `typed` does, the section's first."""
    titles = dict.fromkeys([*linked_titles(page, section), *link_targets(page).values()])
    found = [title for title in titles if f" {typed.casefold()}" in f" {title.casefold()}"]
    return sorted(found, key=lambda title: not title.casefold().startswith(typed.casefold()))


def linked(text: str, names: Iterable[tuple[int, int]], targets: dict[str, str]) -> str:
    """`text` as wikitext, with each of the spans `names` linked once, if it has a target."""
    pieces, position, used = [], 0, set()
    for start, end in names:
        name = text[start:end]
        if (target := targets.get(name)) and target not in used:
            used.add(target)
            link = f"[[{name}]]" if target == name else f"[[{target}|{literal(name)}]]"
            pieces += [literal(text[position:start]), link]
            position = end
    return "".join([*pieces, literal(text[position:])])
