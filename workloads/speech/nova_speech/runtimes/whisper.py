"""Whisper on the CPU, at a cost that follows the length of the speech.

Whisper was trained on 30 seconds, padded with silence, and repeats itself when the padding is cut
off. So a few frames stay, spread over the padding, and attention counts each as many times as the
frames that it stands for.
"""

import functools
import json

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from nova_speech.contract import RATE, Bias, Floats, Heard, Options, Stop
from nova_speech.inference import Runner, open_session
from nova_speech.lexicon import Lexicon
from nova_speech.search import Tokens, search

_FFT = 400
_HOP = 160
_FRAME = 2 * _HOP
_WINDOW_FRAMES = 1500
# The padding next to the speech is kept whole; the rest is sampled. Models deeper than base drop
# a sentence's last words unless they see two seconds of it.
_NEAR_FRAMES = 16
_NEAR_FRAMES_WHEN_DEEP = 100
_BASE_LAYERS = 6
_FAR_FRAMES = 32
_HIDDEN = np.float32(-1e9)


class Whisper:
    """A checkpoint that whisper_convert has prepared."""

    def __init__(self, options: Options) -> None:
        folder = options.model
        generation = json.loads((folder / "generation_config.json").read_bytes())
        shape = json.loads((folder / "config.json").read_bytes())
        self._filters = _mel_filters(shape["num_mel_bins"])
        deep = shape["encoder_layers"] > _BASE_LAYERS
        self._near = _NEAR_FRAMES_WHEN_DEEP if deep else _NEAR_FRAMES
        self._encoder = open_session(folder / "encoder.onnx", options.threads)
        self._decoder = open_session(folder / "decoder.onnx", options.threads)
        self._embeddings = np.load(folder / "tokens.npy", mmap_mode="r")
        self._positions = np.load(folder / "positions.npy")
        self._lexicon = functools.lru_cache(4)(Lexicon)

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        start, end = generation["no_timestamps_token_id"], generation["eos_token_id"]
        self._tokens = Tokens(
            start,
            end,
            tokenizer.decode,
            lambda text: tokenizer.encode(f" {text}", add_special_tokens=False).ids,
        )
        self._opening = [generation["decoder_start_token_id"]]
        if generation.get("is_multilingual"):
            self._opening += map(tokenizer.token_to_id, ("<|en|>", "<|transcribe|>"))
        self._never = np.zeros(len(self._embeddings), np.float32)
        self._never[generation["suppress_tokens"]] = self._never[end + 1 :] = _HIDDEN

    def transcribe(self, speech: Floats, bias: Bias, stop: Stop) -> Heard:
        run = Runner(stop)
        # Four frames on, the convolutions no longer reach the speech: every later frame is alike.
        silent = min(len(speech) // _FRAME + 4, _WINDOW_FRAMES - 1)
        places, log_weights = sample_window(silent + self._near)
        heard = run(
            self._encoder,
            {
                "mel": self._log_mel(speech, silent + 3),
                "frames": np.minimum(places, silent),
                "places": places,
                "log_weights": log_weights,
            },
        )
        inputs = {f"heard{i}": each for i, each in enumerate(heard)} | {"log_weights": log_weights}
        said = [each[:, :0] if i % 2 else each[..., :0] for i, each in enumerate(heard)]
        # All guesses share one growing cache. Each row of the mask shows a guess its own past.
        mask = np.zeros((1, 0), np.float32)
        position = 0

        def step(rows: list[int], tokens: list[int]) -> Floats:
            nonlocal said, mask, position
            if position == 0:
                tokens = self._opening + tokens
                position = len(tokens)
                positions = self._positions[:position]
                mask = np.triu(np.full((position, position), _HIDDEN), 1)
            else:
                positions = self._positions[position]
                position += 1
                own = _HIDDEN * (1 - np.eye(len(rows), dtype=np.float32))
                mask = np.hstack([mask[rows], own])
            wanted = np.arange(len(tokens) - len(rows), len(tokens))
            embedded = self._embeddings[tokens].astype(np.float32) + positions
            past = {f"said{i}": each for i, each in enumerate(said)}
            fresh = {"embedded": embedded, "mask": mask, "rows": wanted}
            *said, odds = run(self._decoder, inputs | past | fresh)
            mask = mask[wanted]
            return odds + self._never

        return search(step, self._tokens, self._lexicon(bias), len(speech) / RATE)

    def _log_mel(self, speech: Floats, frames: int) -> Floats:
        """Whisper's features, of speech brought to one loudness however far away the speaker is."""
        level = speech * (0.5 / max(float(np.abs(speech).max()), 1e-4))
        padded = np.pad(level, (_FFT // 2, max(0, frames * _FRAME - len(speech)) + _FFT // 2))
        windows = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[::_HOP][: 2 * frames]
        power = np.abs(np.fft.rfft(windows * np.hanning(_FFT + 1)[:-1])) ** 2
        mel = np.log10(np.maximum(self._filters @ power.T, 1e-10))
        return np.asarray([(np.maximum(mel, mel.max() - 8) + 4) / 4], np.float32)


def sample_window(whole: int) -> tuple[NDArray[np.int64], Floats]:
    """Choose all the first places, then a few, and the log of how many each stands for."""
    whole = min(whole, _WINDOW_FRAMES)
    far = np.linspace(whole, _WINDOW_FRAMES, _FAR_FRAMES + 1).astype(np.int64)
    edges = np.union1d(np.arange(whole), far)
    return (edges[:-1] + edges[1:]) // 2, np.log(np.diff(edges)).astype(np.float32)


def _mel_filters(bands: int) -> Floats:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz (15 mels)."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / growth, bands + 2)
    corners = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * growth))
    hertz = np.fft.rfftfreq(_FFT, 1 / RATE)
    triangles = np.lib.stride_tricks.sliding_window_view(corners, 3)
    return np.array(
        [np.interp(hertz, at, [0, 2 / (at[2] - at[0]), 0]) for at in triangles], np.float32
    )
