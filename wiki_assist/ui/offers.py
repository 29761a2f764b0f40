"""Drafting for one picture, and what of that the editor is offered."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wiki_assist import Answer, Article, Assistant, Caption, FileInfo, ImageSlot, Steering
from wiki_assist.captions.rules.rule import Role, Rule
from wiki_assist.evidence.names import ranked_by_text
from wiki_assist.evidence.passages import Passage
from wiki_assist.evidence.picture import AnyImage
from wiki_assist.ui.jobs import Job
from wiki_assist.ui.uploads import OwnPicture
from wiki_assist.wikitext.references import Cited

MAX_SUGGESTIONS = 3
MAX_NAMES = 14


@dataclass(frozen=True)
class Drafts:
    answer: Answer = field(default_factory=Answer)
    names: tuple[str, ...] = ()
    """Those that an editor may want to require or forbid."""
    passages: tuple[Passage, ...] = ()
    """What else the file page says, beside its description."""
    subjects: tuple[str, ...] = ()
    """Who or what an upload may show, where the editor has not said."""

    @property
    def rule(self) -> Rule | None:
        """The one that was followed. It has an agent, in case the encoder overlooked one."""
        rule = self.answer.rule
        if not rule or any(role.name in ("Agent", "Subject") for role in rule.roles):
            return rule
        return replace(rule, roles=(Role("Agent"), *rule.roles))


@dataclass(frozen=True)
class Subject:
    """A picture in its place, with the editor's words on it."""

    assistant: Assistant
    article: Article
    source: ImageSlot | FileInfo | OwnPicture
    section: int = 0
    words: str = ""

    @property
    def key(self) -> tuple[object, ...]:
        """All that its drafts depend on, but for the steering and the model."""
        article, source = self.article, self.source
        name = (source.name, source.page_url) if isinstance(source, FileInfo) else source
        return (article.host, article.title, article.page.wikitext, name, self.section, self.words)

    @property
    def image(self) -> AnyImage:
        return self.source.read() if isinstance(self.source, OwnPicture) else self.source

    def draft(self, steering: Steering, model: str, job: Job[Drafts]) -> Drafts:
        assistant = self.assistant
        job.progress = lambda: "Loading the model. Its first use downloads it…"
        checker = assistant.captioner_named(model).reader.checker
        job.progress = str
        request = assistant.request(
            self.article, self.image, self.section, steering, model, self.words
        )
        early = replace(request, on_first=lambda first: job.share(Drafts(first), "Drafting more…"))
        ticket = assistant.submit(early, model)
        job.progress = lambda: f"You are number {n} in the queue" if (n := ticket.place) > 1 else ""
        job.share(Drafts(answer := ticket.result()), "Finding the names…")
        names = dict.fromkeys(found.name for found in ranked_by_text(request.evidence, checker))
        passages = request.evidence.of_kind("machine translation", "artwork title", "categories")
        is_unnamed = isinstance(self.source, OwnPicture) and not self.words
        subjects = assistant.likely_subjects(request, model) if is_unnamed else ()
        return Drafts(answer, tuple(names)[:MAX_NAMES], tuple(passages), subjects)

    def peoples_words(self, job: Job[Drafts]) -> Drafts:
        if isinstance(self.source, OwnPicture):
            return Drafts()
        return Drafts(Answer(self.assistant.peoples_words(self.article, self.source)))

    def check(self, text: str, job: Job[Caption]) -> Caption:
        return self.assistant.check(text, self.article, self.image, self.section, self.words)


@dataclass
class Offers:
    """What the background work has found so far for one picture."""

    job: Job[Drafts] = field(default_factory=Job)
    drafts: Drafts = field(default_factory=Drafts)
    """The last that were finished, so that the controls stay until the next come."""
    usable: list[Caption] = field(default_factory=list)
    for_reference: list[Caption] = field(default_factory=list)
    rejected: list[Caption] = field(default_factory=list)
    notice: str = ""
    agrees: bool = False
    """Whether a draft is the present caption."""
    references: dict[str, Cited | None] = field(default_factory=dict)
    """For each caption that gives a reason, by its text, what the article cites for that."""
    asks_words: bool = False
    """Whether the field for the editor's own words has been opened."""
    checked: Caption | None = None
    """The editor's own caption, with its entities and faults."""
    alt_texts: dict[str, str] = field(default_factory=dict)
    """The file's alt texts in other articles, each with that article's title."""

    def take_in(
        self, job: Job[Drafts], policy: str, others: Sequence[Caption] = (), present: str = ""
    ) -> None:
        """Sort a job's drafts, and other articles' captions, by the policy on model text."""
        self.job, self.drafts = job, job.value or self.drafts
        answer = (job.value or job.so_far or Drafts()).answer
        peoples = [caption for caption in (*answer, *answer.peoples) if not caption.machine_written]
        own = answer if policy in ("allow", "warn") else peoples
        # The others go third, and only at the end, so that no suggestion changes its place.
        others, third = others if job.done else (), MAX_SUGGESTIONS - 1
        distinct: dict[str, Caption] = {}
        for caption in (*own[:third], *others, *own[third:]):
            distinct.setdefault(caption.text, caption)
        self.usable = [c for c in distinct.values() if c.text != present][:MAX_SUGGESTIONS]
        unusable = [caption for caption in answer if caption.text not in (*distinct, present)]
        self.for_reference = unusable if policy == "reference-only" else []
        self.rejected = [c for c in answer.rejected if policy != "off" or not c.machine_written]
        self.notice, self.agrees = answer.notice, present in distinct
