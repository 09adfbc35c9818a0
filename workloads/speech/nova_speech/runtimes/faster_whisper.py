"""Whisper through faster-whisper, whose fixed 30-second window suits a GPU."""

import ctypes
import importlib.metadata
import math

import ctranslate2
from faster_whisper import WhisperModel

from nova_speech.contract import RATE, Bias, Floats, Heard, Options, Stop, UnusableError

# The phrases become a prompt. A long one is slow, and Whisper starts to copy from it.
_PROMPT_PHRASES = 40


class FasterWhisper:
    """A model in CTranslate2's format."""

    def __init__(self, options: Options) -> None:
        if options.device == "cuda":
            _load_cublas()
        precision = options.precision or "int8"
        supported = ctranslate2.get_supported_compute_types(options.device)
        if precision not in supported:
            raise UnusableError(
                f"this {options.device} device cannot compute in {precision}; "
                f"set precision to one of {', '.join(sorted(supported))}"
            )
        self._model = WhisperModel(
            str(options.model),
            device=options.device,
            compute_type=precision,
            cpu_threads=options.threads,
            local_files_only=True,
        )

    def transcribe(self, speech: Floats, bias: Bias, stop: Stop) -> Heard:
        stop.check()
        found, _ = self._model.transcribe(
            speech,
            language="en",
            temperature=0,
            without_timestamps=True,
            hotwords=", ".join(bias.phrases[:_PROMPT_PHRASES]) or None,
            max_new_tokens=min(200, int(8 + 8 * len(speech) / RATE)),
        )
        segments = list(found)
        if not segments:
            return Heard("")
        text = "".join(segment.text for segment in segments).strip()
        return Heard(text, math.exp(min(segment.avg_logprob for segment in segments)))


def _load_cublas() -> None:
    """CTranslate2 opens cuBLAS by name, and the wheel puts it where the loader does not look."""
    if not ctranslate2.get_cuda_device_count():
        raise UnusableError("no CUDA device is visible; check nvidia-smi, or run on the CPU")
    wheel = importlib.metadata.distribution("nvidia-cublas-cu12")
    for library in ("libcublasLt.so.12", "libcublas.so.12"):
        ctypes.CDLL(str(wheel.locate_file(f"nvidia/cublas/lib/{library}")), ctypes.RTLD_GLOBAL)
