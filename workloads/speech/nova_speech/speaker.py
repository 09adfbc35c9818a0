"""nova.engine.v1.SpeakerService."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np

from nova.engine.v1 import engine_pb2, speaker_pb2
from nova.engine.v1.speaker_pb2_grpc import SpeakerServiceServicer
from nova_speech.activity import WINDOW, Detector
from nova_speech.contract import RATE, Embedder, Floats
from nova_speech.service import Context, Engine

_LONGEST_SECONDS = 60
_SPEECH = 0.5
# These count windows. Words begin and end softly, so some sound is kept around the speech.
_EDGE = 2
_LEAST_SPEECH = 4
_MOST_SPEECH = 10 * RATE // WINDOW


class Speaker(Engine, SpeakerServiceServicer):
    """Serves an embedder. Calls take turns, and one that is cancelled as it waits costs nothing."""

    def __init__(
        self,
        description: engine_pb2.DescribeResponse,
        model: Embedder,
        detector: Callable[[], Detector],
    ) -> None:
        super().__init__(description)
        self._model = model
        self._detector = detector
        self._slot = ThreadPoolExecutor(1)

    async def Embed(
        self, request: speaker_pb2.EmbedRequest, context: Context
    ) -> speaker_pb2.EmbedResponse:
        if len(request.pcm) % 2 or len(request.pcm) > 2 * RATE * _LONGEST_SECONDS:
            cause = f"send whole 16-bit samples at 16 kHz, {_LONGEST_SECONDS} seconds at most"
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, cause)
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._slot, self.embed, request.pcm)

    def embed(self, pcm: bytes) -> speaker_pb2.EmbedResponse:
        model = self._model
        answer = speaker_pb2.EmbedResponse(
            model=model.identity, threshold=model.threshold, margin=model.margin
        )
        speech, windows = _without_pauses(pcm, self._detector())
        if windows >= _LEAST_SPEECH:
            vector = model.embed(speech)
            if 0 < (length := np.linalg.norm(vector)) < np.inf:
                answer.vector.extend(vector / length)
                answer.speech_ms = 1000 * windows * WINDOW // RATE
        return answer


def _without_pauses(pcm: bytes, detect: Detector) -> tuple[Floats, int]:
    """Return the speech with its edges, and how many windows the speech itself fills."""
    samples = np.frombuffer(pcm, "<i2", len(pcm) // (2 * WINDOW) * WINDOW)
    windows = samples.reshape(-1, WINDOW) / np.float32(32768)
    kept = np.zeros(len(windows), np.bool_)
    count = 0
    for place, window in enumerate(windows):
        if count == _MOST_SPEECH:
            break
        if detect(window) >= _SPEECH:
            kept[max(place - _EDGE, 0) : place + _EDGE + 1] = True
            count += 1
    return windows[kept].ravel(), count
