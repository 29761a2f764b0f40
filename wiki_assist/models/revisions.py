"""The revisions at which hub models load, so that a change upstream alters nothing here."""

KNOWN_REVISIONS = {
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "google/siglip-base-patch16-224": "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "facebook/bart-base": "aadd2ab0ae0c8268c7c9693540e9904811f36177",
}


def revision_of(name: str) -> str:
    """Give the revision for a model whose manifest records none."""
    return KNOWN_REVISIONS.get(name, "main")
