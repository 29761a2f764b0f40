"""The translation service is a stand-in here. tests/wiki tests the requests that reach it."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from wiki_assist import Article, Assistant, FileInfo

FILE = FileInfo("A.jpg", description="Deutsch: Die alte Mühle von Altenfels im Winter")


def captions(captioner, translation):
    assistant = Assistant(captioners={"t5pp": captioner})
    article = Article.of_text("Altenfels is a town.", "Altenfels")
    translator = SimpleNamespace(into_english=lambda text, language: translation)
    picture = replace(assistant.picture(article, FILE), translator=translator)
    return assistant.submit(assistant.captions.request(article, picture)).result()


def test_a_translation_is_shown_and_drafted_from_as_a_machines(captioner):
    answer = captions(captioner, "The old mill of Altenfels in winter")
    assert "machine translation is: “The old mill of Altenfels in winter”" in answer.notice
    assert "mill" in answer[0].text
    assert answer[0].machine_written
    assert "machine translation" in [citation.kind for citation in answer[0].evidence]


@pytest.mark.model
def test_without_a_translation_the_description_is_said_to_be_unread(captioner):
    assert "could not be read" in captions(captioner, "").notice
