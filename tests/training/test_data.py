import base64
import csv
import gzip
import json
from pathlib import Path
from random import Random

import pytest

from tests.pictures import encoded, lighthouse
from training.batches import alter, infilling
from training.experiments.models.decoder_only import MASK
from training.features import FeatureCache
from training.masking import choose_masks, masked_tokens
from training.mnem import Mask, maskable_spans, with_sentinels
from training.recipe import Chances, RowSource, read_recipe
from training.row_store import prepare_rows
from training.sources import CaptionedRow, filtered_rows
from wiki_assist.captions.prompt.reader import ModelInput
from wiki_assist.errors import InputError
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import TaggedName
from wiki_assist.text.context import Context
from wiki_assist.vision.embedder import Embedder

CAPTION = "Lech Wałęsa visits Gdańsk in 1980"
ENTITIES = [TaggedName(19, 23, "GPE"), TaggedName(0, 11, "PERSON"), TaggedName(29, 33, "DATE")]
RECIPES = Path(__file__).parents[2] / "training" / "recipes"


def test_mnem_masks_whole_people_and_places_four_times_in_five():
    spans, random = maskable_spans(CAPTION, ENTITIES), Random(0)
    results = [
        with_sentinels(CAPTION, choose_masks("mnem", CAPTION, spans, "", random))
        for _ in range(2000)
    ]
    assert max(set(results), key=results.count) == (
        "<extra_id_0> visits <extra_id_1> in 1980",
        "<extra_id_0> Lech Wałęsa <extra_id_1> Gdańsk <extra_id_2>",
    )
    assert sum("Gdańsk" in target for _, target in results) / 2000 == pytest.approx(0.8, abs=0.03)


def test_the_masked_caption_goes_to_the_encoder(prompter):
    read = ModelInput(prompter.prompt(gather_evidence(Context("Solidarity"))), None)
    example = infilling(read, CAPTION, [Mask(0, 11)], prompter)
    prompt, target = map(prompter.tokenizer.decode, (example.prompt, example.target))
    assert prompt.endswith("<extra_id_0> visits Gdansk in 1980</s>")
    assert "Lech" not in prompt
    assert target.replace(" ", "") == "<extra_id_0>LechWalesa<extra_id_1></s>"


@pytest.mark.parametrize(("objective", "hidden_share"), [("mlm", 0.8), ("full", 1.0)])
def test_the_rival_maskings_choose_three_words_in_twenty(objective, hidden_share):
    caption, random = " ".join(f"w{number}" for number in range(20)), Random(0)
    draws = [choose_masks(objective, caption, [], "other", random) for _ in range(500)]
    assert {len(masks) for masks in draws} == {3}
    hidden = [mask.shown is None for masks in draws for mask in masks]
    assert sum(hidden) / len(hidden) == pytest.approx(hidden_share, abs=0.04)


def test_a_decoder_reads_masks_where_it_must_write_the_name(prompter):
    shown, target = masked_tokens("A mill in London", [Mask(10, 16)], prompter.tokenizer)
    hidden = [token for read, token in zip(shown, target, strict=True) if read == MASK]
    assert prompter.tokenizer.decode(hidden) == "London"


def test_inputs_are_dropped_at_their_chances():
    row, random = CaptionedRow(Context("A", "B", "C", "D", "E"), "F", "G"), Random(0)
    rows = [alter(row, Chances(drop_image=0.5, drop_section=1), random) for _ in range(400)]
    assert {altered.context for altered in rows} == {Context("A", "B", "", "D", "E")}
    assert 160 < sum(altered.image is None for altered in rows) < 240


def test_a_training_caption_loses_its_markup(tmp_path, prompter):
    row = {"page_title": "Mill", "caption": "The [[Watermill|mill]] at [[Ludlow]][2]"}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    (read,) = filtered_rows(RowSource(path="rows.jsonl"), tmp_path, prompter)
    assert read.caption == "The mill at Ludlow"


def test_a_changed_file_makes_other_rows(tmp_path, prompter):
    def stored(caption):
        (tmp_path / "rows.jsonl").write_text(json.dumps({"page_title": "Mill", "caption": caption}))
        return prepare_rows([RowSource(path="rows.jsonl")], tmp_path, tmp_path, prompter)

    first, second = stored("The mill"), stored("The weir")
    assert (second[0][0].caption, first.digest == second.digest) == ("The weir", False)


def write_table(path, rows):
    with gzip.open(path, "wt", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows(rows)


def test_wit_is_filtered_deduplicated_and_joined_to_its_pixels(tmp_path, prompter, tiny_models):
    good = {
        "language": "en",
        "image_url": "http://127.0.0.1/a/Gr%C3%BCn_mill.jpg",
        "page_title": "Mill",
        "section_title": "",
        "caption_reference_description": 'The "green" •\nmill',
        "caption_attribution_description": "English: A mill",
        "mime_type": "image/jpeg",
        "context_page_description": "A mill grinds.\nIt turns.",
        "context_section_description": "",
    }
    changes = [
        {},
        {},
        {"language": "de", "page_title": "Mühle"},
        {"caption_reference_description": ""},
    ]
    changes += [
        {"mime_type": "image/gif", "page_title": "B"},
        {"image_url": "http://127.0.0.1/B.jpg"},
    ]
    write_table(tmp_path / "wit.tsv.gz", [good, *((good | change).values() for change in changes)])
    large = base64.b64encode(encoded(lighthouse(), "BMP")).decode()
    images = [[good["image_url"], large, "x"]] * 2 + [["http://127.0.0.1/B.jpg", "bm8=", "x"], []]
    write_table(tmp_path / "pixels.csv.gz", images)

    rows = prepare_rows([RowSource(path="*.tsv.gz")], tmp_path, tmp_path, prompter)
    features = FeatureCache(tmp_path, embedder := Embedder(tiny_models[1], Backend("cpu", "torch")))
    features.fill(rows.images(), [tmp_path / "pixels.csv.gz"])
    (first, _), (second, _) = rows[0], rows[1]
    assert (len(rows), first.caption) == (2, 'The "green" mill')
    lead = good["context_page_description"]
    assert first.context == Context("Mill", "", lead, "English: A mill", "Grün mill.jpg")
    assert features.get(second.image) is None
    assert FeatureCache(tmp_path, embedder).get(first.image).shape == (16,)


def test_both_recipes_begin_with_mnem_and_the_papers_trains_on_no_dev_row():
    shipped, paper = map(
        read_recipe, (RECIPES / "t5pp.toml", RECIPES / "../experiments/paper.toml")
    )
    assert [recipe.stages[0].objective for recipe in (shipped, paper)] == ["mnem", "mnem"]
    assert {source.part for stage in paper.stages for source in stage.sources} == {"train"}
    assert paper.adapter is None


def test_a_misspelt_recipe_key_is_named(tmp_path):
    (tmp_path / "r.toml").write_text("sead = 1\n" + (RECIPES / "t5pp.toml").read_text())
    with pytest.raises(InputError, match="sead"):
        read_recipe(tmp_path / "r.toml")
