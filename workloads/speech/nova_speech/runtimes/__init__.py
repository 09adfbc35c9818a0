"""The runtimes. Each is imported only in its own environment, which has its packages."""

from pathlib import Path

from nova_speech.contract import (
    Embedder,
    Options,
    Recogniser,
    Synthesiser,
    TextEmbedder,
    UnusableError,
)


def load(runtime: str, options: Options) -> Recogniser | Embedder | TextEmbedder | Synthesiser:
    """Load a model with the runtime of that name."""
    match runtime:
        case "whisper":
            from nova_speech.runtimes.whisper import Whisper

            return Whisper(options)
        case "faster-whisper":
            from nova_speech.runtimes.faster_whisper import FasterWhisper

            return FasterWhisper(options)
        case "moonshine":
            from nova_speech.runtimes.moonshine import Moonshine

            return Moonshine(options)
        case "nemotron":
            from nova_speech.runtimes.nemotron import Nemotron

            return Nemotron(options)
        case "sherpa-speaker":
            from nova_speech.runtimes.sherpa_speaker import SherpaSpeaker

            return SherpaSpeaker(options)
        case "resemblyzer":
            from nova_speech.runtimes.resemblyzer import Resemblyzer

            return Resemblyzer(options)
        case "onnx-embedding":
            from nova_speech.runtimes.onnx_embedding import OnnxEmbedding

            return OnnxEmbedding(options)
        case "piper":
            from nova_speech.runtimes.piper import Piper

            return Piper(options)
        case "kokoro":
            from nova_speech.runtimes.kokoro import Kokoro

            return Kokoro(options)
        case "qwen3-tts":
            from nova_speech.runtimes.qwen3_tts import Qwen3TTS

            return Qwen3TTS(options)
        case "dots-tts":
            from nova_speech.runtimes.dots_tts import DotsTTS

            return DotsTTS(options)
        case "gpt-sovits":
            from nova_speech.runtimes.gpt_sovits import GPTSoVITS

            return GPTSoVITS(options)
    raise UnusableError(f"there is no runtime named {runtime}")


def convert(runtime: str, source: Path, target: Path) -> None:
    """Write a published checkpoint in the form that the runtime loads."""
    match runtime:
        case "whisper":
            from nova_speech.runtimes import whisper_convert

            whisper_convert.convert(source, target)
        case "faster-whisper":
            from nova_speech.runtimes import faster_whisper_convert

            faster_whisper_convert.convert(source, target)
        case _:
            raise UnusableError(f"the runtime {runtime} cannot convert a checkpoint")
