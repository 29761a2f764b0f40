"""A proposed caption, with its author and its entities."""

from collections.abc import Iterable
from dataclasses import dataclass

from wiki_assist.captions.candidates.candidate import FROM_EDITOR, Author
from wiki_assist.captions.candidates.stock import FROM_STOCK
from wiki_assist.captions.checks.fault import Fault
from wiki_assist.captions.rules.rule import Rule
from wiki_assist.evidence.citations import Citation, Span
from wiki_assist.evidence.entities import Entity


@dataclass(frozen=True)
class Caption:
    text: str
    author: Author
    score: float
    """Orders the proposals for one image; not comparable between images."""
    entities: tuple[Entity, ...] = ()
    credit: str = ""
    """Where people wrote these very words; also set on a model draft that repeats them.

    For the author `article` it is that article's title.
    """
    confidence: float | None = None
    """The chance that it is close to an editor's own caption. None where that was never fitted."""
    faults: tuple[Fault, ...] = ()
    evidence: tuple[Citation, ...] = ()
    """The passages that have its words."""
    reason: Span | None = None
    """Where it says why the picture is here. The citation with just this span is its sentence."""

    @property
    def machine_written(self) -> bool:
        return self.author == "model" and not self.credit

    @property
    def is_traced(self) -> bool:
        return all(entity.support != "none" for entity in self.entities)

    @property
    def is_usable(self) -> bool:
        """Whether it passed every check."""
        return self.is_traced and not self.faults

    @property
    def is_stock(self) -> bool:
        """Whether the program composed it, so that nobody is to be credited."""
        return self.credit == FROM_STOCK

    @property
    def is_editors_own(self) -> bool:
        return self.credit == FROM_EDITOR


class Answer(list[Caption]):
    """The captions that passed every check, best first."""

    def __init__(
        self,
        captions: Iterable[Caption] = (),
        rejected: Iterable[Caption] = (),
        notice: str = "",
        peoples: Iterable[Caption] = (),
    ) -> None:
        super().__init__(captions)
        self.rejected = list(rejected)
        """Some of the drafts that failed, each with its faults."""
        self.notice = notice
        """What to tell the editor, where the file page says little or no draft passed."""
        self.peoples = list(peoples)
        """The best that passed and that the model did not write, whether listed above or not."""
        self.rule: Rule | None = None
        """The one that the captions followed, if the model is rule-driven."""
