"""One recognition stream."""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace

from nova.engine.v1 import engine_pb2 as pb
from nova_speech import noise
from nova_speech.contract import RATE, AbandonedError, Bias, Floats, Heard, Recogniser, Stop
from nova_speech.recording import WINDOW_MS, Recording, Span

# A stream that has this many finals unanswered is not read until one is.
_FINALS_WAITING = 8
# A file sent in one message is judged in parts, so that other streams keep their turn.
_PART_BYTES = RATE

Send = Callable[[pb.RecognizeResponse], Awaitable[None]]


@dataclass(frozen=True)
class _Manner:
    """All that shapes a text, apart from the audio."""

    bias: Bias = field(default_factory=Bias)
    suppress_noise: bool = False


@dataclass(frozen=True)
class _Decode:
    span: Span
    manner: _Manner
    result: asyncio.Future[Heard]


class Listener:
    """Answers with activity at once, also during a decode.

    It decodes only when asked, because the turn alone knows which speech is worth the time.
    """

    def __init__(self, recording: Recording, model: Recogniser, slot: Executor, send: Send) -> None:
        self._recording = recording
        self._model = model
        self._slot = slot
        self._send = send
        self._sending = asyncio.Lock()
        self._stop = Stop()
        self._manner = _Manner()
        self._latest: _Decode | None = None
        self._finals: asyncio.Queue[tuple[pb.Transcript, _Decode | None] | None] = asyncio.Queue(
            _FINALS_WAITING
        )

    async def serve(self, requests: AsyncIterable[pb.RecognizeRequest]) -> None:
        """Return when the requests have ended, and every final has been sent."""
        halves = [asyncio.create_task(self._read(requests)), asyncio.create_task(self._answer())]
        try:
            await asyncio.gather(*halves)
        finally:
            self._stop.request()
            for half in halves:
                half.cancel()

    async def _read(self, requests: AsyncIterable[pb.RecognizeRequest]) -> None:
        async for request in requests:
            match request.WhichOneof("kind"):
                case "pcm":
                    await self._hear(request.pcm)
                case "bias":
                    bias = Bias(tuple(request.bias.phrases), tuple(request.bias.openings))
                    self._manner = replace(self._manner, bias=bias)
                case "tuning":
                    suppress = request.tuning.suppress_noise
                    self._manner = replace(self._manner, suppress_noise=suppress)
                case "discard":
                    self._recording.discard(request.discard.before_ms)
                case "finalize":
                    end_ms = self._recording.end_ms
                    transcript = pb.Transcript(finalize_id=request.finalize.id, end_ms=end_ms)
                    await self._finals.put((transcript, self._decode(request.finalize.last_ms)))
        await self._finals.put(None)

    async def _hear(self, pcm: bytes) -> None:
        for at in range(0, len(pcm), _PART_BYTES):
            for place, odds in self._recording.add(pcm[at : at + _PART_BYTES]):
                start = place * WINDOW_MS
                activity = pb.Activity(start_ms=start, end_ms=start + WINDOW_MS, probability=odds)
                await self._write(pb.RecognizeResponse(activity=activity))

    def _decode(self, last_ms: int) -> _Decode | None:
        span, latest = self._recording.speech(last_ms), self._latest
        if span is None:
            return None
        if not (latest and latest.span.answers(span) and latest.manner == self._manner):
            result = asyncio.get_running_loop().run_in_executor(
                self._slot, self._transcribe, self._recording.sound(span), self._manner
            )
            self._latest = _Decode(span, self._manner, result)
        return self._latest

    def _transcribe(self, speech: Floats, manner: _Manner) -> Heard:
        if manner.suppress_noise:
            speech = noise.suppress(speech)
        try:
            return self._model.transcribe(speech, manner.bias, self._stop)
        except AbandonedError:
            return Heard("")

    async def _answer(self) -> None:
        while final := await self._finals.get():
            transcript, decode = final
            if decode:
                heard = await decode.result
                transcript.MergeFrom(pb.Transcript(text=heard.text, confidence=heard.confidence))
                transcript.doubtful_opening = heard.doubtful_opening
            await self._write(pb.RecognizeResponse(transcript=transcript))

    async def _write(self, response: pb.RecognizeResponse) -> None:
        async with self._sending:
            await self._send(response)
