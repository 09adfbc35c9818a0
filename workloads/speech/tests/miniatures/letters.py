"""A Qwen tokenizer that has only single bytes and special tokens."""

import json
from pathlib import Path
from typing import Any

from tokenizers.pre_tokenizers import ByteLevel
from transformers import Qwen2Tokenizer


def tokenizer(folder: Path, special: list[str]) -> Any:
    vocabulary = {letter: number for number, letter in enumerate(sorted(ByteLevel.alphabet()))}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    (folder / "merges.txt").write_text("#version: 0.2\n")
    return Qwen2Tokenizer(
        folder / "vocab.json", folder / "merges.txt", additional_special_tokens=special
    )
