"""Builds the model's input. Training and serving both come through `Prompter.prompt`."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from wiki_assist.captions.prompt.relevance import relevant_sentences, subject_early
from wiki_assist.captions.prompt.spelling import Spelling
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.models.manifest import InputLimits
from wiki_assist.models.tokenizer import Tokenizer

NOTHING = "none"
"""What the model writes where its input gives no caption."""


@dataclass(frozen=True)
class Prompt:
    token_ids: list[int]
    text: str
    spelling: Spelling


class Prompter:
    def __init__(self, tokenizer: Tokenizer, limits: InputLimits) -> None:
        self.tokenizer = tokenizer
        self.limits = limits
        self._writable = lru_cache(maxsize=20_000)(self._survives_tokenizer)

    def prompt(self, evidence: Evidence, mention: Sequence[str] = (), rule: str = "") -> Prompt:
        """Build the model's input. `mention` lists the names that the caption must have."""
        limits = self.limits
        description = subject_early(evidence.description, evidence.text("title"))
        file_words = evidence.text("file name")
        about = f"{file_words} {description[:400]}"
        section = relevant_sentences(evidence.text("section"), about, limits.section_words, mention)
        fields = {
            "Must name": ("; ".join(mention), limits.title_tokens),
            "Rule": (rule, limits.section_tokens),
            "Description": (description, limits.description_tokens),
            "File": (file_words, limits.title_tokens),
            "Article": (evidence.text("title"), limits.title_tokens),
            "Section": (evidence.text("heading") or "Lead", limits.title_tokens),
            "Text": (section, limits.section_tokens),
        }
        by_authority = ("Must name", "Article", "Description", "Section", "Text", "File", "Rule")
        return self._prompt("Write the image caption.", fields, by_authority)

    def reason_prompt(self, shown: str, title: str, sentence: str) -> Prompt:
        """Build the input that asks what one sentence of an article says of the thing shown."""
        fields = {
            "Shown": (shown, self.limits.description_tokens),
            "Article": (title, self.limits.title_tokens),
            "Sentence": (sentence, self.limits.section_tokens),
        }
        return self._prompt("Why is it here?", fields, ("Article", "Sentence", "Shown"))

    def _prompt(
        self, task: str, fields: dict[str, tuple[str, int]], by_authority: Sequence[str]
    ) -> Prompt:
        """Join texts, each cut to its tokens. The first in authority decides a name's spelling."""
        # No token is longer than this, so the cut spares only work.
        texts = {
            label: unicodedata.normalize("NFC", text[: 16 * limit])
            for label, (text, limit) in fields.items()
        }
        spelling = Spelling([texts[label] for label in by_authority], self._writable)
        parts = [
            f"{label}: {self._cut(spelling.fold(texts[label]), limit)}"
            for label, (_, limit) in fields.items()
            if texts[label]
        ]
        text = f"{task} " + " | ".join(parts)
        return Prompt(self.tokenizer.encode(text), text, spelling)

    def target(self, text: str) -> list[int]:
        """Encode what a decoder must write: no opening mark, and always a closing one."""
        return [*self.tokenizer.split(text).ids, self.tokenizer.end_token]

    def spellings(self, name: str) -> tuple[tuple[int, ...], ...]:
        """List a name's tokens inside a text and, where they differ, at the start of one."""
        forms = (tuple(self.tokenizer.split(form).ids) for form in (f" {name}", name))
        return tuple(dict.fromkeys(forms)) if name else ()

    def decode(self, token_ids: list[int], spelling: Spelling) -> str:
        silent = {self.tokenizer.padding_token, self.tokenizer.end_token}
        return spelling.restore(self.tokenizer.decode([t for t in token_ids if t not in silent]))

    def _cut(self, text: str, max_tokens: int) -> str:
        """Shorten at a space: half a name or half a year would be copied as it stands."""
        offsets = self.tokenizer.split(text).offsets
        if len(offsets) <= max_tokens:
            return text
        end = offsets[max_tokens][0]
        return text[: end + 1].rpartition(" ")[0] or text[:end]

    def _survives_tokenizer(self, character: str) -> bool:
        word = f"a{character}a"
        return self.tokenizer.decode(self.tokenizer.split(word).ids) == word
