"""Reads the clips that a request asks an engine to imitate."""

from collections.abc import Sequence

import numpy as np

from nova.engine.v1 import engine_pb2 as pb
from nova_speech.contract import Clip, Reference, UnusableError
from nova_speech.phrasing import plain

_SHORTEST_SECONDS, _LONGEST_SECONDS = 1, 30
_LOWEST_RATE, _HIGHEST_RATE = 8000, 48_000
_LONGEST_TRANSCRIPT = 2000
# A peak under -60 dB is no voice.
_QUIETEST = 0.001
_PAUSE_SECONDS = 0.2


def read_reference(reference: pb.Reference) -> Reference:
    """Check a reference against the contract, and decode it."""
    if not reference.digest:
        raise UnusableError("the reference has no digest; give one that identifies its clips")
    clips = [_clip(number, clip) for number, clip in enumerate(reference.clips, 1)]
    seconds = sum(len(clip.samples) / clip.rate for clip in clips)
    if not _SHORTEST_SECONDS <= round(seconds, 3) <= _LONGEST_SECONDS:
        raise UnusableError(
            f"the reference lasts {seconds:.1f} seconds; "
            f"send from {_SHORTEST_SECONDS} to {_LONGEST_SECONDS} seconds of speech"
        )
    return Reference(reference.digest, clips)


def joined(clips: Sequence[Clip], seconds: float) -> Clip:
    """Make one prompt of the first clip, and of the others like it that fit in so many seconds.

    No clip is cut, since its transcript would no longer match.
    """
    first = clips[0]
    samples, words = first.samples, [first.transcript]
    pause = np.zeros(int(_PAUSE_SECONDS * first.rate), np.float32)
    for clip in clips[1:]:
        alike = clip.rate == first.rate and bool(clip.transcript) == bool(first.transcript)
        if alike and len(samples) + len(clip.samples) <= seconds * first.rate:
            samples = np.concatenate([samples, pause, clip.samples])
            words.append(clip.transcript)
    return Clip(samples, first.rate, " ".join(words).strip())


def _clip(number: int, clip: pb.Clip) -> Clip:
    name = f"clip {number} of the reference"
    if not _LOWEST_RATE <= clip.sample_rate <= _HIGHEST_RATE:
        raise UnusableError(
            f"{name} has the sample rate {clip.sample_rate}; "
            f"use one from {_LOWEST_RATE} to {_HIGHEST_RATE}"
        )
    if len(clip.pcm) % 2:
        raise UnusableError(f"{name} ends in half a sample; send 16-bit samples")
    if len(clip.transcript) > _LONGEST_TRANSCRIPT:
        raise UnusableError(
            f"{name} has a transcript of over {_LONGEST_TRANSCRIPT} characters; "
            "give only the words said in it"
        )
    samples = np.frombuffer(clip.pcm, "<i2").astype(np.float32) / np.float32(32768)
    if np.abs(samples).max(initial=0) < _QUIETEST:
        raise UnusableError(f"{name} is silent; record it again")
    return Clip(samples, clip.sample_rate, " ".join(plain(clip.transcript).split()))
