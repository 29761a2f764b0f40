"""Every model that the trainer can train, and a captioner that runs any of them."""

from wiki_assist.captions.captioner import Captioner
from wiki_assist.models.backend import ARCHITECTURES
from wiki_assist.models.manifest import Manifest, find_model

TRAINABLE = ARCHITECTURES | {
    "gpt2pp": "training.experiments.models.gpt2pp:Gpt2PlusPlus",
    "tell": "training.experiments.models.tell:TransformAndTell",
    "lstm": "training.experiments.models.lstm:Seq2Seq",
}


class ExperimentCaptioner(Captioner):
    rules_as_written = True
    keeps_unfinished = True
    converts = False
    architectures = TRAINABLE


def open_captioner(model: str) -> Captioner:
    """Load a model as the app runs it, where the app can."""
    served = Manifest.read(find_model(model)).architecture in ARCHITECTURES
    return Captioner(model) if served else ExperimentCaptioner(model)
