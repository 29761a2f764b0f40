"""Asks the model for one picture's captions, together with what its steering controls show."""

from dataclasses import dataclass, replace

from wiki_assist.assistant import Assistant
from wiki_assist.captions.caption import Answer, Caption
from wiki_assist.captions.rules.rule import Rule
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.names import ranked_by_text
from wiki_assist.evidence.picture import AnyImage
from wiki_assist.ui.jobs import Job
from wiki_assist.ui.steering import with_agent
from wiki_assist.wiki.article import Article

MAX_SUGGESTIONS = 3
MAX_NAMES = 14


@dataclass(frozen=True)
class Drafts:
    captions: Answer
    rule: Rule | None
    """The one that the captions followed."""
    names: list[str]
    """Those that an editor may want to require or forbid."""


@dataclass(frozen=True)
class Drafting:
    assistant: Assistant
    article: Article
    image: AnyImage
    section: int
    words: str
    steering: Steering
    model: str

    def __call__(self, job: Job[Drafts]) -> Drafts:
        assistant, model = self.assistant, self.model
        job.progress = lambda: "Loading the model. Its first use downloads it…"
        captioner = assistant.captioner_named(model)
        job.progress = str
        request = assistant.request(
            self.article, self.image, self.section, self.steering, model, self.words
        )
        rule = captioner.reader.rule(request)
        ruled = replace(request, steering=replace(self.steering, rule=rule))
        ticket = assistant.submit(ruled, model)
        job.progress = lambda: f"You are number {n} in the queue" if (n := ticket.place) > 1 else ""
        captions = ticket.result()
        names = ranked_by_text(request.evidence, assistant.captions.recognizer)[:MAX_NAMES]
        return Drafts(captions, rule and with_agent(rule), [entity.name for entity in names])


def suggestions_of(drafts: list[Caption], elsewhere: list[Caption], present: str) -> list[Caption]:
    """Choose three at most. Another article's caption goes third, as it may arrive last."""
    ordered = [*drafts[: MAX_SUGGESTIONS - 1], *elsewhere, *drafts[MAX_SUGGESTIONS - 1 :]]
    distinct: dict[str, Caption] = {}
    for caption in ordered:
        distinct.setdefault(caption.text, caption)
    distinct.pop(present, None)
    return list(distinct.values())[:MAX_SUGGESTIONS]
