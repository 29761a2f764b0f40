from types import SimpleNamespace

import numpy as np
import pytest

from tests.pictures import lighthouse
from wiki_assist.captions.rules.builder import RuleBuilder
from wiki_assist.captions.rules.rule import Role, Rule, replace_entities
from wiki_assist.captions.rules.situations import read_lexicon
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.evidence.names import NamedEntity, entities_in
from wiki_assist.text.context import Context

SECTION = "The engineer John Smeaton built a lighthouse near Plymouth for the Royal Navy."


def test_algorithm_1_gives_the_example_of_section_iii_c():
    generic = Rule("performing", (Role("Agent", "people"), Role("Stage", "theater")))
    entities = [NamedEntity("Ms. Micucci", "PER"), NamedEntity("Ms. Lindhome", "PER")]
    rule = replace_entities(generic, entities, read_lexicon().vocabulary)
    assert rule.text == "performing; Agent: Ms. Micucci and Ms. Lindhome; Stage: theater"


def test_the_lexicon_has_a_hundred_verbs():
    assert len({frame.name for frame in read_lexicon().frames if frame.is_action}) >= 100


def test_a_name_at_the_end_of_a_long_section_is_found(captioner):
    assert NamedEntity("John Smeaton", "PER") in entities_in(
        "It rained all day. " * 400 + SECTION, captioner.reader.checker
    )


@pytest.mark.parametrize(
    ("description", "required", "as_written", "enters"),
    [
        ("", (), False, False),
        ("John Smeaton at work", (), False, False),
        ("", ("John Smeaton",), False, True),
        ("", (), True, True),
    ],
)
def test_only_the_editor_names_an_agent(captioner, description, required, as_written, enters):
    builder = RuleBuilder(captioner.embedder, captioner.reader.checker, as_written=as_written)
    evidence = gather_evidence(Context("Light", "", SECTION, description))
    rule = builder.build(evidence, None, Steering(required))
    assert ("John Smeaton" in rule.entities) == enters
    assert rule.verb == ""  # there are no pixels


def test_a_role_is_filled_only_by_what_is_said_to_be_pictured(captioner):
    builder = RuleBuilder(captioner.embedder, captioner.reader.checker)
    evidence = gather_evidence(Context("Light", "", SECTION, "A tower in Devon, by Jane Roe"))
    rule = builder.build(evidence, captioner.embed(lighthouse()), Steering())
    assert [role.filler for role in rule.roles if role.filler] == ["Devon"]


def test_a_building_has_no_action_and_the_variants_leave_out_their_part(captioner):
    seen = (
        gather_evidence(Context("Light", "", SECTION)),
        captioner.embed(lighthouse()),
        Steering(),
    )
    full, none, bare, people = (
        RuleBuilder(captioner.embedder, captioner.reader.checker, variant, as_written=True).build(
            *seen
        )
        for variant in ("full", "non-rule", "non-entity", "per-rule")
    )
    assert (full.verb, full.roles[0].name) == ("", "Picture")
    assert "Plymouth" in full.entities
    assert (none.text, bare.entities) == ("", [])
    assert "Plymouth" not in people.entities


@pytest.mark.parametrize(
    ("lead", "file_name", "verb"),
    [
        (0.02, "Tom Roe.jpg", ""),
        (0.02, "Tom Roe speech.jpg", "speaking"),
        (0.1, "Tom Roe.jpg", "speaking"),
        (-0.1, "Tom Roe speech.jpg", ""),
    ],
)
def test_a_verb_needs_clear_pixels_or_the_file_pages_word(lead, file_name, verb):
    def embed_texts(texts):
        """The picture is a portrait, and by `lead` more like a speech."""
        return np.array([[("portrait" in t) + ("a speech" in t) * (1 + lead)] for t in texts])

    builder = RuleBuilder(SimpleNamespace(embed_texts=embed_texts), None, "non-entity")
    evidence = gather_evidence(Context(image_name=file_name))
    assert builder.build(evidence, np.ones(1), Steering()).verb == verb
