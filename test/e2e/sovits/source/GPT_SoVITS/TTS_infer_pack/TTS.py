"""Hums at a pitch that follows from the weights, for a time that follows from the request."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

RATE = 32000


class TTS_Config:
    def __init__(self, configs: dict[str, Any]) -> None:
        vars(self).update(configs["custom"])


class TTS:
    def __init__(self, configs: Any) -> None:
        assert (configs.version, configs.is_half) == ("v2", False)
        self.init_t2s_weights(configs.t2s_weights_path)
        self.init_vits_weights(configs.vits_weights_path)

    def init_t2s_weights(self, weights_path: str) -> None:
        assert Path(weights_path).exists()

    def init_vits_weights(self, weights_path: str) -> None:
        self.pitch = 100 + zlib.crc32(Path(weights_path).read_bytes()) % 200

    def run(self, inputs: dict[str, Any]) -> Iterator[tuple[int, Any]]:
        assert Path(inputs["ref_audio_path"]).exists()
        print(inputs["text"])
        letter = 0.03 * (1 + inputs["temperature"]) / inputs["speed_factor"]
        seconds = np.arange(0, letter * len(inputs["text"]), 1 / RATE)
        hum = np.sin(2 * np.pi * self.pitch * seconds)
        yield RATE, (8000 * hum).astype(np.int16)
