"""Qwen3-TTS's preset voices, through its makers' package qwen-tts."""

import sys
import types
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch

from nova_speech import pytorch
from nova_speech.contract import Options, Setting, Stop, UnusableError, Voice, VoiceSource
from nova_speech.phrasing import longest_seconds, pieces, sentences
from nova_speech.sound import pcm

# Every voice speaks English. Those to whom it is native come first.
_DESCRIPTIONS = {
    "aiden": "American, male",
    "ryan": "Native English, male",
    "serena": "Native Chinese, female",
    "vivian": "Native Chinese, female",
    "uncle_fu": "Native Chinese, male",
    "dylan": "From Beijing, male",
    "eric": "From Chengdu, male",
    "ono_anna": "Native Japanese, female",
    "sohee": "Native Korean, female",
}
_FRAMES_A_SECOND = 12.5
_TEMPERATURE, _COLDEST = 0.9, 0.05


def _load(options: Options, precision: str) -> Any:
    # The package imports sox for its 25 Hz models alone, and sox cannot be installed from a wheel.
    sys.modules["sox"] = types.ModuleType("sox")
    from qwen_tts import Qwen3TTSModel

    # FlashAttention needs Ampere, and PyTorch's own attention runs on every card.
    return Qwen3TTSModel.from_pretrained(
        str(options.model),
        device_map=options.device,
        dtype=getattr(torch, precision),
        attn_implementation="sdpa",
    )


class Qwen3TTS:
    """A 12 Hz CustomVoice model. The package does not stream, so each clause is a call of its own.

    It publishes no mood, since the package drops the instruction for the 0.6B model.
    """

    source: VoiceSource = "preset"

    def __init__(self, options: Options) -> None:
        # Its sampling fails in float16.
        precision = pytorch.prepare(options, before_ampere="float32")
        with pytorch.loading("Qwen3-TTS needs about 4.5 GiB in float32; move another engine off"):
            self._tts = _load(options, precision)
        model = self._tts.model
        if model.tts_model_type != "custom_voice":
            raise UnusableError(f"{options.model} has no preset voices; use a CustomVoice model")
        rate = model.speech_tokenizer.get_output_sample_rate()
        names = self._tts.get_supported_speakers()
        self.voices: Sequence[Voice] = [
            Voice(name, "en", rate, _DESCRIPTIONS.get(name, ""))
            for name in dict.fromkeys([*_DESCRIPTIONS, *names])
            if name in names
        ]
        self.settings: Sequence[Setting] = [
            Setting("variation", "How much its tone and rhythm vary; 1 is as trained.", 1, 0, 1.5)
        ]

    def speak(
        self, text: str, voice: Voice, settings: Mapping[str, float], stop: Stop
    ) -> Iterator[bytes]:
        temperature = max(_COLDEST, _TEMPERATURE * settings["variation"])
        for sentence in sentences(text):
            for piece in pieces(sentence):
                if sound := self._say("".join(piece).strip(), voice, temperature, stop):
                    yield sound

    def _say(self, text: str, voice: Voice, temperature: float, stop: Stop) -> bytes:
        # A reply sounds as its preview did.
        torch.manual_seed(0)
        # The talker runs once a frame, and the package passes on no stopping criteria.
        with self._tts.model.talker.register_forward_pre_hook(lambda *_: stop.check()):
            sounds, _ = self._tts.generate_custom_voice(
                text=text,
                speaker=voice.name,
                language="English",
                temperature=temperature,
                subtalker_temperature=temperature,
                max_new_tokens=int(_FRAMES_A_SECOND * longest_seconds(text)),
            )
        return pcm(sounds[0])
