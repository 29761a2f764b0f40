"""A model's tokenizer, which can be saved and used without importing transformers."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tokenizers

_CORE_FILE, _SPECIAL_FILE = "tokenizer.json", "special-tokens.json"


@dataclass(frozen=True)
class Tokenizer:
    core: tokenizers.Tokenizer
    end_token: int
    padding_token: int | None
    unwritable_tokens: list[int]
    """The marks for the start, padding and unknown letters, which no output may hold."""

    @classmethod
    def from_transformers(cls, loaded: Any) -> "Tokenizer":
        marks = {loaded.unk_token_id, loaded.pad_token_id, loaded.bos_token_id}
        unwritable = sorted(marks - {None, loaded.eos_token_id})
        core = loaded.backend_tokenizer
        core.no_padding()
        core.no_truncation()
        return cls(core, loaded.eos_token_id, loaded.pad_token_id, unwritable)

    @classmethod
    def read(cls, folder: Path) -> "Tokenizer":
        special = json.loads((folder / _SPECIAL_FILE).read_text("utf-8"))
        return cls(tokenizers.Tokenizer.from_file(str(folder / _CORE_FILE)), *special)

    def write(self, folder: Path) -> None:
        self.core.save(str(folder / _CORE_FILE))
        special = [self.end_token, self.padding_token, self.unwritable_tokens]
        (folder / _SPECIAL_FILE).write_text(json.dumps(special), "utf-8")

    def __len__(self) -> int:
        return int(self.core.get_vocab_size())

    def encode(self, text: str) -> list[int]:
        """Encode a model's whole input, with its opening and closing marks."""
        return list(self.core.encode(text).ids)

    def split(self, text: str) -> tokenizers.Encoding:
        """Encode a piece of text with no marks. The result has `ids` and `offsets`."""
        return self.core.encode(text, add_special_tokens=False)

    def decode(self, token_ids: list[int]) -> str:
        return str(self.core.decode(token_ids, skip_special_tokens=False))
