"""Moonshine, from its ONNX export."""

import functools
import json

import numpy as np
from tokenizers import Tokenizer

from nova_speech.contract import RATE, Bias, Floats, Heard, Options, Stop
from nova_speech.inference import Runner, open_session
from nova_speech.lexicon import Lexicon
from nova_speech.search import Tokens, search


class Moonshine:
    """The 8-bit export of a Moonshine model."""

    def __init__(self, options: Options) -> None:
        graphs = options.model / "onnx"
        self._encoder = open_session(graphs / "encoder_model_quantized.onnx", options.threads)
        self._decoder = open_session(
            graphs / "decoder_model_merged_quantized.onnx", options.threads
        )
        self._no_past = {
            each.name: np.zeros((1, each.shape[1], 0, each.shape[3]), np.float32)
            for each in self._decoder.get_inputs()
            if each.name.startswith("past_key_values")
        }
        config = json.loads((options.model / "config.json").read_bytes())
        tokenizer = Tokenizer.from_file(str(options.model / "tokenizer.json"))
        self._tokens = Tokens(
            config["bos_token_id"],
            config["eos_token_id"],
            tokenizer.decode,
            lambda text: tokenizer.encode(text, add_special_tokens=False).ids,
        )
        self._lexicon = functools.lru_cache(4)(Lexicon)

    def transcribe(self, speech: Floats, bias: Bias, stop: Stop) -> Heard:
        run = Runner(stop)
        (heard,) = run(self._encoder, {"input_values": speech[None]})
        past = dict(self._no_past)

        def step(rows: list[int], tokens: list[int]) -> Floats:
            first = not any(each.size for each in past.values())
            past.update({name: each[rows] for name, each in past.items()})
            fresh = {
                "input_ids": np.array(tokens)[:, None],
                "encoder_hidden_states": heard.repeat(len(rows), axis=0),
                "use_cache_branch": np.array([not first]),
            }
            logits, *present = run(self._decoder, past | fresh)
            for name, each in zip(self._no_past, present, strict=True):
                # The graph computes the speech's keys and values only on the first step.
                if first or ".decoder." in name:
                    past[name] = each
            odds = logits[:, -1] - logits[:, -1].max(axis=1, keepdims=True)
            return np.asarray(odds - np.log(np.exp(odds).sum(axis=1, keepdims=True)))

        return search(step, self._tokens, self._lexicon(bias), len(speech) / RATE)
