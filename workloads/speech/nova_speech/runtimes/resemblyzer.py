"""Resemblyzer's GE2E voice encoder: three LSTM layers over a mel spectrogram."""

import hashlib
import importlib.metadata

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nova_speech.contract import RATE, Floats, Options
from nova_speech.runtimes import resemblyzer_weights

_FRAME, _HOP, _BANDS = 400, 160, 40
_LAYERS = 3
# It was trained on stretches of this many frames.
_STRETCH = 160
_STEP = 80
# Its input is power, not the logarithm, so a voice must always come at one level.
_LEVEL = 10 ** (-30 / 20)
# Part of the identity. Raise it with any change that moves the vectors.
_METHOD = 1


class Resemblyzer:
    """The weights that ship in its makers' package."""

    # One stranger's clip in a thousand reaches this; docs/performance.md has the method.
    threshold = 0.74
    margin = 0.05

    def __init__(self, options: Options) -> None:
        # Importing the package would need PyTorch.
        wheel = importlib.metadata.distribution("resemblyzer")
        checkpoint = wheel.locate_file("resemblyzer/pretrained.pt").read_bytes()  # type: ignore[attr-defined]
        self.identity = f"ge2e-{_METHOD}-{hashlib.sha256(checkpoint).hexdigest()[:16]}"
        self._weights = resemblyzer_weights.read(checkpoint)
        self._filters = _mel_filters()

    def embed(self, speech: Floats) -> Floats:
        power = self._spectrogram(speech * (_LEVEL / max(float(speech.std()), 1e-6)))
        length = min(_STRETCH, len(power))
        spare = len(power) - length
        starts = np.linspace(0, spare, 1 + round(spare / _STEP)).astype(int)
        # It errs differently on the sound as heard and on a drier, louder copy, so both count.
        views = (power, 4 * _dried(power))
        stretches = [view[start : start + length] for view in views for start in starts]
        vectors = self._encode(np.stack(stretches, 1))
        mean: Floats = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).mean(0)
        # No element is negative, which alone would make any two voices alike.
        mean -= mean.mean()
        return mean

    def _spectrogram(self, speech: Floats) -> Floats:
        frames = sliding_window_view(np.pad(speech, _FRAME // 2), _FRAME)[::_HOP]
        power = np.abs(np.fft.rfft(frames * np.hanning(_FRAME + 1)[:-1])) ** 2
        return power.astype(np.float32) @ self._filters

    def _encode(self, frames: Floats) -> Floats:
        """Take frames by time, stretch and band, and return a vector for each stretch."""
        weights = self._weights
        for layer in range(_LAYERS):
            inward, onward = (
                weights[f"lstm.weight_ih_l{layer}"],
                weights[f"lstm.weight_hh_l{layer}"],
            )
            bias = weights[f"lstm.bias_ih_l{layer}"] + weights[f"lstm.bias_hh_l{layer}"]
            steps = (frames.reshape(-1, frames.shape[2]) @ inward.T + bias).reshape(
                *frames.shape[:2], -1
            )
            hidden = cell = np.zeros((frames.shape[1], onward.shape[1]), np.float32)
            frames = np.empty((len(steps), *hidden.shape), np.float32)
            for time, step in enumerate(steps):
                gates = (step + (onward @ hidden.T).T).reshape(len(hidden), 4, -1)
                opened = 0.5 + 0.5 * np.tanh(0.5 * gates)
                cell = opened[:, 1] * cell + opened[:, 0] * np.tanh(gates[:, 2])
                frames[time] = hidden = opened[:, 3] * np.tanh(cell)
        # The state wavers from frame to frame, long after it has found the voice.
        settled = frames[len(frames) // 2 :].mean(0)
        vectors: Floats = settled @ weights["linear.weight"].T + weights["linear.bias"]
        return vectors.clip(min=0)


def _dried(power: Floats) -> Floats:
    """Subtract steady noise, and reverberation that falls 60 dB in 0.4 s, from 40 ms on."""
    late = np.zeros_like(power)
    for time in range(4, len(power)):
        late[time] = 0.71 * late[time - 1] + 0.29 * power[time - 4]
    dry: Floats = np.maximum(power - 0.1 * late - np.percentile(power, 5, axis=0), 0.05 * power)
    return dry.astype(np.float32)


def _mel_filters() -> Floats:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz, as librosa's are."""
    knee, octave = 15, np.log(6.4) / 27
    mels = np.linspace(0, knee + np.log(RATE / 2000) / octave, _BANDS + 2)
    edges = np.where(mels < knee, mels * 1000 / knee, 1000 * np.exp(octave * (mels - knee)))
    hertz = np.fft.rfftfreq(_FRAME, 1 / RATE)
    triangles = [
        np.interp(hertz, edges[band : band + 3], [0, 2 / (edges[band + 2] - edges[band]), 0])
        for band in range(_BANDS)
    ]
    return np.array(triangles, np.float32).T
