"""What a runtime gives the services."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

RATE = 16000

Floats = NDArray[np.float32]


class UnusableError(Exception):
    """The engine cannot do as it was asked. The message names the cause and the remedy."""


class AbandonedError(Exception):
    """Work stopped because nobody wants its result any more."""


@dataclass(frozen=True)
class Options:
    """How to load a model."""

    model: Path
    device: str
    precision: str
    threads: int


class Stop:
    """Tells work on another thread to give up."""

    def __init__(self) -> None:
        self._interrupt: Callable[[], None] = lambda: None
        self.requested = False

    def request(self) -> None:
        self.requested = True
        self._interrupt()

    def on_request(self, interrupt: Callable[[], None]) -> None:
        """Say how to break off the long call into a library that comes next."""
        self._interrupt = interrupt
        self.check()

    def check(self) -> None:
        if self.requested:
            raise AbandonedError


@dataclass(frozen=True)
class Bias:
    """Phrases to favour anywhere, the most important first, and others to favour at the start."""

    phrases: tuple[str, ...] = ()
    openings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Heard:
    """Recognised text, with a confidence from 0 to 1 where the model gives one."""

    text: str
    confidence: float | None = None
    doubtful_opening: bool = False


@runtime_checkable
class Recogniser(Protocol):
    """Turns up to 30 seconds of speech into text. It is called by one thread at a time."""

    def transcribe(self, speech: Floats, bias: Bias, stop: Stop) -> Heard: ...


@dataclass(frozen=True)
class Clip:
    """A recording of one speaker, from -1 to 1, and its words where they are known."""

    samples: Floats
    rate: int
    transcript: str


@dataclass(frozen=True)
class Reference:
    """Clips to imitate, the best first. References are equal when their digests are."""

    digest: str
    clips: Sequence[Clip] = field(compare=False)


@runtime_checkable
class Embedder(Protocol):
    """Describes the voice in speech without pauses. It is called by one thread at a time."""

    identity: str
    """Differs between any two embedders whose vectors cannot be compared."""
    threshold: float
    margin: float

    def embed(self, speech: Floats) -> Floats: ...


@runtime_checkable
class TextEmbedder(Protocol):
    """Describes what a text means. Two threads may call it at once."""

    identity: str
    """Differs between any two embedders whose vectors cannot be compared."""

    def embed_text(self, text: str, query: bool) -> Floats: ...


@dataclass(frozen=True)
class Voice:
    """A voice, with its language as a BCP 47 tag and its samples a second.

    Only a synthesiser whose voices are cloned is given one with a reference.
    """

    name: str
    language: str
    rate: int
    description: str = ""
    reference: Reference | None = None


VoiceSource = Literal["preset", "cloned", "trained"]


@dataclass(frozen=True)
class Setting:
    """A number that changes how a voice speaks."""

    name: str
    description: str
    default: float
    least: float
    most: float


class Synthesiser(Protocol):
    """Turns text into speech. One thread at a time advances the iterators that it returns."""

    source: VoiceSource
    voices: Sequence[Voice]
    settings: Sequence[Setting]

    def speak(
        self, text: str, voice: Voice, settings: Mapping[str, float], stop: Stop
    ) -> Iterator[bytes]:
        """Yield PCM in pieces, none empty. Every setting is given."""
