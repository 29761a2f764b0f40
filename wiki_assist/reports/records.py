"""The JSON form of captions and of an article's review. Every report is made from it."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from wiki_assist.captions.caption import Answer, Caption
from wiki_assist.editing.planning import sections_without_images
from wiki_assist.errors import AssistError
from wiki_assist.review.findings import NO_ALT, Finding
from wiki_assist.review.licences import media_rows
from wiki_assist.review.reviews import ImageReview, review_notice
from wiki_assist.search.ranking import Match
from wiki_assist.search.suggestions import Suggestion
from wiki_assist.settings import Settings
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo

Record = dict[str, Any]
_EVERY_ADDRESS = ("0.0.0.0", "::")


def captions_record(result: Answer | AssistError) -> Record:
    if isinstance(result, AssistError):
        return {"error": str(result)}
    return {
        "captions": [asdict(caption) for caption in result],
        "rejected": [asdict(caption) for caption in result.rejected],
        "notice": result.notice,
    }


def check_record(result: Caption | AssistError) -> Record:
    if isinstance(result, AssistError):
        return {"error": str(result)}
    whole = asdict(result)
    return {name: whole[name] for name in ("text", "faults", "evidence", "entities", "reason")}


def matches_record(result: list[Match] | AssistError) -> Record:
    if isinstance(result, AssistError):
        return {"error": str(result)}
    return {"images": [_found(match.entry.name, match) for match in result]}


def suggestion_record(suggestion: Suggestion) -> Record:
    file = suggestion.file
    page = {"licence": file.licence or None, "author": file.author or None, "url": file.page_url}
    uses = suggestion.used_in
    return {
        **_found(file.name, suggestion),
        **page,
        "description": file.description or None,
        "date": file.date or None,
        "width": file.width,
        "height": file.height,
        "used_in": None if uses is None else [asdict(use) for use in uses],
    }


def _found(name: str, found: Match | Suggestion) -> Record:
    return {
        "image_name": name,
        "score": found.score,
        "reason": found.reason,
        "good": found.good,
        "duplicates": list(found.duplicates),
    }


def finding_record(finding: Finding) -> Record:
    """Give a finding, with its fix where that needs no judgement."""
    record = {"code": finding.code, "message": finding.message, "guideline": finding.guideline}
    fix = finding.fix
    if not (fix and fix.is_mechanical):
        return {**record, "fix": None}
    changes: Record = {"options": dict(fix.options), "remove": fix.remove}
    changes.update(fix.texts)
    return {**record, "fix": {"label": fix.label, **changes}}


def article_record(
    article: Article, reviews: list[ImageReview], drafts: Mapping[int, Answer | AssistError]
) -> Record:
    images = []
    for review in reviews:
        image, file = review.image, article.file_of(review.image)
        images.append(
            {
                "file": image.file,
                "kind": image.kind,
                "section": article.sections[image.section].title or None,
                "caption": image.caption,
                "alt": image.alt,
                "findings": [finding_record(finding) for finding in review.findings],
                "captions": [],
                "thumbnail": file and file.thumb_url,
                "description": file and file.description,
                **_licence_record(file),
                "anchor": article.sections[image.section].anchor,
                **captions_record(drafts.get(image.index, Answer())),
            }
        )
    media = media_rows(article)
    found = [*(review.findings for review in reviews), *(row.findings for row in media)]
    codes = [finding.code for findings in found for finding in findings]
    return {
        "title": article.title,
        "revision": article.revision,
        "url": article.url or None,
        "images": images,
        "media": [
            {
                "file": row.file.name,
                **_licence_record(row.file),
                "findings": [finding_record(finding) for finding in row.findings],
            }
            for row in media
        ],
        "skipped": [{"file": item.file, "reason": item.reason} for item in article.skipped],
        "sections_without_images": [
            {"section": section.title or None, "anchor": section.anchor, "words": words}
            for section, words in sections_without_images(article.page, article.files)
        ],
        "no_image": not article.has_picture,
        "notice": review_notice(article, reviews) or None,
        "counts": {"findings": len(codes) - codes.count(NO_ALT), "no_alt": codes.count(NO_ALT)},
    }


def _licence_record(file: FileInfo | None) -> Record:
    return {
        "licence": file and file.licence,
        "tags": list(file.tags) if file else [],
        "author": file and file.author,
        "source": file and file.source,
        "non_free": file and file.is_non_free,
        "deletion": file and file.deletion,
    }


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
