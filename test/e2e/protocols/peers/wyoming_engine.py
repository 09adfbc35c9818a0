"""A speech server made of the wyoming package, with no models.

Usage: python wyoming_engine.py TRANSCRIPT SPEECH.wav

It prints its port, and then what it is asked. Its answers are the two arguments.
"""

import asyncio
import sys
import wave
from collections.abc import Iterator

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStop, wav_to_chunks
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.info import AsrModel, AsrProgram, Attribution, Describe, Info, TtsProgram, TtsVoice
from wyoming.tts import Synthesize

BY = Attribution("", "")
VOICES = [TtsVoice(name, BY, True, None, None, ["en_GB"]) for name in ("alan", "alba")]
INFO = Info(
    asr=[
        AsrProgram("ears", BY, True, None, None, [AsrModel("tiny", BY, True, None, None, ["en"])])
    ],
    tts=[TtsProgram("mouth", BY, True, None, None, VOICES)],
)


def answer(event: Event, heard: list[AudioChunk], transcript: str, speech: str) -> Iterator[Event]:
    """Yield the answers to one event."""
    if Describe.is_type(event.type):
        yield INFO.event()
    elif Transcribe.is_type(event.type):
        wanted = Transcribe.from_event(event)
        print("transcribe", wanted.name, wanted.language, (wanted.transcript_terms or [""])[0])
    elif AudioChunk.is_type(event.type):
        heard.append(AudioChunk.from_event(event))
    elif AudioStop.is_type(event.type):
        print(f"heard {sum(chunk.seconds for chunk in heard):.1f} s")
        yield Transcript(transcript).event()
    elif Synthesize.is_type(event.type):
        request = Synthesize.from_event(event)
        print("synthesize", request.voice and request.voice.name, request.text)
        with wave.open(speech) as file:
            for chunk in wav_to_chunks(file, 1024, start_event=True, stop_event=True):
                yield chunk.event()


async def main(transcript: str, speech: str) -> None:
    """Serve on a free port of loopback until killed."""

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        heard: list[AudioChunk] = []
        while event := await async_read_event(reader):
            for response in answer(event, heard, transcript, speech):
                await async_write_event(response, writer)
        writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    print("port", server.sockets[0].getsockname()[1])
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
