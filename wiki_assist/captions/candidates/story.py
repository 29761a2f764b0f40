"""Completes an editor's few words with the full names and roles that a story gives."""

from itertools import dropwhile, pairwise

import regex

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.names import entities_in
from wiki_assist.models.checker import Checker
from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.names import find_names
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import FUNCTION_WORDS, MONTH, WORD, content_words, words_of

MAX_WORDS = 15
"""More words than this are a caption already."""
MAX_SENTENCES = 4
"""How many of the first sentences with each word are read for names."""
_TENURE = r"(?:(?i:former|then|ex|late|acting|interim|deputy|incoming|outgoing|assistant)[ -])?"
_CALLING = (
    r"(?!after|under|whether|either|neither|however|together|later|earlier)"
    r"(?:\p{Ll}{3,}(?:[eo]r|ist|ian|[ae]nt|man|ary|ee)|coach|chief|captain|star|judge)"
)
_TITLE = r"(?:\p{Lu}[\p{L}.-]*(?<!\p{Ll}{4}\.) (?:of |for )?){1,5}(?<!of |for )"
_ROLE = regex.compile(rf"(?<![\w'’-]){_TENURE}{_TITLE}(?:{_TENURE}(?:head )?{_CALLING} )?$")
_NO_TITLE = regex.compile(
    rf"(?i:{'|'.join(sorted(FUNCTION_WORDS))})|But|If|When|While|After|Before|Since|Although|Both|"
    rf"Now|Even|Like|Later|Earlier|Meanwhile|\w{{4,15}}ly|\w{{3,6}}day|{MONTH}|Mrs?\.?|Ms\.?"
)
"""Words that have a capital before a name for another reason."""
_SHORT_TITLE = regex.compile(r"C\p{Lu}O|M\p{Lu}?P|\p{Lu}\p{Ll}{1,3}\.")
_BEFORE_A_WHOLE_NAME = regex.compile(r"(?i)(?:^|[,;&]|ing|\b(?:and|with|of|to|by)) *$")
_RUN = regex.compile(r"\p{Lu}[\p{L}.'’-]*(?: \p{Lu}[\p{L}.'’-]*)*")


def completed_words(evidence: Evidence, checker: Checker) -> str:
    """Turn "bush and ortiz" into "President George W. Bush and David Ortiz".

    A surname that the story gives to two people stays as it is, and so does one after another
    word, since "Lady Roe" need not be the story's Roe.
    """
    typed, story = evidence.text("editor's words"), evidence.text("article")
    if not evidence.is_story or not 0 < len(words_of(typed)) <= MAX_WORDS:
        return ""
    sentences = _sentences_with(typed, story)
    found = entities_in("\n".join(sentences), checker)
    people = [_without_opener(name.name, story) for name in found if name.type == "PER"]

    def in_full(run: regex.Match[str]) -> str:
        name = regex.sub(r"['’]s?$", "", run[0])
        words = words_of(name)
        own = [p for p in people if words_of(p)[-1] == words[-1] and set(words) <= set(words_of(p))]
        whole = {words_of(person)[0]: person for person in sorted(own) if " " in person}
        if len(whole) != 1 or not _BEFORE_A_WHOLE_NAME.search(run.string[: run.start()]):
            return run[0]
        return _with_role(whole.popitem()[1], story) + run[0].removeprefix(name)

    return _RUN.sub(in_full, _with_capitals(typed, sentences, story))


def _sentences_with(typed: str, story: str) -> list[str]:
    """List the first sentences that have one of the typed words in a name."""
    found: dict[str, list[str]] = {word[0].casefold(): [] for word in content_words(typed)}
    for sentence in split_sentences(story):
        named = {word for name in find_names(sentence) for word in words_of(name[0])}
        for word in named.intersection(found):
            found[word].append(sentence)
    return list(dict.fromkeys(own for some in found.values() for own in some[:MAX_SENTENCES]))


def _with_capitals(typed: str, sentences: list[str], story: str) -> str:
    """Spell a word as the story does, where it is part of a name and nothing else there."""
    spellings = {word[0].casefold(): word[0] for s in sentences for word in content_words(s)}
    written = WORD.findall(story)
    alone = regex.split(r",? and |, ", typed)
    pairs = pairwise(spellings.get(word, word) for word in WORD.findall(typed))
    paired = {word for pair in pairs if " ".join(pair) in story for word in pair}

    def respelt(word: regex.Match[str]) -> str:
        spelling = spellings.get(word[0], word[0])
        is_name = word[0] in alone or not is_ordinary_word(spelling) or written.count(spelling) > 1
        return spelling if spelling in paired or (is_name and word[0] not in written) else word[0]

    return WORD.sub(respelt, typed)


def _without_opener(name: str, story: str) -> str:
    """Drop a word that only opened the sentence, as in "Meanwhile Jane Roe"."""
    first, _, rest = name.partition(" ")
    is_inside = regex.search(rf"[\p{{L}},] {regex.escape(name)}", story)
    is_opener = regex.match(r"\p{Lu}\p{Ll}+ ", rest) and is_ordinary_word(first) and not is_inside
    return rest if is_opener else name


def _with_role(name: str, story: str) -> str:
    """Put before a name the title that its first mention has: "Mayor", "former Ajax coach"."""
    start = max(0, story.find(name))
    found = _ROLE.search(story[max(0, start - 100) : start])
    role = found[0].split() if found else []
    role = list(dropwhile(_NO_TITLE.fullmatch, role))
    last = role[-1] if role else "."
    is_title = _SHORT_TITLE.fullmatch(last) or (is_ordinary_word(last) and not last.isupper())
    return " ".join([*role, name]) if is_title else name
