"""Encoders from sentence-transformers, such as MiniLM, BGE and Arctic Embed, exported to ONNX."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from nova_speech.contract import Floats, Options, UnusableError
from nova_speech.inference import open_session

# More than a passage has, and what every such encoder takes.
_MOST_TOKENS = 256
_MOST_CHARACTERS = 16 * _MOST_TOKENS


class OnnxEmbedding:
    """Reads one text at a time: in int8, a batch's other texts would change a vector."""

    def __init__(self, options: Options) -> None:
        name = "model.onnx" if options.precision == "float32" else "model_quantized.onnx"
        graph = options.model / "onnx" / name
        try:
            # One thread, so that indexing a library leaves the other cores to a spoken turn.
            self._session = open_session(graph, 1)
            self._tokenizer = Tokenizer.from_file(str(options.model / "tokenizer.json"))
            pooling = _settings(options.model / "1_Pooling" / "config.json")
            prompts = _settings(options.model / "config_sentence_transformers.json").get("prompts")
        except Exception as error:
            raise UnusableError(f"{options.model} is damaged ({error}); fetch it again") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._inputs = {each.name for each in self._session.get_inputs()}
        if not self._inputs <= {"input_ids", "attention_mask", "token_type_ids"}:
            raise UnusableError(f"{graph} is not a text encoder; use an embedding model's export")
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        self._first_token = bool(pooling.get("pooling_mode_cls_token"))
        prompts = prompts or {}
        self._before_query = prompts.get("query", "")
        self._before_passage = prompts.get("document") or prompts.get("passage", "")
        digest = hashlib.sha256(f"{self._first_token} {self._before_passage}".encode())
        with graph.open("rb") as weights:
            while block := weights.read(1 << 20):
                digest.update(block)
        self.identity = f"onnx-{digest.hexdigest()[:16]}"

    def embed_text(self, text: str, query: bool) -> Floats:
        prompt = self._before_query if query else self._before_passage
        ids = np.array([self._tokenizer.encode(prompt + text[:_MOST_CHARACTERS]).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        inputs = {name: given[name] for name in self._inputs}
        states = self._session.run([self._output], inputs)[0][0]
        if states.ndim == 2:
            states = states[0] if self._first_token else states.mean(axis=0)
        return np.asarray(states, np.float32)


def _settings(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
