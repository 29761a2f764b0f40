"""An article's review as a list to paste on a review page."""

from wiki_assist.reports.records import Record
from wiki_assist.review.findings import NO_ALT
from wiki_assist.wikitext.escaping import literal


def review_wikitext(record: Record) -> str:
    """Write one bullet for each file. Nothing that the article or a file page says is markup."""
    title = literal(record["title"])
    if "error" in record:
        return f"; Image review of {title}\n* Not reviewed: {literal(record['error'])}\n"
    revision = record["revision"]
    permalink = f" ([[Special:PermanentLink/{revision}|revision {revision}]])" if revision else ""
    remarks: dict[str, list[str]] = {}
    for image in record["images"]:
        own = remarks.setdefault(image["file"], [_licence(image)] if image["licence"] else [])
        own += [
            "No alt text." if finding["code"] == NO_ALT else literal(finding["message"])
            for finding in image["findings"]
        ]
    lines = [f"; Image review of {title}{permalink}"]
    for file, own in remarks.items():
        lines.append(f"* [[:File:{file}]]: {' '.join(dict.fromkeys(own)) or 'No findings.'}")
    if not remarks:
        lines.append("* The article has no image.")
    elif all(image["licence"] is None for image in record["images"]):
        lines.append("* Licences were not checked.")
    return "\n".join(lines) + "\n"


def _licence(image: Record) -> str:
    return f"Licence: {literal(image['licence'])}."
