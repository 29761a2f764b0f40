"""What the endpoints for programs answer, in the command line's JSON. They keep no state."""

from wiki_assist.assistant import Assistant
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.picture import Upload
from wiki_assist.reports.batch import review_record
from wiki_assist.reports.records import Record, captions_record, suggestion_record


def caption(
    assistant: Assistant, article: str, file: str, section: str, model: str, steering: Steering
) -> Record:
    opened = assistant.open(article)
    info = assistant.at(opened).file(file)
    image = next((image for image in opened.images if image.file == info.name), info)
    return captions_record(
        assistant.caption(opened, image, section or None, steering=steering, model=model)
    )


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


def review(assistant: Assistant, article: str, with_captions: bool) -> Record:
    return review_record(assistant, assistant.open(article), with_captions)


def suggest(assistant: Assistant, article: str, section: str, query: str) -> Record:
    """Give the good matches. The notices tell a search that failed from one that found none."""
    found = assistant.suggest(assistant.open(article), section or None, words=query)
    images = [suggestion_record(suggestion) for suggestion in found.good]
    return {"images": images, **({"notices": list(found.notices)} if found.notices else {})}
