"""METEOR and SPICE. Each starts a large Java program, so all the systems are scored in one call."""

from collections.abc import Sequence
from pathlib import Path

from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.spice import spice as spice_module

from training.metrics import tokenize

Systems = Sequence[tuple[Sequence[str], Sequence[str]]]
"""For each system, the references and its captions."""


def meteor(systems: Systems) -> list[float]:
    scorer = Meteor()
    return [100 * scorer.compute_score(*map(tokenize, pair))[0] for pair in systems]


def spice(systems: Systems) -> list[float]:
    """Nothing, unless Stanford's jars are in place: the scorer would download them."""
    if not any(Path(spice_module.__file__).with_name("lib").glob("stanford-corenlp-*-models.jar")):
        return []
    scorer = spice_module.Spice()
    return [100 * float(scorer.compute_score(*map(tokenize, pair))[0]) for pair in systems]
