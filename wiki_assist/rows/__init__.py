"""Row files: one image in one section to a row."""

from wiki_assist.rows.reading import Row, read_records, read_rows, to_row

__all__ = ["Row", "read_records", "read_rows", "to_row"]
