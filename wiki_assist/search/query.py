"""What a search asks for, as words and as texts for the encoder."""

from dataclasses import dataclass
from functools import cached_property

from wiki_assist.search.section_names import Name, section_names
from wiki_assist.text.key_phrases import COMMON, key_phrases
from wiki_assist.text.rarity import rarity
from wiki_assist.text.words import plain_words

_DIGEST_WORDS = 24


@dataclass(frozen=True)
class Query:
    title: str = ""
    heading: str = ""
    body: str = ""
    links: tuple[str, ...] = ()

    @classmethod
    def of_text(cls, text: str) -> "Query":
        return cls(text, "", text)

    @property
    def topic(self) -> str:
        return ", ".join(filter(None, [self.heading, self.title]))

    @cached_property
    def phrases(self) -> list[str]:
        """The whole section's names and words, the most telling first."""
        return key_phrases(self.body)

    @cached_property
    def names(self) -> list[Name]:
        return section_names(self.body, self.links)

    @property
    def views(self) -> list[str]:
        """Three texts for the encoder, which reads 64 tokens: topic, opening and key phrases."""
        digest = " ".join(", ".join(self.phrases).split()[:_DIGEST_WORDS])
        opening = " ".join(self.body.split()[:60])
        return [text or self.topic or opening for text in (self.topic, opening, digest)]

    @property
    def search_words(self) -> list[str]:
        words = plain_words(" ".join([self.topic, *self.phrases]))
        return [word for word in dict.fromkeys(words) if rarity(word) > COMMON][:80]
