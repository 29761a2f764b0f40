"""Row files: one image in one section to a row."""

from wiki_assist.rows.reading import Row, caption_of, read_records, read_rows, to_row

__all__ = ["Row", "caption_of", "read_records", "read_rows", "to_row"]
