"""Links from a report to the same article, section or image in the app."""

from urllib.parse import urlencode

from wiki_assist.reports.records import Record
from wiki_assist.settings import Settings

_EVERY_ADDRESS = ("0.0.0.0", "::")


def with_app_links(record: Record, settings: Settings) -> Record:
    """Give an article's record an `app_url`, and one for each image and bare section."""
    if not record.get("revision"):  # it failed, or is on no wiki
        return record

    def linked(item: Record) -> Record:
        place = {"section": item.get("anchor", item.get("section")), "image": item.get("file")}
        query = {"article": record["title"]} | {key: v for key, v in place.items() if v}
        return item | {"app_url": f"{_app_address(settings)}/?{urlencode(query)}"}

    lists = ("images", "sections_without_images")
    return linked(record) | {key: [linked(item) for item in record.get(key, [])] for key in lists}


def _app_address(settings: Settings) -> str:
    if "://" in settings.root_path:
        return settings.root_path.rstrip("/")
    host = "127.0.0.1" if settings.host in _EVERY_ADDRESS else settings.host
    return f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}"
