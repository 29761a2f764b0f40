"""What the endpoints for programs answer, in the command line's JSON. They keep no state."""

from wiki_assist.assistant import Assistant
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.picture import Upload
from wiki_assist.reports.batch import review_record
from wiki_assist.reports.records import Record, captions_record, check_record, suggestion_record
from wiki_assist.rows import Row, caption_of


def caption(
    assistant: Assistant, article: str, file: str, section: str, model: str, steering: Steering
) -> Record:
    opened = assistant.open(article)
    info = assistant.site_of(opened).file(file)
    # The article may have the file under a former name, which redirects.
    uses = (i for i in opened.images if (page := opened.file_of(i)) and page.name == info.name)
    captions = assistant.caption(
        opened, next(uses, info), section or None, steering=steering, model=model
    )
    return _with_notices(captions_record(captions), opened.notices)


def caption_text(
    assistant: Assistant,
    text: str,
    picture: Upload | None,
    title: str,
    model: str,
    steering: Steering,
) -> Record:
    return captions_record(
        assistant.caption_text(text, picture, title=title, steering=steering, model=model)
    )


def check(assistant: Assistant, row: Row, picture: bytes | None) -> Record:
    request = assistant.captions.row_request(row.context, picture, row.steering)
    return check_record(assistant.captions.judge(caption_of(row), request))


def review(assistant: Assistant, article: str, with_captions: bool) -> Record:
    opened = assistant.open(article)
    return _with_notices(review_record(assistant, opened, with_captions), opened.notices)


def suggest(assistant: Assistant, article: str, section: str, query: str) -> Record:
    """Give the good matches. The notices tell a search that failed from one that found none."""
    opened = assistant.open(article)
    found = assistant.suggest(opened, section or None, words=query)
    images = [suggestion_record(suggestion) for suggestion in found.good]
    return _with_notices({"images": images}, opened.notices + found.notices)


def _with_notices(record: Record, notices: tuple[str, ...]) -> Record:
    return {**record, "notices": list(notices)} if notices else record
