"""Drafts made by hand, for the tests that need no model."""

from wiki_assist import Caption, Citation, Entity, Fault

SENTENCE = "Four towers have marked the reef since 1698."
REASONED = Caption(
    "The light, on a reef marked since 1698",
    "model",
    0.0,
    evidence=(Citation("section", SENTENCE, "en", "", ((11, 38),)),),
    reason=(11, 38),
)
PEOPLES = Caption(
    "The Eddystone at dusk",
    "description",
    0.0,
    (Entity(4, 13, "FAC", "file"),),
    "the file's description",
    evidence=(Citation("description", "The Eddystone Lighthouse at dusk.", "en", "", ((4, 21),)),),
)
FAILED = Caption("Zanzibar at dusk", "model", 0.0, faults=(Fault("untraced", "No source.", 0, 8),))
