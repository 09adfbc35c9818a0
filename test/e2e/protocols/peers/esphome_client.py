"""Serves one request of a voice device through ESPHome's own client, and prints what it saw.

Usage: python esphome_client.py HOST PORT KEY SOUND_URL
"""

import asyncio
import sys

from aioesphomeapi.client import APIClient
from aioesphomeapi.core import InvalidEncryptionKeyAPIError
from aioesphomeapi.model import MediaPlayerInfo, VoiceAssistantAnnounceFinished
from aioesphomeapi.model import VoiceAssistantEventType as Event

PATIENCE = 60


async def describe(client: APIClient) -> None:
    """Print the device's features and formats."""
    info = await client.device_info()
    print("features", info.voice_assistant_feature_flags)
    entities, _ = await client.list_entities_services()
    for entity in entities:
        if isinstance(entity, MediaPlayerInfo):
            for sound in entity.supported_formats:
                print("format", sound.format, sound.sample_rate, sound.num_channels, sound.purpose)


async def converse(client: APIClient, url: str) -> None:
    """Hear a request, ask a question back, let the answer go, and announce something."""
    starts: asyncio.Queue[None] = asyncio.Queue()
    chunks: asyncio.Queue[bytes] = asyncio.Queue()
    endings: asyncio.Queue[bool] = asyncio.Queue()

    async def start(*_: object) -> int:
        starts.put_nowait(None)
        return 0

    async def stop(_: bool) -> None:
        print("stopped")

    async def hear(data: bytes, _: bytes | None = None) -> None:
        chunks.put_nowait(data)

    async def finish(finished: VoiceAssistantAnnounceFinished) -> None:
        endings.put_nowait(finished.success)

    client.subscribe_voice_assistant(
        handle_start=start, handle_stop=stop, handle_audio=hear, handle_announcement_finished=finish
    )
    configuration = await client.get_voice_assistant_configuration(PATIENCE)
    print("wake words", configuration.max_active_wake_words)
    await starts.get()
    print("heard", (await chunks.get()).rstrip(b"\0").decode())
    for event, data in (
        (Event.VOICE_ASSISTANT_RUN_START, {"url": url}),
        (Event.VOICE_ASSISTANT_STT_VAD_END, {}),
        (Event.VOICE_ASSISTANT_INTENT_END, {"continue_conversation": "1"}),
        (Event.VOICE_ASSISTANT_TTS_END, {"url": url}),
    ):
        client.send_voice_assistant_event(event, data)
    print("replied", await endings.get())
    await starts.get()
    print("listening again")
    client.send_voice_assistant_event(Event.VOICE_ASSISTANT_RUN_END, {})
    announced = await client.send_voice_assistant_announcement_await_response(url, PATIENCE, "Tea")
    print("announced", announced.success)


async def main(host: str, port: str, key: str, url: str) -> None:
    """Try a wrong key, and then the right one."""
    try:
        await APIClient(host, int(port), None, noise_psk="A" * 43 + "=").connect(login=True)
    except InvalidEncryptionKeyAPIError:
        print("wrong key refused")
    client = APIClient(host, int(port), None, noise_psk=key)
    await client.connect(login=True)
    await describe(client)
    await converse(client, url)
    await client.disconnect()


if __name__ == "__main__":
    asyncio.run(asyncio.wait_for(main(*sys.argv[1:]), PATIENCE))
