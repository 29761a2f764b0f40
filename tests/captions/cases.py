"""Runs made-up drafts through the real checks and ranking."""

from wiki_assist.captions.candidates.candidate import Draft
from wiki_assist.captions.checks.fault import Case
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.captions.selection import Selection
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import shared_checker


def case_of(context, *passages):
    return Case(gather_evidence(context, passages), shared_checker(Backend()))


def ranked(context, ranker, *texts, reasons=(), passages=(), steering=None):
    """The earlier a text, the more the model likes it. `reasons` are drafted from each sentence."""
    drafts = [Draft(text, -1.0 - 3 * rank, 6) for rank, text in enumerate(texts)]
    case = case_of(context, *passages)
    selection = Selection(drafts, case, steering or Steering(), ranker or Ranker())
    for likelihood, sentence in selection.sentences():
        selection.add_reasons(likelihood, sentence, [Draft(text, -1.0, 12) for text in reasons])
    return selection.answer()
