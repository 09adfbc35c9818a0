"""Turns what a model makes into what the contract carries."""

import numpy as np

from nova_speech.contract import Floats

# 40 dB under the peak is silence, and a margin keeps the breath of a consonant.
_SILENT = 0.01
_MARGIN_SECONDS = 0.05


def pcm(sound: Floats) -> bytes:
    """Encode samples from -1 to 1."""
    if not np.isfinite(sound).all():
        raise FloatingPointError("the model's sound is not a number; choose a wider precision")
    return (np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes()


def silence(seconds: float, rate: int) -> bytes:
    return bytes(2 * int(seconds * rate))


def trimmed(sound: Floats, rate: int) -> Floats:
    """Drop the silence at both ends."""
    level = np.abs(sound)
    heard = np.flatnonzero(level > _SILENT * level.max(initial=0))
    if not len(heard):
        return sound
    margin = int(_MARGIN_SECONDS * rate)
    return sound[max(0, heard[0] - margin) : heard[-1] + margin]
