"""One recognition stream."""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable
from dataclasses import dataclass

from nova.engine.v1 import engine_pb2 as pb
from nova_speech.contract import RATE, Heard
from nova_speech.decoding import Decoder, Job
from nova_speech.recording import WINDOW_MS, Recording, Span

# In windows: how much unbroken speech comes between interim texts, at least.
_INTERIM_EVERY = 1000 // WINDOW_MS
# A stream that has this many finals unanswered is not read until one is.
_FINALS_WAITING = 8
# A file sent in one message is judged in parts, so that other streams keep their turn.
_PART_BYTES = RATE

Send = Callable[[pb.RecognizeResponse], Awaitable[None]]


@dataclass(frozen=True)
class _Decode:
    span: Span
    job: Job


class Listener:
    """Answers with activity at once, and with text when a decode ends."""

    def __init__(self, recording: Recording, decoder: Decoder, send: Send) -> None:
        self._recording = recording
        self._decoder = decoder
        self._send = send
        self._sending = asyncio.Lock()
        self._phrases: tuple[str, ...] = ()
        self._latest: _Decode | None = None
        self._tasks: dict[asyncio.Task[None], Job | None] = {}
        self._finals: list[asyncio.Task[None]] = []

    async def serve(self, requests: AsyncIterable[pb.RecognizeRequest]) -> None:
        """Return when the requests have ended, and every final has been sent."""
        try:
            async for request in requests:
                match request.WhichOneof("kind"):
                    case "pcm":
                        await self._hear(request.pcm)
                    case "bias":
                        self._phrases = tuple(request.bias.phrases)
                    case "discard":
                        self._recording.discard(request.discard.before_ms)
                    case "finalize":
                        self._finalize(request.finalize.id)
                while self._finals and (
                    self._finals[0].done() or len(self._finals) > _FINALS_WAITING
                ):
                    await self._finals.pop(0)
            await asyncio.gather(*self._finals)
        finally:
            for task, job in list(self._tasks.items()):
                task.cancel()
                if job:
                    job.cancel()

    async def _hear(self, pcm: bytes) -> None:
        for at in range(0, len(pcm), _PART_BYTES):
            for place, odds in self._recording.add(pcm[at : at + _PART_BYTES]):
                start = place * WINDOW_MS
                activity = pb.Activity(start_ms=start, end_ms=start + WINDOW_MS, probability=odds)
                await self._write(pb.RecognizeResponse(activity=activity))
        span = self._recording.speech()
        if span and self._interim_due(span):
            job = self._decode(span, final=False)
            self._start(self._interim(span, job, self._recording.end_ms), job)

    def _interim_due(self, span: Span) -> bool:
        latest = self._latest
        if span.paused:
            # A pause is usually the end, so this decode is the one that the final will reuse.
            return not (latest and latest.span.answers(span))
        if latest is None or latest.span.last < span.start:
            return span.last - span.start >= _INTERIM_EVERY
        # Each interim decodes all that is held, so they thin out as that grows.
        every = max(_INTERIM_EVERY, (span.last - span.start) // 4)
        return latest.job.result.done() and span.last - latest.span.last >= every

    def _finalize(self, finalize_id: int) -> None:
        span, latest, job = self._recording.speech(), self._latest, None
        if span and latest and latest.span.answers(span) and self._reusable(latest.job):
            job = latest.job
            self._decoder.promote(job)
        elif span:
            job = self._decode(span, final=True)
        transcript = pb.Transcript(finalize_id=finalize_id, end_ms=self._recording.end_ms)
        self._finals.append(self._start(self._final(transcript, job, self._finals[-1:]), job))

    def _reusable(self, job: Job) -> bool:
        return job.phrases == self._phrases and not job.result.cancelled()

    def _decode(self, span: Span, *, final: bool) -> Job:
        if self._latest and not self._latest.job.final:
            self._latest.job.cancel()
        job = Job(self._recording.sound(span), self._phrases, final)
        self._latest = _Decode(span, job)
        self._decoder.submit(job)
        return job

    def _start(self, work: Awaitable[None], job: Job | None) -> asyncio.Task[None]:
        task = asyncio.ensure_future(work)
        self._tasks[task] = job
        task.add_done_callback(self._tasks.pop)
        return task

    async def _interim(self, span: Span, job: Job, end_ms: int) -> None:
        heard = await job.result
        held = self._recording.speech()
        # Text of audio that has since been discarded would look like new speech.
        if heard.text and not job.final and held and held.start <= span.last:
            await self._write_text(pb.Transcript(end_ms=end_ms), heard)

    async def _final(
        self, transcript: pb.Transcript, job: Job | None, earlier: list[asyncio.Task[None]]
    ) -> None:
        await asyncio.gather(*earlier)
        await self._write_text(transcript, await job.result if job else Heard(""))

    async def _write_text(self, transcript: pb.Transcript, heard: Heard) -> None:
        transcript.MergeFrom(pb.Transcript(text=heard.text, confidence=heard.confidence))
        await self._write(pb.RecognizeResponse(transcript=transcript))

    async def _write(self, response: pb.RecognizeResponse) -> None:
        async with self._sending:
            await self._send(response)
