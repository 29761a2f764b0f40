"""One wiki with its own settings, and all that the assistant asks of it."""

from wiki_assist.editing.resolution import Resolution
from wiki_assist.errors import InputError
from wiki_assist.search.service import ImageSearch
from wiki_assist.settings import Settings
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.discovery import Discovery
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.handoff import HandOff, diff_form
from wiki_assist.wiki.opening import find_file, open_article, read_article
from wiki_assist.wiki.site import Wiki
from wiki_assist.wiki.transport import Transport


class Site:
    def __init__(self, settings: Settings, transport: Transport | None = None) -> None:
        """Wikimedia counts requests over all its wikis, so those share one `transport`."""
        self.settings = settings
        self.wiki = Wiki(settings.wiki, settings.contact, transport)
        self.host = self.wiki.address.host
        self.files = Files(self.wiki)
        self.discovery = Discovery(self.wiki)
        self.search = ImageSearch(settings, self.files)

    def open(self, title_or_url: str) -> Article:
        return open_article(self.wiki, self.files, title_or_url)

    def reopen(self, article: Article) -> Article:
        by_number = f"{self.wiki.address.script('index')}?curid={article.page_id}"
        return self.open(by_number if article.page_id else article.title)

    def read(self, wikitext: str, title: str) -> Article:
        return read_article(self.wiki, self.files, wikitext, title)

    def file(self, name_or_url: str) -> FileInfo:
        return find_file(self.wiki, self.files, name_or_url)

    def hand_off(self, article: Article, resolution: Resolution, app_host: str) -> HandOff:
        if article.revision is None or not resolution.count:
            raise InputError("There is nothing to review yet. Accept a caption or alt text first.")
        if self.settings.model_text in ("reference-only", "off") and resolution.has_model_text:
            raise InputError(
                "Model drafts are for reference only on this wiki. Rewrite or undo them."
            )
        summary = resolution.summary_with(self.settings.summary)
        return diff_form(self.wiki, article, resolution.wikitext, summary, app_host)
