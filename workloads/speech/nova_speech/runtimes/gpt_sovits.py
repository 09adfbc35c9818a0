"""Voices that were fine-tuned from GPT-SoVITS v2."""

import contextlib
import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from nova_speech.contract import Options, Setting, Stop, UnusableError, Voice, VoiceSource
from nova_speech.phrasing import sentences
from nova_speech.sovits import upstream

# Upstream drops whatever it cannot say in English, and then babbles over what is left.
_SAYABLE = re.compile(r"[A-Za-z0-9]")
_SENTENCE_GAP_SECONDS = 0.2


class GPTSoVITS:
    """Each folder in NOVA_TRAINED is a voice. One voice's weights are loaded at a time."""

    source: VoiceSource = "trained"

    def __init__(self, options: Options) -> None:
        self._folders = {path.name: path for path in Path(os.environ["NOVA_TRAINED"]).glob("*")}
        if not self._folders:
            raise UnusableError("there is no trained voice; declare a VoiceTraining")
        self.voices: Sequence[Voice] = [
            Voice(name, "en", upstream.RATE) for name in sorted(self._folders)
        ]
        self.settings: Sequence[Setting] = [
            Setting("speed", "How fast the voice speaks; 1 is its own pace.", 1, 0.6, 1.65),
            Setting("variation", "How much its tone and rhythm vary; 1 is as trained.", 1, 0.1, 1),
        ]
        self._loaded: Path | None = self._folders[self.voices[0].name]
        with _hushed():
            self._pipeline = _pipeline(options, self._loaded)

    def speak(
        self, text: str, voice: Voice, settings: Mapping[str, float], stop: Stop
    ) -> Iterator[bytes]:
        # A run keeps its voice in the pipeline, so each ends before another caller takes a turn.
        for sentence in filter(_SAYABLE.search, sentences(text)):
            stop.check()
            with _hushed():
                pcm = self._say(sentence, self._folders[voice.name], settings)
            if pcm:
                yield pcm

    def _say(self, sentence: str, folder: Path, settings: Mapping[str, float]) -> bytes:
        if folder != self._loaded:
            self._loaded = None
            self._pipeline.init_t2s_weights(str(folder / "gpt.ckpt"))
            self._pipeline.init_vits_weights(str(folder / "sovits.pth"))
            self._loaded = folder
        request = {
            "text": sentence,
            "text_lang": "en",
            "text_split_method": "cut0",
            "ref_audio_path": str(folder / "reference.wav"),
            "prompt_text": (folder / "reference.txt").read_text("utf-8"),
            "prompt_lang": "en",
            "speed_factor": settings["speed"],
            "temperature": settings["variation"],
            "fragment_interval": _SENTENCE_GAP_SECONDS,
        }
        # Silence at another rate is its answer when there is nothing to say.
        return b"".join(
            sound.astype("<i2").tobytes()
            for rate, sound in self._pipeline.run(request)
            if rate == upstream.RATE
        )


def _hushed() -> contextlib.AbstractContextManager[Any]:
    """Upstream prints what it is asked to say, and the worker's output is read by `nova`."""
    return contextlib.redirect_stdout(io.StringIO())


def _pipeline(options: Options, voice: Path) -> Any:
    os.environ["OMP_NUM_THREADS"] = str(options.threads)
    upstream.enter()
    from TTS_infer_pack.TTS import TTS, TTS_Config

    class English(TTS):  # type: ignore[misc]
        def init_bert_weights(self, base_path: str) -> None:
            """Only Chinese uses BERT, which would take 1.3 GB."""

    custom = {
        "version": "v2",
        "device": options.device,
        "is_half": False,
        "t2s_weights_path": str(voice / "gpt.ckpt"),
        "vits_weights_path": str(voice / "sovits.pth"),
        "cnhuhbert_base_path": str(options.model / upstream.HUBERT),
    }
    # Upstream writes its configuration under the working directory, which may be read-only.
    before = Path.cwd()
    os.chdir(voice)
    config = TTS_Config({"custom": custom})
    os.chdir(before)
    config.configs_path = os.devnull
    if str(config.device) != options.device:
        raise UnusableError("PyTorch finds no GPU; check the NVIDIA driver, or remove accelerator")
    return English(config)
