"""The calls and fields that the Python page promises, as a program would use them."""

import pytest

from tests.lab import FILES, LIGHTHOUSE
from wiki_assist import (
    Assistant,
    AssistError,
    Caption,
    Origin,
    PendingEdit,
    Steering,
    Upload,
    read_rows,
)

TITLE = "Eddystone Lighthouse"
DRAWING = "Smeaton's Tower drawing.png"
UPLOAD = Upload(FILES[DRAWING][0], "Tower.png", "A lighthouse on Plymouth Hoe")


def assert_captions(captions):
    assert isinstance(captions, list)
    assert captions
    for caption in captions:
        assert isinstance(caption, Caption)
        assert caption.text
        assert caption.author in ("model", "description", "article")
        assert caption.confidence is None or 0 <= caption.confidence <= 1
    assert captions[0].score == max(caption.score for caption in captions)


def test_reading_and_reviewing(lab):
    assistant = Assistant(lab.url, model="t5pp", device="cpu", contact="User:Example", queue=8)
    assert {"t5pp", "rules"} <= set(assistant.model_names)
    article = assistant.open(f"{TITLE}#Present tower")
    assert (article.title, article.notices) == (TITLE, assistant.reopen(article).notices)
    assert article.url.startswith(lab.url)
    assert article.sections[1].label == "Smeaton's Tower"
    file = assistant.file(f"File:{DRAWING}")
    assert (file.name, file.author, file.licence) == (DRAWING, "wiki-assist", "CC0")
    review = assistant.review(article)[1]
    assert (review.image, review.image.file) == (article.images[1], DRAWING)
    assert "no-alt" in [finding.code for finding in review.findings]
    assert assistant.read(LIGHTHOUSE, TITLE, ask_wiki=True).images == article.images
    with pytest.raises(AssistError):
        assistant.open("No such page")


def test_captioning(assistant, with_model):
    reports = []
    assistant.load_models(reports.append)
    assert reports
    article = assistant.open(TITLE)
    image = article.images[1]
    assistant.prepare(article)
    request = assistant.request(article, image, 1, Steering(forbid=("Devon",)), "t5pp")
    steered = assistant.submit(request, "t5pp").result()
    assert_captions(steered)
    assert not any("Devon" in caption.text for caption in steered)
    assert_captions(*assistant.caption_each(article, [UPLOAD], 1))
    ((drafted, captions),) = assistant.draft(article, [image])
    assert drafted == image
    assert_captions(captions)
    (entity,) = assistant.trace("Tibet", article, image)
    assert (entity.start, entity.end, entity.support) == (0, 5, "none")


def test_captioning_rows_without_a_wiki(with_model, tmp_path):
    rows = tmp_path / "rows.jsonl"
    rows.write_text('{"page_title": "Ludlow", "description": "Ludlow Castle"}\nnot a row\n')
    captions, error = Assistant().caption_rows(read_rows(rows))
    assert_captions(captions)
    assert isinstance(error, AssistError)


def test_suggesting_planning_and_handing_off(assistant, lab):
    article = assistant.open(TITLE)
    found = assistant.suggest(article, 1, words="disc", count=3, taken=["Blue disc.jpg"])
    names = [suggestion.file.name for suggestion in (*found.good, *found.weak)]
    assert "Red disc.png" in names
    assert "Blue disc.jpg" not in names
    plan = assistant.plan(article, assistant.file("Red disc.png"), article.sections[2])
    pending = PendingEdit().place(article.page, plan.image)
    pending = pending.accept(article.page, article.images[0], "caption", "Dusk", Origin(model=True))
    resolution = pending.resolve(article.page)
    assert (len(resolution.applied), resolution.conflicts) == (1, [])
    form = assistant.hand_off(article, resolution)
    assert form.action.startswith(f"{lab.url}/w/index.php?")
    fields = dict(form.fields)
    assert fields["wpTextbox1"] == resolution.wikitext
    assert fields["wpSummary"] == assistant.summary(resolution)
    with pytest.raises(AssistError, match="reference"):
        Assistant(lab.url, model_text="reference-only").hand_off(article, resolution)
