"""What a run over many articles found, in all."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wiki_assist.reports.records import Record
from wiki_assist.review.findings import NO_ALT


@dataclass
class Totals:
    articles: int = 0
    failed: int = 0
    clean: int = 0
    """Articles that have images, and no finding at all."""
    images: int = 0
    no_alt: int = 0
    findings: Counter[str] = field(default_factory=Counter)
    """By code, without `no-alt`."""
    without_image: list[Record] = field(default_factory=list)
    """The title and the link into the app of each article that has no image."""

    def counting(self, records: Iterable[Record]) -> Iterator[Record]:
        """Pass the records on, and count each."""
        for record in records:
            self._add(record)
            yield record

    def _add(self, record: Record) -> None:
        self.articles += 1
        if "error" in record:
            self.failed += 1
            return
        codes = [finding["code"] for image in record["images"] for finding in image["findings"]]
        self.images += len(record["images"])
        self.no_alt += codes.count(NO_ALT)
        self.findings.update(code for code in codes if code != NO_ALT)
        if record.get("no_image", not record["images"]):
            self.without_image.append({key: record.get(key) for key in ("title", "app_url")})
        elif not codes:
            self.clean += 1

    @property
    def line(self) -> str:
        return (
            f"Total: articles {self.articles}, images {self.images}, "
            f"findings {self.findings.total()}, without alt text {self.no_alt}, "
            f"articles with no image {len(self.without_image)}, clean {self.clean}, "
            f"failed {self.failed}"
        )
