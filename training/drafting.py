"""Runs a captioner over captioned rows, for evaluation and for fitting its ranker."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from training.sources import CaptionedRow
from wiki_assist.captions.candidates.candidate import Draft
from wiki_assist.captions.caption import Caption
from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.vision.decode import decode_image, read_image_bytes
from wiki_assist.vision.embedder import Embedder

ROWS_AT_ONCE = 64


def request_for(row: CaptionedRow, embedder: Embedder | None = None) -> CaptionRequest:
    """WIT's own rows name their image by URL, and go without pixels here."""
    if not row.image or "://" in row.image:
        return CaptionRequest(row.context)
    data = read_image_bytes(Path(row.image))
    if embedder:
        return CaptionRequest(row.context, embedding=embedder.embed_bytes(data))
    return CaptionRequest(row.context, decode_image(data))


def request_chunks(
    rows: Sequence[CaptionedRow], embedder: Embedder | None = None
) -> Iterator[list[CaptionRequest]]:
    with tqdm(total=len(rows), desc="captioning", unit=" rows") as progress:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            chunk = [request_for(row, embedder) for row in rows[start : start + ROWS_AT_ONCE]]
            yield chunk
            progress.update(len(chunk))


def drafts_of(captioner: Captioner, rows: Sequence[CaptionedRow]) -> list[list[Draft]]:
    chunks = request_chunks(rows, captioner.embedder)
    return [drafts for chunk in chunks for drafts in captioner.draft(chunk)]


def captions_of(captioner: Captioner, rows: Sequence[CaptionedRow]) -> list[list[Caption]]:
    chunks = request_chunks(rows, captioner.embedder)
    return [captions for chunk in chunks for captions in captioner.caption(chunk)]


def likeliest_drafts(captioner: Captioner, rows: Sequence[CaptionedRow]) -> list[str]:
    """As the papers decode: no ranker, and no repair."""
    return [drafts[0].text if drafts else "" for drafts in drafts_of(captioner, rows)]
