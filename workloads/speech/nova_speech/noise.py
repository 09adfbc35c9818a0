"""Noise suppression, by WebRTC's Wiener filter."""

import numpy as np

from nova_speech.contract import RATE, Floats

# Up to 12 dB. The stronger levels take more of the speech too, which a recogniser minds more.
_LEVEL = 1
# The filter's output lags by this many samples.
_DELAY = 96


def suppress(sound: Floats) -> Floats:
    """Return the sound with less steady noise, which is learned from this sound alone."""
    # Only a recogniser's environment has the package.
    from pywebrtc_audio import NoiseSuppressor

    suppressor = NoiseSuppressor(sample_rate=RATE, level=_LEVEL)
    padded: Floats = np.pad(sound, (0, _DELAY))
    return suppressor.process(padded)[_DELAY:]
