"""Nemotron Speech Streaming, through sherpa-onnx."""

import numpy as np
from sherpa_onnx import OnlineRecognizer

from nova_speech.contract import RATE, Bias, Floats, Heard, Options, Stop

# The model emits a chunk's text only when the chunk is full; its longest is 1.12 s.
_FLUSH = np.zeros(int(1.2 * RATE), np.float32)


class Nemotron:
    """sherpa-onnx's 8-bit export. It decodes greedily, so it takes no bias."""

    def __init__(self, options: Options) -> None:
        self._recogniser = OnlineRecognizer.from_transducer(
            tokens=str(options.model / "tokens.txt"),
            encoder=str(options.model / "encoder.int8.onnx"),
            decoder=str(options.model / "decoder.int8.onnx"),
            joiner=str(options.model / "joiner.int8.onnx"),
            feature_dim=128,
            num_threads=options.threads,
        )

    def transcribe(self, speech: Floats, bias: Bias, stop: Stop) -> Heard:
        stream = self._recogniser.create_stream()
        stream.accept_waveform(RATE, np.concatenate([speech, _FLUSH]))
        stream.input_finished()
        while self._recogniser.is_ready(stream):
            stop.check()
            self._recogniser.decode_stream(stream)
        return Heard(self._recogniser.get_result(stream).strip())
