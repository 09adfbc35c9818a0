"""Voices cloned by dots.tts, through its makers' package."""

import contextlib
import os
import queue
import tempfile
import wave
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from dots_tts.runtime import DotsTtsRuntime
from loguru import logger

from nova_speech import pytorch
from nova_speech.contract import Clip, Floats, Options, Setting, Stop, Voice, VoiceSource
from nova_speech.phrasing import longest_seconds, sentences
from nova_speech.reference import joined
from nova_speech.sound import pcm

# What its makers recommend for MeanFlow, and for the length of a prompt.
_STEPS = 4
_PROMPT_SECONDS = 10
_OWN_WORDS = "Good morning. The house is warm, and the day ahead looks bright."
_NEEDS = "dots.tts needs about 5.5 GiB and cannot share an 8 GiB card with the language model"


class DotsTTS:
    """A MeanFlow checkpoint. The package keeps what it derives from a prompt, by its content."""

    source: VoiceSource = "cloned"
    settings: Sequence[Setting] = ()

    def __init__(self, options: Options) -> None:
        # Its log would name each request.
        logger.disable("dots_tts")
        if options.device == "cpu":
            # The package takes any card that it sees.
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
        # In float32 its weights alone would fill 8 GiB.
        precision = pytorch.prepare(options, before_ampere="float16")
        # The model has one workspace, so sentences must not be interleaved as calls are.
        self._thread = ThreadPoolExecutor(1)
        with pytorch.loading(_NEEDS):
            # Optimising compiles with Triton, which needs a C compiler and does not run on Pascal.
            self._runtime = DotsTtsRuntime.from_pretrained(
                str(options.model), precision=precision, optimize=False
            )
            torch.set_num_threads(options.threads)
            rate = self._runtime.sample_rate
            # Unprompted, each sentence has another speaker. So it imitates its own first words.
            own = np.concatenate(list(self._generate(_OWN_WORDS, None, Stop())))
        self._own = Clip(own, rate, _OWN_WORDS)
        self.voices: Sequence[Voice] = [Voice("default", "en", rate, "Made up by the model")]

    def speak(
        self, text: str, voice: Voice, settings: Mapping[str, float], stop: Stop
    ) -> Iterator[bytes]:
        prompt = joined(voice.reference.clips, _PROMPT_SECONDS) if voice.reference else self._own
        for sentence in sentences(text):
            made: queue.SimpleQueue[bytes] = queue.SimpleQueue()
            work = self._thread.submit(self._fill, made, sentence, prompt, stop)
            yield from iter(made.get, b"")
            work.result()

    def _fill(self, made: queue.SimpleQueue[bytes], text: str, prompt: Clip, stop: Stop) -> None:
        try:
            for sound in self._generate(text, prompt, stop):
                made.put(pcm(sound))
        finally:
            made.put(b"")

    def _generate(self, text: str, prompt: Clip | None, stop: Stop) -> Iterator[Floats]:
        stop.check()
        # A reply sounds as its preview did.
        torch.manual_seed(0)
        left = longest_seconds(text) * self._runtime.sample_rate
        with contextlib.ExitStack() as stack:
            stream = self._runtime.generate_stream(
                text=text,
                prompt_audio_path=stack.enter_context(_saved(prompt)) if prompt else None,
                prompt_text=prompt.transcript if prompt else None,
                # A checkpoint that names its own number of steps refuses any other.
                num_steps=None if self._runtime.model.config.sampling else _STEPS,
            )
            for chunk in stack.enter_context(contextlib.closing(stream)):
                stop.check()
                yield chunk.detach().float().cpu().numpy().ravel()
                if (left := left - chunk.shape[-1]) <= 0:
                    return


@contextlib.contextmanager
def _saved(clip: Clip) -> Iterator[str]:
    """The package reads a prompt only from a file."""
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        with wave.open(file.name, "wb") as sound:
            sound.setparams((1, 2, clip.rate, 0, "NONE", ""))
            sound.writeframes(pcm(clip.samples))
        yield file.name
