import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from nova.engine.v1 import engine_pb2 as pb
from nova_speech.activity import WINDOW
from nova_speech.contract import Bias, Floats, Heard, Stop
from nova_speech.listening import Listener
from nova_speech.recording import WINDOW_MS, Recording


class Counter:
    """Hears how many windows of speech it was given, and can be held in mid-decode."""

    def __init__(self) -> None:
        self.calls: list[tuple[int, tuple[str, ...]]] = []
        self.powers: list[float] = []
        self.free = threading.Event()
        self.free.set()
        self.begun = threading.Event()

    def transcribe(self, speech: Floats, bias: Bias, stop: Stop) -> Heard:
        stop.on_request(self.free.set)
        self.calls.append((len(speech) // WINDOW, bias.phrases))
        self.powers.append(float(np.mean(speech**2)))
        self.begun.set()
        assert self.free.wait(60)
        return Heard(str(np.count_nonzero(speech) // WINDOW), 0.5)


def speech(windows: int) -> pb.RecognizeRequest:
    return pb.RecognizeRequest(pcm=b"\x00\x10" * WINDOW * windows)


def silence(windows: int) -> pb.RecognizeRequest:
    return pb.RecognizeRequest(pcm=bytes(2 * WINDOW * windows))


def final(number: int) -> pb.RecognizeRequest:
    return pb.RecognizeRequest(finalize=pb.Finalize(id=number))


def listen(
    model: Counter,
    *requests: pb.RecognizeRequest,
    watch: Callable[[pb.RecognizeResponse], Awaitable[None]] | None = None,
) -> list[pb.RecognizeResponse]:
    responses = []

    async def send(response: pb.RecognizeResponse) -> None:
        responses.append(response)
        if watch:
            await watch(response)

    async def stream() -> AsyncIterator[pb.RecognizeRequest]:
        for request in requests:
            yield request

    async def serve() -> None:
        recording = Recording(lambda window: float(window.any()))
        await Listener(recording, model, slot, send).serve(stream())

    with ThreadPoolExecutor(1) as slot:
        asyncio.run(serve())
    return responses


def finals(responses: list[pb.RecognizeResponse]) -> list[tuple[int, str]]:
    texts = [each.transcript for each in responses if each.HasField("transcript")]
    return [(each.finalize_id, each.text) for each in texts]


def test_silence_and_a_click_never_reach_the_model() -> None:
    model = Counter()
    responses = listen(model, final(1), silence(50), speech(1), silence(9), final(2))
    assert finals(responses) == [(1, ""), (2, "")]
    assert model.calls == []


def test_finals_come_in_order_and_cover_all_that_is_held() -> None:
    requests = [each for n in range(1, 21) for each in (speech(2), final(n))]
    assert finals(listen(Counter(), *requests)) == [(n, str(2 * n)) for n in range(1, 21)]


def test_a_decode_is_reused_until_the_speech_or_the_bias_changes() -> None:
    model, bias = Counter(), pb.RecognizeRequest(bias=pb.Bias(phrases=["Porch"]))
    listen(model, speech(9), silence(3), final(1), silence(40), final(2), bias, final(3))
    assert [phrases for _, phrases in model.calls] == [(), ("Porch",)]


def test_tuning_holds_for_the_finals_after_it_and_leaves_the_audio_held_alone() -> None:
    hiss = np.random.default_rng(0).normal(0, 1000, 60 * WINDOW).astype("<i2")
    on, off = (pb.RecognizeRequest(tuning=pb.Tuning(suppress_noise=each)) for each in (True, False))
    model, bias = Counter(), pb.RecognizeRequest(bias=pb.Bias(phrases=["Porch"]))
    sound = pb.RecognizeRequest(pcm=hiss.tobytes())
    listen(model, sound, final(1), on, final(2), on, final(3), bias, final(4), off, final(5))
    plain, suppressed, biased, plain_again = model.powers
    assert suppressed == biased < plain / 4
    assert plain_again == plain
    assert [phrases for _, phrases in model.calls] == [(), (), ("Porch",), ("Porch",)]


def test_a_decode_that_cut_the_last_word_short_is_not_reused() -> None:
    model = Counter()
    listen(model, speech(9), final(1), silence(4), final(2))
    assert [windows for windows, _ in model.calls] == [9, 13]


def test_discarded_speech_is_forgotten_but_not_by_an_earlier_final() -> None:
    discard = pb.RecognizeRequest(discard=pb.Discard(before_ms=12 * WINDOW_MS))
    responses = listen(Counter(), speech(9), silence(5), speech(4), final(1), discard, final(2))
    assert finals(responses) == [(1, "13"), (2, "4")]


def test_the_last_part_can_be_read_alone_and_nothing_is_lost() -> None:
    last = pb.RecognizeRequest(finalize=pb.Finalize(id=1, last_ms=4 * WINDOW_MS))
    assert finals(listen(Counter(), speech(13), last, final(2))) == [(1, "4"), (2, "13")]


def test_a_blip_well_before_the_first_word_is_left_out() -> None:
    assert finals(listen(Counter(), speech(2), silence(14), speech(9), final(1))) == [(1, "9")]
    assert finals(listen(Counter(), speech(4), silence(14), speech(9), final(1))) == [(1, "13")]


def test_only_thirty_seconds_are_held() -> None:
    assert finals(listen(Counter(), speech(2000), final(1))) == [(1, str(30_000 // WINDOW_MS))]


def test_frames_of_any_size_give_unbroken_activity() -> None:
    pcm = speech(5).pcm
    frames = [pb.RecognizeRequest(pcm=pcm[at : at + 333]) for at in range(0, len(pcm), 333)]
    *activity, text = listen(Counter(), *frames, final(1))
    assert [each.activity.end_ms for each in activity] == [32, 64, 96, 128, 160]
    assert (text.transcript.text, text.transcript.end_ms) == ("5", 160)


def test_activity_flows_while_a_decode_runs() -> None:
    model = Counter()
    model.free.clear()

    async def release_at_the_end(response: pb.RecognizeResponse) -> None:
        if response.activity.end_ms == 30 * WINDOW_MS:
            model.free.set()

    responses = listen(model, speech(10), final(1), silence(20), watch=release_at_the_end)
    assert [each.WhichOneof("kind") for each in responses] == ["activity"] * 30 + ["transcript"]


def test_a_broken_stream_stops_its_decodes() -> None:
    model = Counter()
    model.free.clear()

    async def hang_up(response: pb.RecognizeResponse) -> None:
        if response.activity.end_ms == 9 * WINDOW_MS:
            await asyncio.to_thread(model.begun.wait, 60)
            raise ConnectionError

    with pytest.raises(ConnectionError):
        listen(model, speech(4), final(1), speech(4), final(2), silence(1), watch=hang_up)
    assert model.free.is_set()
    assert len(model.calls) == 1
