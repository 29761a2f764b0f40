"""A program written against the first release's `Assistant`."""

import re
from pathlib import Path

import pytest

from tests.lab import FILES, LIGHTHOUSE
from wiki_assist import Article, Assistant, AssistError, Caption, Steering, Upload
from wiki_assist.captions.inputs import Context
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.errors import InputError
from wiki_assist.review.pending import Origin, PendingEdit
from wiki_assist.rows import Row
from wiki_assist.rules.rule import Role, Rule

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
        assert caption.machine_written == (caption.author == "model" and not caption.credit)
        assert caption.allowed_under("reference-only") != caption.machine_written
        assert caption.is_traced == all(e.support in ("file", "article") for e in caption.entities)
    assert captions[0].score == max(caption.score for caption in captions)


def test_the_readmes_example_runs(lab, with_model, capsys):
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    example = re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1]
    assert 'wiki="en.wikipedia.org"' in example
    example = example.replace("en.wikipedia.org", lab.url).replace("Ludlow Castle", TITLE)
    exec(example, {})
    assert capsys.readouterr().out.strip()


def test_reading_and_reviewing(lab):
    assistant = Assistant(lab.url, model="t5pp", device="cpu", contact="User:Example", queue=8)
    assert (assistant.settings.queue, assistant.settings.contact) == (8, "User:Example")
    assert all([assistant.backend, assistant.discovery, assistant.search, assistant.queue])
    assert {"t5pp", "rules"} <= set(assistant.model_names)
    article = assistant.open(f"{TITLE}#Present tower")
    assert (article.title, article.page.wikitext) == (TITLE, LIGHTHOUSE.strip())
    assert article.url == assistant.wiki.page_url(TITLE)
    assert article.section(article.opened_at) == article.section("Present tower")
    assert article.sections == article.page.sections
    assert article.images == article.page.images
    assert article.skipped == article.page.skipped == []
    assert DRAWING in article.listed_files
    file = article.file_of(article.images[1])
    assert file.sha1 == assistant.file(f"File:{DRAWING}").sha1 != ""
    assert (file.author, file.licence, file.shared) == ("wiki-assist", "CC0", True)
    assert assistant.files.thumbnail(file).startswith(b"\x89PNG")
    context = article.context(article.sections[1], file.name, file.description)
    assert (context.page_title, context.section_title) == (TITLE, "Smeaton's Tower")
    review = assistant.review(article)[1]
    assert (review.image, review.needs_caption) == (article.images[1], True)
    assert all(finding.code and finding.message for finding in review.findings)
    assert assistant.read(LIGHTHOUSE).files is None
    assert assistant.read(LIGHTHOUSE, TITLE, ask_wiki=True).files.keys() == article.files.keys()
    assert Article.of_text("[[Not a link]]", "News").page.text.strip() == "[[Not a link]]"
    with pytest.raises(AssistError):
        assistant.open("No such page")


def test_captioning(assistant, with_model):
    reports = []
    assistant.load_models(reports.append)
    assert reports
    assert assistant.captioner_named(None) is assistant.captioner
    article = assistant.open(TITLE)
    image = article.images[1]
    assistant.prepare(article)
    assert_captions(assistant.caption(article, f"File:{DRAWING}", section="Present tower"))
    assert_captions(assistant.caption_text("A tower stands on Plymouth Hoe.", UPLOAD, title="News"))
    steering = Steering(forbid=("Devon",), rule=Rule("standing", (Role("agent", "tower"),)))
    request = assistant.request(article, image, 1, steering, "t5pp")
    assert (request.context.image_name, request.steering) == (DRAWING, steering)
    assert request.embedding is not None
    steered = assistant.submit(request, "t5pp").result()
    assert_captions(steered)
    assert all(steering.allows(caption.text) for caption in steered)
    assert_captions(*assistant.caption_each(article, [UPLOAD], 1))
    ((drafted, captions),) = assistant.draft(article, [image])
    assert drafted == image
    assert_captions(captions)
    (entity,) = assistant.trace("Tibet", article, image)
    assert (entity.start, entity.end, entity.support) == (0, 5, "none")


def test_captioning_without_a_wiki(with_model):
    assistant = Assistant()
    context = Context("Ludlow", "", "The castle is old.", "Ludlow Castle", "Keep.jpg")
    captions, error = assistant.caption_rows([Row(context), InputError("A bad row")])
    assert_captions(captions)
    assert str(error) == "A bad row"
    assert_captions(*assistant.captioner.caption([CaptionRequest(context, None, "1901", "Text")]))


def test_suggesting_planning_and_handing_off(assistant, lab):
    article = assistant.open(TITLE)
    found = assistant.suggest(article, 1, words="disc", count=3, taken=["Blue disc.jpg"])
    names = [suggestion.file.name for suggestion in (*found.good, *found.weak)]
    assert "Red disc.png" in names
    assert "Blue disc.jpg" not in names
    file = assistant.file("Red disc.png")
    assert assistant.plan(article, file, article.images[0]).image.replaces
    pending = PendingEdit().place(
        article.page, assistant.plan(article, file, article.sections[2]).image
    )
    pending = pending.accept(article.page, article.images[0], "caption", "Dusk", Origin(model=True))
    resolution = pending.resolve(article.page)
    assert (resolution.count, resolution.has_model_text) == (2, True)
    form = assistant.hand_off(article, resolution)
    assert form.action.startswith(f"{lab.url}/w/index.php?")
    fields = dict(form.fields)
    assert (fields["wpTextbox1"], fields["wpSummary"]) == (resolution.wikitext, resolution.summary)
    with pytest.raises(AssistError, match="reference"):
        Assistant(lab.url, model_text="reference-only").hand_off(article, resolution)
