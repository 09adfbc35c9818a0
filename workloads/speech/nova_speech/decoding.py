"""Shares one recogniser among all streams: finals first, and interim text in the time left over."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from nova_speech.contract import Floats, Heard, Recogniser, Stop


@dataclass(eq=False)
class Job:
    """One decode. Its result is cancelled when the job is."""

    speech: Floats
    phrases: tuple[str, ...]
    final: bool = False
    stop: Stop = field(default_factory=Stop)
    result: asyncio.Future[Heard] = field(default_factory=asyncio.Future)

    def cancel(self) -> None:
        self.stop.request()
        self.result.cancel()


class Decoder:
    """Runs one job at a time, on a thread of its own."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[Job] = []
        self._running: Job | None = None

    def submit(self, job: Job) -> None:
        self._waiting = [each for each in self._waiting if not each.result.done()]
        self._waiting.append(job)
        self._advance()

    def promote(self, job: Job) -> None:
        """Make a submitted job a final."""
        job.final = True
        self._advance()

    def _advance(self) -> None:
        wanted = [job for job in self._waiting if not job.result.done()]
        if not wanted:
            return
        job = next((job for job in wanted if job.final), wanted[0])
        if self._running is None:
            self._waiting.remove(job)
            self._running = job
            work = asyncio.get_running_loop().run_in_executor(
                self._thread, self._recogniser.transcribe, job.speech, job.phrases, job.stop
            )
            work.add_done_callback(lambda work: self._finish(job, work))
        elif job.final and not self._running.final:
            self._running.cancel()

    def _finish(self, job: Job, work: asyncio.Future[Heard]) -> None:
        failure = work.exception()
        if not job.result.done():
            if failure:
                job.result.set_exception(failure)
            else:
                job.result.set_result(work.result())
        self._running = None
        self._advance()
