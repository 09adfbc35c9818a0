"""Piper voices."""

import functools
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from piper import PiperConfig, PiperVoice

from nova_speech.contract import Options, Setting, Stop, UnusableError, Voice, VoiceSource
from nova_speech.inference import Runner, open_session
from nova_speech.phrasing import pieces, plain

_PEAK = 0.9 * 32767
_SENTENCE_GAP_SECONDS = 0.15


class Piper:
    """Every voice in a folder: NAME.onnx beside NAME.onnx.json."""

    source: VoiceSource = "preset"

    def __init__(self, options: Options) -> None:
        self._threads = options.threads
        self._loaded = functools.lru_cache(2)(self._load)
        self._speakers: dict[Voice, tuple[Path, int]] = {}
        for path in sorted(options.model.rglob("*.onnx")):
            config = _config(path)
            language = config.get("language", {}).get("code", config["espeak"]["voice"])
            for speaker, number in (config.get("speaker_id_map") or {"": 0}).items():
                name = f"{path.stem}/{speaker}" if speaker else path.stem
                voice = Voice(name, language.replace("_", "-"), config["audio"]["sample_rate"])
                self._speakers[voice] = path, number
        if not self._speakers:
            raise UnusableError(f"{options.model} has no voice; add NAME.onnx and NAME.onnx.json")
        self.voices: Sequence[Voice] = list(self._speakers)
        self.settings: Sequence[Setting] = [
            Setting("speed", "How fast the voice speaks; 1 is its own pace.", 1, 0.5, 2),
            Setting("variation", "How much its tone and rhythm vary; 1 is as trained.", 1, 0, 1.5),
        ]

    def _load(self, path: Path) -> Any:
        config = PiperConfig.from_dict(_config(path))
        return PiperVoice(session=open_session(path, self._threads), config=config)

    def speak(
        self, text: str, voice: Voice, settings: Mapping[str, float], stop: Stop
    ) -> Iterator[bytes]:
        run = Runner(stop)
        path, speaker = self._speakers[voice]
        model = self._loaded(path)
        config, variation = model.config, settings["variation"]
        scales = [
            config.noise_scale * variation,
            config.length_scale / settings["speed"],
            config.noise_w_scale * variation,
        ]
        inputs: dict[str, Any] = {"scales": np.array(scales, np.float32)}
        if config.num_speakers > 1:
            inputs["sid"] = np.array([speaker])
        gap = b""
        for sentence in model.phonemize(plain(text)):
            for piece in pieces(sentence):
                ids = model.phonemes_to_ids(piece)
                inputs |= {"input": np.array([ids]), "input_lengths": np.array([len(ids)])}
                sound = run(model.session, inputs)[0].ravel()
                gain = _PEAK / max(float(np.abs(sound).max()), 0.05)
                yield gap + (sound * gain).astype("<i2").tobytes()
                gap = b""
            gap = bytes(2 * int(_SENTENCE_GAP_SECONDS * voice.rate))


def _config(model: Path) -> Any:
    return json.loads(model.with_suffix(".onnx.json").read_bytes())
