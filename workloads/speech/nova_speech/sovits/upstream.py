"""Makes GPT-SoVITS importable without what its page, other languages and other versions need."""

import os
import sys
import wave
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

RATE = 32000

# Within the folder of pretrained weights.
HUBERT = "chinese-hubert-base"
GENERATOR = "gsv-v2final-pretrained/s2G2333k.pth"
DISCRIMINATOR = "gsv-v2final-pretrained/s2D2333k.pth"
GPT = "gsv-v2final-pretrained/s1bert25hz-5kh-longer-epoch=12-step=369668.ckpt"

# Upstream imports these names, and version 2 never uses them for English.
_UNUSED = {
    "BigVGAN.bigvgan": ["BigVGAN"],
    "f5_tts.model": ["DiT"],
    "ffmpeg": [],
    "peft": ["LoraConfig", "get_peft_model"],
    "sv": ["SV"],
    "text.LangSegmenter": ["LangSegmenter"],
    "text.chinese": [],
    "tools.audio_sr": ["AP_BWE"],
}


def source() -> Path:
    """The root of upstream's source."""
    return Path(os.environ["NOVA_SOVITS_SOURCE"])


def enter() -> None:
    """Call before importing anything of upstream's."""
    os.environ.update(version="v2", is_half="False", hz="25hz", TQDM_DISABLE="1")
    sys.path[:0] = [str(source() / "GPT_SoVITS"), str(source())]
    for name, members in _UNUSED.items():
        _provide(name, dict.fromkeys(members))
    # The original needs Gradio and FFmpeg.
    _provide("tools.my_utils", {"load_audio": _load_audio, "clean_path": str})


def _provide(name: str, members: dict[str, Any]) -> None:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __spec__=ModuleSpec(name, None))


def _load_audio(path: str, rate: int) -> Any:
    # The trainer's own process imports this module, and needs no package.
    import numpy as np

    with wave.open(path) as file:
        if (file.getframerate(), file.getnchannels(), file.getsampwidth()) != (rate, 1, 2):
            raise ValueError(f"{path} is not mono 16-bit sound at {rate} Hz")
        return np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(np.float32) / 32768
