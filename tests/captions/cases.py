"""Runs made-up drafts through the real checks and ranking."""

from wiki_assist.captions.candidates.candidate import Draft
from wiki_assist.captions.checks.fault import Case
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.captions.selection import select_captions
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.backend import Backend
from wiki_assist.models.recognizer import shared_recognizer


def case_of(context, steering=None):
    return Case(gather_evidence(context), steering or Steering(), shared_recognizer(Backend()))


def ranked(context, ranker, *drafts):
    """The earlier a text, the more the model likes it."""
    drafts = [
        Draft(draft, -1.0 - 3 * rank, 6) if isinstance(draft, str) else draft
        for rank, draft in enumerate(drafts)
    ]
    return select_captions(drafts, case_of(context), ranker or Ranker())
