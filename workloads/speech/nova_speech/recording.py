"""One stream's recent audio, and where in it the speech lies."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from nova_speech.activity import WINDOW, Detector
from nova_speech.contract import RATE, Floats

WINDOW_MS = 1000 * WINDOW // RATE

# All of these count windows.
_HELD = 30_000 // WINDOW_MS
_BEFORE = 10
_AFTER = 8
_LEAST_SPEECH = 2
_WORD = 4
# After this much quiet, the last word has died away.
_PAUSE = 3

_SPEECH = 0.5
# Words begin and end softly, so the bar for their edges is lower.
_EDGE = 0.3


@dataclass(frozen=True)
class Span:
    """Windows, by their place on the stream's clock. Speech ends at last, and quiet follows."""

    start: int
    last: int
    quiet: int

    def answers(self, later: "Span") -> bool:
        """Whether a later span only adds silence to this one."""
        same_speech = (self.start, self.last) == (later.start, later.last)
        return same_speech and self.quiet >= min(_PAUSE, later.quiet)


class Recording:
    """Holds the last 30 seconds at most."""

    def __init__(self, detect: Detector) -> None:
        self._detect = detect
        self._windows: deque[Floats] = deque(maxlen=_HELD)
        self._voiced: deque[tuple[int, float]] = deque()
        self._remainder = b""
        self.count = 0

    @property
    def end_ms(self) -> int:
        return (self.count * WINDOW + len(self._remainder) // 2) * 1000 // RATE

    def add(self, pcm: bytes) -> list[tuple[int, float]]:
        """Return the place of each window that this completes, and its odds of being speech."""
        pcm = self._remainder + pcm
        whole = len(pcm) - len(pcm) % (2 * WINDOW)
        self._remainder = pcm[whole:]
        judged = []
        for samples in np.frombuffer(pcm[:whole], "<i2").reshape(-1, WINDOW):
            window = samples / np.float32(32768)
            judged.append((self.count, self._detect(window)))
            self._windows.append(window)
            self.count += 1
        self._voiced.extend(each for each in judged if each[1] >= _EDGE)
        self._forget_voiced()
        return judged

    def discard(self, before_ms: int) -> None:
        while self._windows and (self._first + 1) * WINDOW_MS <= before_ms:
            self._windows.popleft()
        self._forget_voiced()

    def speech(self, last_ms: int = 0) -> Span | None:
        """Find the speech held, or that in its last part.

        Recognisers invent text for silence, so they never get any.
        """
        earliest = max(self._first, self.count - last_ms // WINDOW_MS if last_ms else 0)
        voiced = [each for each in self._voiced if each[0] >= earliest]
        if sum(odds >= _SPEECH for _, odds in voiced) < _LEAST_SPEECH:
            return None
        places = [place for place, _ in voiced]
        runs = zip(places, places[_WORD - 1 :], strict=False)
        # A chime or a clatter before the first word misleads the recogniser.
        first = next((start for start, end in runs if end - start < _WORD), places[0])
        last = places[-1]
        return Span(max(earliest, first - _BEFORE), last, min(_AFTER, self.count - last - 1))

    def sound(self, span: Span) -> Floats:
        start, end = span.start - self._first, span.last + 1 + span.quiet - self._first
        return np.concatenate(list(self._windows)[start:end])

    @property
    def _first(self) -> int:
        return self.count - len(self._windows)

    def _forget_voiced(self) -> None:
        while self._voiced and self._voiced[0][0] < self._first:
            self._voiced.popleft()
