import numpy as np
import pytest

from nova.engine.v1 import engine_pb2 as pb
from nova_speech.contract import Clip, UnusableError
from nova_speech.phrasing import sentences
from nova_speech.reference import joined, read_reference
from nova_speech.sound import pcm, trimmed

SECOND = pcm(np.full(8000, 0.5, np.float32))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("It is 21.5 degrees.  Anything else?", ["It is 21.5 degrees.", "Anything else?"]),
        ("Dr. J. Moss comes at 9 a.m. today.", ["Dr. J. Moss comes at 9 a.m. today."]),
        ("Done.<|im_end|>\x00", ["Done. im_end"]),
        (" ?! … ", []),
    ],
)
def test_text_is_cut_into_sentences(text: str, wanted: list[str]) -> None:
    assert list(sentences(text)) == wanted


def test_an_endless_sentence_is_cut_between_words() -> None:
    parts = list(sentences("and on " * 100))
    assert max(map(len, parts)) <= 240
    assert " ".join(parts) == ("and on " * 100).strip()


def test_a_prompt_takes_whole_clips_with_their_words() -> None:
    def clip(seconds: int, words: str, rate: int = 8000) -> Clip:
        return Clip(np.ones(seconds * rate, np.float32), rate, words)

    clips = [clip(4, "A."), clip(7, "Long."), clip(1, ""), clip(1, "Fast.", 16000), clip(5, "B.")]
    prompt = joined(clips, 10)
    assert (prompt.transcript, len(prompt.samples)) == ("A. B.", 9.2 * 8000)
    assert joined([clip(12, "All.")], 10).transcript == "All."


def test_a_reference_is_decoded() -> None:
    clips = [pb.Clip(pcm=SECOND, sample_rate=8000, transcript=" Good\r\nday ")]
    (clip,) = read_reference(pb.Reference(digest="d", clips=clips)).clips
    assert (clip.transcript, clip.rate) == ("Good day", 8000)
    assert clip.samples == pytest.approx(np.full(8000, 0.5), abs=1e-4)


@pytest.mark.parametrize(
    ("digest", "sound", "rate", "cause"),
    [
        ("", SECOND, 8000, "no digest"),
        ("d", SECOND, 16000, "lasts 0.5 seconds"),
        ("d", SECOND * 31, 8000, "lasts 31.0 seconds"),
        ("d", SECOND, 0, "sample rate 0"),
        ("d", SECOND + b"\0", 8000, "half a sample"),
        ("d", bytes(16000), 8000, "clip 1 of the reference is silent"),
    ],
    ids=lambda value: "pcm" if isinstance(value, bytes) else None,
)
def test_a_bad_reference_is_told_the_cause(
    digest: str, sound: bytes, rate: int, cause: str
) -> None:
    with pytest.raises(UnusableError, match=cause):
        read_reference(pb.Reference(digest=digest, clips=[pb.Clip(pcm=sound, sample_rate=rate)]))


def test_silence_is_trimmed_to_a_margin() -> None:
    assert len(trimmed(np.pad(np.ones(101, np.float32), 1000), 1000)) == 200


def test_an_overflow_is_never_played() -> None:
    with pytest.raises(FloatingPointError, match="precision"):
        pcm(np.array([0, np.nan], np.float32))
