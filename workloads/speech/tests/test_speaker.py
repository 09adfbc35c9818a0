import pickle

import numpy as np
import pytest

from nova.engine.v1 import engine_pb2, speaker_pb2
from nova_speech.activity import WINDOW
from nova_speech.contract import Floats
from nova_speech.runtimes import resemblyzer_weights
from nova_speech.speaker import Speaker

SPEECH = np.full(WINDOW, 1000, "<i2").tobytes()
QUIET = bytes(2 * WINDOW)


class Counter:
    """Its vector counts the samples of sound and of silence that it was given."""

    identity, threshold, margin = "counter", 0.5, 0.25

    def embed(self, speech: Floats) -> Floats:
        return np.array([(speech != 0).sum(), (speech == 0).sum()], np.float32)


def embed(pcm: bytes) -> speaker_pb2.EmbedResponse:
    speaker = Speaker(engine_pb2.DescribeResponse(), Counter(), lambda: lambda w: float(w.any()))
    return speaker.embed(pcm)


def test_pauses_are_cut_to_the_edges_of_the_words() -> None:
    answer = embed(50 * QUIET + 3 * SPEECH + 50 * QUIET + 3 * SPEECH + 50 * QUIET + b"\0\0")
    assert answer.speech_ms == 6 * 32
    assert list(answer.vector) == pytest.approx([0.6, 0.8])


def test_only_the_first_ten_seconds_of_speech_are_used() -> None:
    assert embed(1000 * SPEECH).speech_ms == pytest.approx(10_000, abs=32)


@pytest.mark.parametrize(
    "pcm", [b"", 50 * QUIET, 50 * QUIET + SPEECH], ids=["none", "quiet", "blip"]
)
def test_without_speech_the_answer_has_all_but_a_vector(pcm: bytes) -> None:
    assert embed(pcm) == speaker_pb2.EmbedResponse(model="counter", threshold=0.5, margin=0.25)


def test_a_checkpoint_cannot_name_code() -> None:
    with pytest.raises(pickle.UnpicklingError, match=r"builtins\.len"):
        resemblyzer_weights.read(pickle.dumps(len))
