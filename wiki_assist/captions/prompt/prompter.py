"""Builds the model's input. Training and serving both come through `Prompter.prompt`."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wiki_assist.captions.prompt.relevance import relevant_sentences
from wiki_assist.captions.prompt.spelling import Spelling
from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.text.context import Context


@dataclass(frozen=True)
class InputLimits:
    """How much of each input the model reads; stored with its weights."""

    description_tokens: int = 64
    section_words: int = 36
    section_tokens: int = 56
    title_tokens: int = 32


@dataclass(frozen=True)
class Prompt:
    token_ids: list[int]
    text: str
    spelling: Spelling


class Prompter:
    def __init__(self, tokenizer: Any, limits: InputLimits) -> None:
        self.tokenizer = tokenizer
        self.limits = limits
        self._writable = lru_cache(maxsize=20_000)(self._survives_tokenizer)

    def prompt(self, context: Context, mention: Sequence[str] = (), rule: str = "") -> Prompt:
        """`mention` lists the names that the caption must have."""
        limits = self.limits
        description = clean_description(context.description).text
        file_words = file_name_words(context.image_name)
        about = f"{file_words} {description[:400]}"
        section = relevant_sentences(context.section, about, limits.section_words, mention)
        fields = {
            "Must name": ("; ".join(mention), limits.title_tokens),
            "Rule": (rule, limits.section_tokens),
            "Description": (description, limits.description_tokens),
            "File": (file_words, limits.title_tokens),
            "Article": (context.page_title, limits.title_tokens),
            "Section": (context.section_title or "Lead", limits.title_tokens),
            "Text": (section, limits.section_tokens),
        }
        # No token is longer than this, so the cut spares only work.
        texts = {
            label: unicodedata.normalize("NFC", text[: 16 * limit])
            for label, (text, limit) in fields.items()
        }
        by_authority = ("Must name", "Article", "Description", "Section", "Text", "File", "Rule")
        spelling = Spelling([texts[label] for label in by_authority], self._writable)
        parts = [
            f"{label}: {self._cut(spelling.fold(texts[label]), limit)}"
            for label, (_, limit) in fields.items()
            if texts[label]
        ]
        text = "Write the image caption. " + " | ".join(parts)
        return Prompt(self.encode(text), text, spelling)

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer(text)["input_ids"])

    def target(self, text: str) -> list[int]:
        """What a decoder must write: no opening mark, and always a closing one."""
        tokens = self.tokenizer(text, add_special_tokens=False)["input_ids"]
        return [*tokens, self.tokenizer.eos_token_id]

    def spellings(self, name: str) -> tuple[tuple[int, ...], ...]:
        """A name's tokens inside a text and, where they differ, at the start of one."""
        forms = self.tokenizer([f" {name}", name], add_special_tokens=False)["input_ids"]
        return tuple(dict.fromkeys(map(tuple, forms))) if name else ()

    @property
    def unwritable_tokens(self) -> list[int]:
        tokenizer = self.tokenizer
        special = {tokenizer.unk_token_id, tokenizer.pad_token_id, tokenizer.bos_token_id}
        return sorted(special - {None, tokenizer.eos_token_id})

    def decode(self, token_ids: list[int], spelling: Spelling) -> str:
        silent = {self.tokenizer.pad_token_id, self.tokenizer.eos_token_id}
        text = self.tokenizer.decode(
            [token for token in token_ids if token not in silent],
            clean_up_tokenization_spaces=False,
        )
        return spelling.restore(text)

    def _cut(self, text: str, max_tokens: int) -> str:
        """Shorten at a space: half a name or half a year would be copied as it stands."""
        encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        if len(encoded["input_ids"]) <= max_tokens:
            return text
        end = encoded["offset_mapping"][max_tokens][0]
        return text[: end + 1].rpartition(" ")[0] or text[:end]

    def _survives_tokenizer(self, character: str) -> bool:
        ids = self.tokenizer(f"a{character}a", add_special_tokens=False)["input_ids"]
        return bool(self.tokenizer.decode(ids) == f"a{character}a")
