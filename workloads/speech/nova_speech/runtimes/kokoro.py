"""Kokoro's English voices, from its ONNX export."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from piper.phonemize_espeak import EspeakPhonemizer

from nova_speech.contract import Floats, Options, Setting, Stop, UnusableError, Voice, VoiceSource
from nova_speech.inference import Runner, open_session
from nova_speech.phrasing import pieces, plain
from nova_speech.sound import pcm, silence, trimmed

_RATE = 24_000
_GRAPHS = {"": "model.onnx", "float32": "model.onnx", "int8": "model_quantized.onnx"}
# A voice's name begins with its accent and its sex. Each accent has a tag, and a voice of eSpeak's.
_ACCENTS = {"a": ("American", "en-US"), "b": ("British", "en-GB")}
_SEXES = {"f": "female", "m": "male"}
_PHONEMISERS = {"en-US": "en-us", "en-GB": "en"}
# The voice that its makers grade highest.
_FIRST = "af_heart"
# Sounds that eSpeak writes, and Kokoro's English does not have.
_NEAREST = str.maketrans("ʲrxɬ", "jɹkl")
# A voice has a style for each length of input.
_STYLES = (510, 1, 256)
_CLAUSE_GAP_SECONDS, _SENTENCE_GAP_SECONDS = 0.1, 0.25


class Kokoro:
    """A folder with tokenizer.json, a graph in onnx/ and voices/NAME.bin."""

    source: VoiceSource = "preset"

    def __init__(self, options: Options) -> None:
        self._styles: dict[Voice, Floats] = {}
        paths = (options.model / "voices").glob("[ab][fm]_*.bin")
        for path in sorted(paths, key=lambda path: (path.stem != _FIRST, path.stem)):
            accent, language = _ACCENTS[path.stem[0]]
            voice = Voice(path.stem, language, _RATE, f"{accent}, {_SEXES[path.stem[1]]}")
            self._styles[voice] = _styles(path)
        self.voices: Sequence[Voice] = list(self._styles)
        self.settings: Sequence[Setting] = [
            Setting("speed", "How fast the voice speaks; 1 is its own pace.", 1, 0.5, 2)
        ]
        tokenizer = json.loads((options.model / "tokenizer.json").read_bytes())
        self._ids: dict[str, int] = tokenizer["model"]["vocab"]
        self._phonemiser = EspeakPhonemizer()
        graph = options.model / "onnx" / _GRAPHS[options.precision]
        self._session = open_session(graph, options.threads)

    def speak(
        self, text: str, voice: Voice, settings: Mapping[str, float], stop: Stop
    ) -> Iterator[bytes]:
        run, speed, gap = Runner(stop), settings["speed"], 0.0
        for sentence in self._phonemiser.phonemize(_PHONEMISERS[voice.language], plain(text)):
            known = [each for each in "".join(sentence).translate(_NEAREST) if each in self._ids]
            for piece in pieces(known):
                if not any(each.isalpha() for each in piece):
                    continue
                ids = [self._ids[each] for each in "".join(piece).strip()]
                inputs = {
                    "input_ids": np.array([[0, *ids, 0]]),
                    "style": np.array(self._styles[voice][len(ids)]),
                    "speed": np.array([speed], np.float32),
                }
                # The model opens with a third of a second of silence, which would delay a reply.
                sound = trimmed(run(self._session, inputs)[0].ravel(), _RATE)
                yield silence(gap / speed, _RATE) + pcm(sound)
                gap = _CLAUSE_GAP_SECONDS
            gap = gap and _SENTENCE_GAP_SECONDS


def _styles(path: Path) -> Floats:
    if path.stat().st_size != 4 * np.prod(_STYLES):
        raise UnusableError(f"{path} is not a whole voice of Kokoro 1.0; copy it again")
    return np.memmap(path, np.float32, "r", shape=_STYLES)
