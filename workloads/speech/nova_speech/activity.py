"""Voice activity, by Silero."""

import importlib.metadata
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from nova_speech.contract import RATE, Floats
from nova_speech.inference import open_session

WINDOW = 512
# Silero needs the end of the previous window too; without it, it silently hears nothing.
_CONTEXT = 64

Detector = Callable[[Floats], float]
"""Takes one stream's windows in order, and says how likely each is to hold speech."""


class Silero:
    """The model that ships in its makers' package."""

    def __init__(self) -> None:
        # Importing the package would need PyTorch.
        wheel = importlib.metadata.distribution("silero-vad")
        model = Path(str(wheel.locate_file("silero_vad/data/silero_vad.onnx")))
        self._session = open_session(model, threads=1)

    def detector(self) -> Detector:
        inputs: dict[str, Any] = {
            "input": np.zeros((1, _CONTEXT), np.float32),
            "state": np.zeros((2, 1, 128), np.float32),
            "sr": np.array(RATE, np.int64),
        }

        def detect(window: Floats) -> float:
            inputs["input"] = np.hstack([inputs["input"][:, -_CONTEXT:], window[None]])
            probability, inputs["state"] = self._session.run(None, inputs)
            return float(probability.item())

        return detect
