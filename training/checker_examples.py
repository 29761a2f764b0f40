"""The checker's examples: labelled drafts, written reasons with their false twins, and names."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from random import Random

from training.checker_training import Example
from training.sources import captioned_row
from training.written import Written, read_written, shared_records
from wiki_assist.captions.checks.meaning import SAYS_WHY, reason_source, shown_source
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.text.words import stems_of

HELD_OUT_ONE_IN = 12
"""One source row in this many is kept out of training, and sets the thresholds."""
MAX_EVIDENCE_WORDS = 60
WRITTEN_SHARES = {"shown": 0.3, "reason": 0.12, "sentence": 0.17, "claim": 0.05}
LABELLED_SHARES = {("shown", "sound"): 0.43, ("reason", "sound"): 0.75}
"""The kinds that abound are thinned, so that a pass takes under two hours on one core."""
_WRONG_JOINTS = {
    "who": ("whose", "whom", "where"),
    "which": ("where", "whose", "in which"),
    "where": ("which", "whose"),
    "whose": ("who", "which"),
}
_ENDINGS = ("", "", "", " in 2011", ", 1962", " in May 2008", ", seen from the south")
"""What a file page adds to a name, and a reason leaves out."""


def checker_examples(data: Path) -> list[Example]:
    """List the examples. Those of one source row are held out together."""
    random = Random(0)
    labelled = list(read_written("checks", data))
    for row in read_written("drafts", data):
        labelled += [replace(row, line=row.line | draft) for draft in row.line["drafts"]]
    found = [(written, _check_example(written)) for written in labelled]
    found += [(w, _name_example(w, random)) for w in read_written("names", data)]
    for name in ("reasons", "more-reasons"):
        found += [(w, own) for w in read_written(name, data) for own in _reason_examples(w, random)]
    found += [(w, own) for w in read_written("twins", data) for own in _twin_examples(w, random)]
    own = [replace(example, is_held_out=is_held_out(written)) for written, example in found]
    return [e for e in (*own, *_public_examples(data)) if random.random() < _share(e)]


def _share(example: Example) -> float:
    if not example.is_labelled:
        return WRITTEN_SHARES[example.task]
    return 1 if example.is_held_out else LABELLED_SHARES.get((example.task, example.verdict), 1)


def is_held_out(written: Written) -> bool:
    return zlib.crc32(written.line["row"].encode()) % HELD_OUT_ONE_IN == 0


def _check_example(written: Written) -> Example:
    line, context, text = written.line, written.row.context, written.text("caption")
    if shown := written.text("shown"):
        task, source = "reason", reason_source(shown, context.page_title, written.text("sentence"))
    else:
        task, source = "shown", shown_source(gather_evidence(context), text)
    spans = [line.get("span", (0, len(text)))] if line["verdict"] in ("false", "garbled") else []
    verdict = "sound" if line["verdict"] == "weak" else line["verdict"]
    return Example(task, source, text, verdict, spans, is_labelled=True)


def _name_example(written: Written, random: Random) -> Example:
    title = written.row.context.page_title if random.random() < 0.8 else ""  # not always known
    text, names = written.text("text"), written.line["names"]
    return Example("names", title, text, spans=names, is_labelled=True)


def _reason_examples(written: Written, random: Random) -> Iterator[Example]:
    """Yield whether each sentence gives a reason, and the reason that was written."""
    title, shown = written.row.context.page_title, written.text("shown")
    for number, sentence in enumerate(written.line["sentences"]):
        source = reason_source(shown, title, written.resolve(sentence))
        verdict = "sound" if number in written.line["cited"] else "idle"
        yield Example("sentence", source, SAYS_WHY, verdict)
        if written.line["cited"][:1] == [number]:
            yield from _with_wrong_joint(source, written.text("caption"), random)


def _with_wrong_joint(source: str, caption: str, random: Random) -> Iterator[Example]:
    yield Example("reason", source, caption, "sound")
    thing, _, clause = caption.partition(", ")
    joint, _, rest = clause.partition(" ")
    if joint in _WRONG_JOINTS and random.random() < 0.35:
        opening = f"{thing}, {random.choice(_WRONG_JOINTS[joint])}"
        spans = [(len(thing) + 2, len(opening))]
        yield Example("reason", source, f"{opening} {rest}", "unsound", spans)


def _twin_examples(written: Written, random: Random) -> Iterator[Example]:
    """Yield what a sentence says of each of its things, and the same said of the others."""
    title, sentence = written.row.context.page_title, written.text("sentence")
    pairs = [list(map(written.resolve, pair)) for pair in written.line["reasons"]]
    sources = {t: reason_source(t + random.choice(_ENDINGS), title, sentence) for t, _ in pairs}
    for thing, clause in pairs:
        yield from _with_wrong_joint(sources[thing], f"{thing}, {clause}", random)
    for (thing, _), (other, clause) in permutations(pairs, 2):
        names = set(stems_of(thing))
        if names.isdisjoint(stems_of(clause)):
            text = f"{thing}, {clause}"
            yield Example("reason", sources[thing], text, "false", [(len(thing) + 2, len(text))])
        if names.isdisjoint(stems_of(other)) and random.random() < 0.2:
            text = f"{other}, {clause}"
            yield Example("reason", sources[thing], text, "false", [(0, len(other))])


def _public_examples(data: Path) -> Iterator[Example]:
    path, records = shared_records(data, "written-checks")
    for record in records:
        row = captioned_row(record, path)
        source = shown_source(gather_evidence(row.context), row.caption)
        yield Example("shown", source, row.caption, "sound" if record["sound"] else "unsound")
    for claim in shared_records(data, "claims")[1]:
        if len(claim["evidence"].split()) < MAX_EVIDENCE_WORDS:
            verdict = "sound" if claim["supported"] else "false"
            yield Example("claim", claim["evidence"], claim["claim"], verdict)
