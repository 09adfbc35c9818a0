"""A satellite made of the wyoming package. It says a recording, and saves the reply as a WAV file.

Usage: python wyoming_satellite.py START_STAGE REQUEST.wav REPLY.wav

It prints its port, and then what it is told.
"""

import asyncio
import sys
import wave

from wyoming.asr import Transcript
from wyoming.audio import AudioChunk, AudioChunkConverter, AudioStart, AudioStop, wav_to_chunks
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.info import Attribution, Describe, Info, Satellite
from wyoming.ping import Ping, Pong
from wyoming.pipeline import PipelineStage, RunPipeline
from wyoming.satellite import RunSatellite
from wyoming.snd import Played
from wyoming.tts import Synthesize

ABOUT = Satellite("test", Attribution("", ""), installed=True, description=None, version=None)


class Session:
    """One connection from a server."""

    def __init__(self, writer: asyncio.StreamWriter, stage: str, request: str, reply: str) -> None:
        self.writer = writer
        self.stage = PipelineStage(stage)
        self.reply = reply
        self.microphone: asyncio.Task[None] | None = None
        self.sound = AudioChunk(rate=0, width=0, channels=0, audio=b"")
        with wave.open(request) as recording:
            self.request = list(wav_to_chunks(recording, 1024))

    async def stream(self) -> None:
        """Send the request in real time and in stereo, and silence after it."""
        await async_write_event(RunPipeline(self.stage, PipelineStage.TTS).event(), self.writer)
        stereo = AudioChunkConverter(channels=2)
        silence = AudioChunk(rate=16000, width=2, channels=1, audio=bytes(2048))
        chunks = (chunk for chunk in self.request if isinstance(chunk, AudioChunk))
        while True:
            chunk = next(chunks, silence)
            await async_write_event(stereo.convert(chunk).event(), self.writer)
            await asyncio.sleep(chunk.seconds)

    def handle(self, event: Event) -> Event | None:
        """Return the answer to an event, if it has one."""
        if Describe.is_type(event.type):
            return Info(satellite=ABOUT).event()
        if Ping.is_type(event.type):
            return Pong(Ping.from_event(event).text).event()
        if RunSatellite.is_type(event.type):
            self.microphone = asyncio.create_task(self.stream())
        elif Transcript.is_type(event.type):
            print("transcript", Transcript.from_event(event).text)
            if self.microphone and self.stage == PipelineStage.ASR:
                self.microphone.cancel()
        elif Synthesize.is_type(event.type):
            print("reply", Synthesize.from_event(event).text)
        elif AudioStart.is_type(event.type):
            start = AudioStart.from_event(event)
            self.sound = AudioChunk(start.rate, start.width, start.channels, b"")
        elif AudioChunk.is_type(event.type):
            self.sound.audio += AudioChunk.from_event(event).audio
        elif AudioStop.is_type(event.type):
            with wave.open(self.reply, "wb") as file:
                file.setframerate(self.sound.rate)
                file.setsampwidth(self.sound.width)
                file.setnchannels(self.sound.channels)
                file.writeframes(self.sound.audio)
            print("played")
            return Played().event()
        return None


async def main(stage: str, request: str, reply: str) -> None:
    """Serve on a free port of loopback until killed."""

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        session = Session(writer, stage, request, reply)
        while event := await async_read_event(reader):
            if answer := session.handle(event):
                await async_write_event(answer, writer)

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    print("port", server.sockets[0].getsockname()[1])
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
