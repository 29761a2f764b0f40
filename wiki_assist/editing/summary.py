"""The edit summary: what was done, what a model drafted, and whose text was copied."""

from collections import Counter
from collections.abc import Mapping, Sequence

from wiki_assist.editing.attribution import Origin
from wiki_assist.editing.changes import Change, LayoutChange
from wiki_assist.editing.new_images import NewImage
from wiki_assist.text.summary_phrases import ENGLISH

MAX_SUMMARY_CHARACTERS = 500
_DEEDS = ("add", "replace", "remove", "move", "format")


def origins_of(changes: Sequence[Change], images: Sequence[NewImage]) -> list[Origin]:
    """List where each new caption and alt text came from."""
    texts = [(change.new, change.origin) for change in changes]
    for image in images:
        texts += [(image.caption, image.origin), (image.alt, image.alt_origin)]
    return [origin for text, origin in texts if text]


def edit_summary(
    changes: Sequence[Change],
    images: Sequence[NewImage] = (),
    layout: Sequence[LayoutChange] = (),
    phrases: Mapping[str, str] = ENGLISH,
) -> str:
    """Say what was done, disclose model drafts, and credit copied text, as the licence asks."""
    counts = Counter[str](change.name for change in changes)
    counts.update("replace" if image.replaces else "add" for image in images)
    counts.update(change.name for change in layout)
    formatted = (change for change in layout if change.name not in ("move", "remove"))
    counts["format"] = len({(change.file, change.occurrence) for change in formatted})

    deeds = [_filled(phrases[deed], counts[deed]) for deed in _DEEDS if counts[deed]]
    texts = [_filled(phrases[name], counts[name]) for name in ("caption", "alt") if counts[name]]
    if texts or not deeds:
        deeds.append(_filled(phrases["edit"], f" {phrases['and']} ".join(texts)).strip())
    done = _filled(phrases["tool"], ", ".join(deeds))

    origins = origins_of(changes, images)
    drafted = sum(origin.model for origin in origins)
    disclosure = f"; {_filled(phrases['drafted'], drafted)}" if drafted else ""
    # The wiki cuts a long summary at its end, where the disclosure is.
    done = done[: MAX_SUMMARY_CHARACTERS // 2]
    summary = done[0].upper() + done[1:] + disclosure
    return summary + _credits(origins, phrases, MAX_SUMMARY_CHARACTERS - len(summary))


def _credits(origins: Sequence[Origin], phrases: Mapping[str, str], room: int) -> str:
    """Link the pages that text was copied from, as many as there is room for."""
    titles = dict.fromkeys(origin.copied_from for origin in origins if origin.copied_from)
    links = [f"[[:{title}]]" for title in titles]
    credits = f"; {_filled(phrases['copied'], '…')}" if links else ""
    for count in range(1, len(links) + 1):
        listed = ", ".join(links[:count]) + (f" {phrases['others']}" if links[count:] else "")
        longer = f"; {_filled(phrases['copied'], listed)}"
        if len(longer) > room:
            break
        credits = longer
    return credits


def _filled(phrase: str, value: int | str) -> str:
    forms = phrase.split("|")
    return (forms[0] if value == 1 else forms[-1]).replace("{}", str(value))
