"""Every model that the trainer can train, and a captioner that runs any of them."""

from functools import cached_property

from training.models.gpt2pp import Gpt2PlusPlus
from training.models.lstm import Seq2Seq
from training.models.tell import TransformAndTell
from wiki_assist.captions.captioner import Captioner
from wiki_assist.models.manifest import Manifest, find_model
from wiki_assist.models.pytorch.model import CaptionModel
from wiki_assist.models.pytorch.rule_bart import RuleBart
from wiki_assist.models.pytorch.t5pp import T5PlusPlus

ARCHITECTURES: dict[str, type[CaptionModel]] = {
    "t5pp": T5PlusPlus,
    "rules": RuleBart,
    "gpt2pp": Gpt2PlusPlus,
    "tell": TransformAndTell,
    "lstm": Seq2Seq,
}


class ExperimentCaptioner(Captioner):
    rules_as_written = True
    converts = False

    @cached_property
    def model(self) -> CaptionModel:
        return ARCHITECTURES[self.manifest.architecture].load(self.folder)


def open_captioner(model: str) -> Captioner:
    """As the app runs it, where the app can."""
    served = Manifest.read(find_model(model)).architecture in ("t5pp", "rules")
    return Captioner(model) if served else ExperimentCaptioner(model)
