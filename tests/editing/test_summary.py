import pytest

from wiki_assist import Assistant, InputError, Origin, PendingEdit
from wiki_assist.editing.changes import NewImage
from wiki_assist.text.summary_phrases import ENGLISH, check_phrases, phrases_for
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.page import Page


def resolution(language):
    page = Page("[[File:A.jpg|thumb]]", Dialect(language=language))
    pending = PendingEdit().accept(page, page.images[0], "caption", "New", Origin(model=True))
    image = NewImage("B.jpg", "", alt="A mill", alt_origin=Origin(copied_from="Mill"))
    return pending.place(page, image).resolve(page)


@pytest.mark.parametrize(
    ("language", "summary"),
    [
        (
            "de",
            "1 Bild ergänzt, 1 Bildunterschrift bearbeitet (mit wiki-assist); "
            "1 Text von einem Sprachmodell entworfen; Text übernommen aus [[:Mill]]",
        ),
        (
            "fr",
            "Ajout de 1 image, modification de 1 légende avec wiki-assist; "
            "1 texte rédigé par un modèle de langage; texte copié depuis [[:Mill]]",
        ),
        (
            "es",
            "Añado 1 imagen, edito 1 pie de imagen con wiki-assist; "
            "1 texto redactado por un modelo de lenguaje; texto copiado de [[:Mill]]",
        ),
    ],
)
def test_the_summary_is_in_the_wikis_language(language, summary):
    assert resolution(language).summary_with({}) == summary
    assert phrases_for(language, {}).keys() == ENGLISH.keys()
    check_phrases(phrases_for(language, {}))


@pytest.fixture
def settings_file(tmp_path, monkeypatch):
    monkeypatch.setenv("WIKI_ASSIST_SETTINGS", str(tmp_path / "settings.toml"))
    return tmp_path / "settings.toml"


def test_each_wiki_may_have_its_own_wording(settings_file):
    settings_file.write_text('[wikis."127.0.0.1:1".summary]\ntool = "{} met wiki-assist"')
    assert " met wiki-assist; " in Assistant("127.0.0.1:1").summary(resolution("nl"))
    assert " with wiki-assist; " in Assistant("127.0.0.1:2").summary(resolution("nl"))


@pytest.mark.parametrize("line", ['drafted = ""', 'copied = "gekopieerd"', 'tol = "{}"', "add = 1"])
def test_a_phrase_that_would_hide_something_is_refused(settings_file, line):
    settings_file.write_text(f"[summary]\n{line}")
    with pytest.raises(InputError, match=line.split()[0]):
        Assistant("127.0.0.1:1")
