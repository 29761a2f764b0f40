"""Figures as a Markdown table."""

from collections.abc import Mapping


def markdown_table(rows: Mapping[str, Mapping[str, object]]) -> str:
    """A line for each name, and a column for each key that any line has."""
    columns = list(dict.fromkeys(key for figures in rows.values() for key in figures))
    lines = [["", *columns], ["---", *["---:"] * len(columns)]]
    for name, figures in rows.items():
        values = (figures.get(key, "") for key in columns)
        lines.append([name, *(f"{v:.1f}" if isinstance(v, float) else str(v) for v in values)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
