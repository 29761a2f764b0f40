"""Runs a captioner over captioned rows, for evaluation and for fitting its ranker."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from training.sources import CaptionedRow
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.vision.decode import decode_image, read_image_bytes

ROWS_AT_ONCE = 64


def request_for(row: CaptionedRow) -> CaptionRequest:
    """WIT's own rows name their image by URL, and go without pixels here."""
    if not row.image or "://" in row.image:
        return CaptionRequest(row.context)
    return CaptionRequest(row.context, decode_image(read_image_bytes(Path(row.image))))


def request_chunks(rows: Sequence[CaptionedRow]) -> Iterator[list[CaptionRequest]]:
    with tqdm(total=len(rows), desc="captioning", unit=" rows") as progress:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            chunk = [request_for(row) for row in rows[start : start + ROWS_AT_ONCE]]
            yield chunk
            progress.update(len(chunk))
