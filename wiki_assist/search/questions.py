"""Chooses what to search for: exact questions first, and shorter ones after an empty answer."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from wiki_assist.search.query import Query, rare_words, without_qualifier
from wiki_assist.text.key_phrases import COMMON
from wiki_assist.text.words import WORD, words_of

ENOUGH_HITS = 3
"""After fewer, the next shorter question is asked too."""
ENOUGH_FILES = 150
"""With this many, nothing more is asked."""
BACK_OFF = 0.8
"""A shorter question has this share of the longer one's priority."""
PLAIN_WORD = 0.7
"""The priority of the section's most telling word in lower case. Its first name has 1."""
_FIRST = 2.0
_NAMES, _PLAIN_WORDS = 30, 8


@dataclass(frozen=True)
class Question:
    """Ways to ask for one thing, from the most exact to the shortest."""

    priority: float
    wordings: tuple[str, ...]


def section_questions(query: Query) -> list[Question]:
    """Ask for the article's subject, for the heading, and for what the section names."""
    subject = without_qualifier(query.title)
    questions = [Question(_FIRST, _backed_off(subject))]
    narrower = [query.title, f"{subject} {query.heading}"]
    questions += [Question(1.1, (wording,)) for wording in narrower]
    if rare_words(query.heading):
        questions.append(Question(0.8, _backed_off(query.heading)))
    known = set(words_of(query.title))
    names = [name for name in query.names if not known.issuperset(words_of(name.text))][:_NAMES]
    questions += [Question(name.weight / names[0].weight, _backed_off(name.text)) for name in names]
    plain = [word for word in query.phrases if word.islower() and word not in known]
    for place, word in enumerate(plain[:_PLAIN_WORDS]):
        wordings = (f"{subject} {word}", *rare_words(word))
        questions.append(Question(PLAIN_WORD - 0.05 * place, wordings))
    return questions


def typed_questions(words: str, title: str) -> list[Question]:
    """Ask for what the editor typed, by itself and with the article's subject."""
    with_subject = f"{without_qualifier(title)} {words}"
    return [Question(_FIRST, _backed_off(words)), Question(1, (with_subject,))]


def ask(
    questions: Sequence[Question], search: Callable[[str], list[str]], budget: int
) -> Iterator[tuple[str, list[str]]]:
    """Yield at most `budget` searches with their hits, the most promising first."""
    waiting = [(-question.priority, question.wordings) for question in questions]
    heapq.heapify(waiting)
    answers: dict[frozenset[str], list[str]] = {}
    while waiting and len(answers) < budget and len(set().union(*answers.values())) < ENOUGH_FILES:
        rank, (wording, *shorter) = heapq.heappop(waiting)
        words = frozenset(words_of(wording))
        # A search wants every word, so more words than an empty answer had can find nothing.
        is_hopeless = any(asked <= words and not hits for asked, hits in answers.items())
        if words and words not in answers and not is_hopeless:
            answers[words] = search(wording)
            yield wording, answers[words]
        if shorter and len(answers.get(words, ())) < ENOUGH_HITS:
            heapq.heappush(waiting, (rank * BACK_OFF, tuple(shorter)))


def _backed_off(text: str) -> tuple[str, ...]:
    """List the text, the two rarest words of a long one, and then its rarest word alone."""
    words = list(dict.fromkeys(WORD.findall(text)))
    telling = rare_words(text, COMMON)[:2]
    pairs = [" ".join(word for word in words if word in telling)] if len(telling) == 2 else []
    return text, *(pairs if len(words) > 2 else []), *rare_words(text)[:1]
