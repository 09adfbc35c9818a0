"""nova.engine.v1.EngineService, for a recogniser or for a synthesiser."""

import asyncio
import dataclasses
import math
from collections.abc import AsyncIterable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc

from nova.engine.v1 import engine_pb2 as pb
from nova.engine.v1.engine_pb2_grpc import EngineServiceServicer
from nova_speech.activity import Detector
from nova_speech.contract import Recogniser, Stop, Synthesiser, UnusableError, Voice
from nova_speech.listening import Listener
from nova_speech.recording import Recording
from nova_speech.reference import read_reference

Context = grpc.aio.ServicerContext[Any, Any]

_LONGEST_TEXT = 10_000
# In bytes, well under the limit of a message.
_LARGEST_PIECE = 1 << 20
_SOURCES = {
    "preset": pb.VOICE_SOURCE_UNSPECIFIED,
    "cloned": pb.VOICE_SOURCE_CLONED,
    "trained": pb.VOICE_SOURCE_TRAINED,
}


class Engine(EngineServiceServicer):
    """Describes itself, and refuses each job until a subclass does it."""

    def __init__(self, description: pb.DescribeResponse) -> None:
        self._description = description

    async def Describe(self, request: pb.DescribeRequest, context: Context) -> pb.DescribeResponse:
        return self._description

    async def Recognize(
        self, requests: AsyncIterable[pb.RecognizeRequest], context: Context
    ) -> None:
        await self._refuse(context, "recognise")

    async def Synthesize(self, request: pb.SynthesizeRequest, context: Context) -> None:
        await self._refuse(context, "synthesise")

    async def _refuse(self, context: Context, job: str) -> None:
        cause = f"the runtime {self._description.runtime} does not {job} speech"
        await context.abort(grpc.StatusCode.UNIMPLEMENTED, cause)


class Recognition(Engine):
    """Serves a recogniser. Each stream has its own activity detector, and decodes take turns."""

    def __init__(
        self, description: pb.DescribeResponse, model: Recogniser, detector: Callable[[], Detector]
    ) -> None:
        super().__init__(description)
        self._model = model
        self._slot = ThreadPoolExecutor(1)
        self._detector = detector

    async def Recognize(
        self, requests: AsyncIterable[pb.RecognizeRequest], context: Context
    ) -> None:
        recording = Recording(self._detector())
        await Listener(recording, self._model, self._slot, context.write).serve(requests)


class Synthesis(Engine):
    """Serves a synthesiser. Calls take turns by the sentence, so a long reply delays no other."""

    def __init__(self, description: pb.DescribeResponse, model: Synthesiser) -> None:
        super().__init__(description)
        self._model = model
        self._thread = ThreadPoolExecutor(1)
        description.voice_source = _SOURCES[model.source]
        for voice in model.voices:
            description.voices.add(
                name=voice.name, language=voice.language, description=voice.description
            )
        for each in model.settings:
            description.settings.add(
                name=each.name,
                description=each.description,
                default_value=f"{each.default:g}",
                min=each.least,
                max=each.most,
            )

    async def Synthesize(self, request: pb.SynthesizeRequest, context: Context) -> None:
        stop = Stop()
        try:
            if len(request.text) > _LONGEST_TEXT:
                raise UnusableError(
                    f"the text is over {_LONGEST_TEXT} characters; send it in parts"
                )
            voice, settings = self._voice(request.voice), self._settings(request.settings)
            if request.HasField("reference"):
                if self._model.source != "cloned":
                    raise UnusableError(
                        f"the runtime {self._description.runtime} cannot clone a voice; "
                        "send no reference"
                    )
                voice = dataclasses.replace(voice, reference=read_reference(request.reference))
            speech = self._model.speak(request.text, voice, settings, stop)
            loop = asyncio.get_running_loop()
            while pcm := await loop.run_in_executor(self._thread, next, speech, b""):
                for start in range(0, len(pcm), _LARGEST_PIECE):
                    piece = pcm[start : start + _LARGEST_PIECE]
                    await context.write(pb.SynthesizeResponse(pcm=piece, sample_rate=voice.rate))
        except UnusableError as error:
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        finally:
            stop.request()

    def _voice(self, name: str) -> Voice:
        for voice in self._model.voices:
            if name in ("", voice.name):
                return voice
        some = ", ".join(voice.name for voice in self._model.voices[:10])
        raise UnusableError(f"this engine has no voice {name[:80]!r}; choose from {some}")

    def _settings(self, asked: Mapping[str, str]) -> dict[str, float]:
        values = {each.name: each.default for each in self._model.settings}
        if unknown := asked.keys() - values.keys():
            known = ", ".join(values) or "none"
            raise UnusableError(f"this engine has no setting {min(unknown)[:80]!r}; it has {known}")
        for each in self._model.settings:
            try:
                values[each.name] = float(asked.get(each.name, each.default))
            except ValueError:
                values[each.name] = math.nan
            if not each.least <= values[each.name] <= each.most:
                raise UnusableError(
                    f"set {each.name} to a number from {each.least:g} to {each.most:g}"
                )
        return values
