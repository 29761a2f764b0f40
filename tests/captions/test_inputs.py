import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from wiki_assist.captions.prompt.relevance import relevant_sentences
from wiki_assist.errors import ModelError
from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.models.pytorch.hub import pretrained
from wiki_assist.text.context import Context
from wiki_assist.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("English: The mill", "The mill"),
        (
            "Deutsch: Die Mühle 1904English: The mill in 1904Français\xa0: Le moulin",
            "The mill in 1904",
        ),
        ("Photo #: NH 1234 The mill", "The mill"),
        ("Template:The mill. Autor: Example", "The mill."),
        ("The mill Polski: Młyn", "The mill"),
        (
            '<div lang="en"><b>English:</b> The <a href="x">mill</a> &amp; weir</div>',
            "The mill & weir",
        ),
        ('1904<div style="display: none;">date QS:P571</div>', "1904"),
        ("The mill<br>Its wheel", "The mill. Its wheel"),
        ("The mill This file has been extracted from another file: A.jpg", "The mill"),
        ("The mill. Photo by User:Example. Licensed under CC BY-SA.", "The mill."),
        (
            "Description: The [[Watermill|mill]] at en:Ludlow https://example.org/a",
            "The mill at Ludlow",
        ),
        ("A sign (English: Keep out) on the mill", "A sign (English: Keep out) on the mill"),
        (None, ""),
    ],
)
def test_descriptions_are_cleaned(raw, clean):
    assert clean_description(raw).text == clean


def test_a_description_with_no_english_part_is_marked():
    description = clean_description("Deutsch: Die Mühle")
    assert (description.text, description.foreign) == ("Die Mühle", True)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Ludlow_Castle_(cropped).JPG", "Ludlow Castle"),
        ("The weir - geograph.org.uk - 123456.jpg", "The weir"),
        ("LudlowCastle1904.png", "Ludlow Castle 1904"),
        ("McCartney.jpg", "McCartney"),
        ("IMG_0617.jpg", ""),
    ],
)
def test_file_names(name, words):
    assert file_name_words(name) == words


def test_sentences_do_not_end_at_abbreviations():
    text = "Dr. J. Watt lived in St. Ives c. 1790. He left."
    assert split_sentences(text) == ["Dr. J. Watt lived in St. Ives c. 1790.", "He left."]


def test_a_long_section_is_cut_to_what_bears_on_the_image():
    section = "The town grew quickly. " * 200 + "The weir was rebuilt in 1904. Trade fell."
    kept = relevant_sentences(section, "Stone weir", max_words=12)
    assert kept == "The town grew quickly. The weir was rebuilt in 1904."


@pytest.mark.parametrize(
    "text",
    [
        "Lech Wałęsa in São Paulo",
        "Łódź, Šibenik and İzmir",
        "A β-decay (圆盘) of 5 km²",
        "Şimon, Šimon",
    ],
)
def test_letters_survive_the_tokenizer(prompter, text):
    prompt = prompter.prompt(gather_evidence(Context(description=text)))
    written = prompter.tokenizer.encode(prompt.spelling.fold(text))
    assert prompter.decode(written, prompt.spelling) == text


def test_the_title_decides_between_two_spellings(prompter):
    accented = prompter.prompt(
        gather_evidence(Context("Lech Wałęsa", image_name="Walesa 1980.jpg"))
    )
    plain = prompter.prompt(gather_evidence(Context("Kyoto", section="Kyoto (Kyōto) is a city.")))
    assert (accented.spelling.restore("Walesa"), plain.spelling.restore("Kyoto")) == (
        "Wałęsa",
        "Kyoto",
    )


@given(st.builds(Context, *[st.text(max_size=60) | st.just("</s> <extra_id_0> " * 300)] * 5))
def test_any_text_gives_a_bounded_prompt_with_no_stray_control_token(prompter, context):
    *body, end = prompter.prompt(gather_evidence(context)).token_ids
    tokenizer = prompter.tokenizer
    assert end == tokenizer.end_token
    assert not {tokenizer.end_token, tokenizer.core.token_to_id("<extra_id_0>")} & {*body}
    assert len(body) < 260


def test_a_tokenizer_without_its_files_is_refused(tiny_models, tmp_path):
    shutil.copy(f"{tiny_models[0]}/config.json", tmp_path)
    with pytest.raises(ModelError, match="Could not load"):
        pretrained(AutoTokenizer.from_pretrained, str(tmp_path))
