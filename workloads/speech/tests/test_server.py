import asyncio
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path

import grpc
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from nova.engine.v1 import engine_pb2 as pb
from nova.engine.v1.engine_pb2_grpc import EngineServiceStub
from nova_speech import server
from nova_speech.contract import Setting, Stop, UnusableError, Voice
from nova_speech.service import Synthesis

TURN = "nova://maple/turn"


class Parrot:
    source = "preset"
    voices = (Voice("ada", "en-GB", 8000),)
    settings = (Setting("speed", "", 1, 0.5, 2),)

    def speak(
        self, text: str, voice: Voice, settings: Mapping[str, float], stop: Stop
    ) -> Iterator[bytes]:
        yield from (f"{word}@{settings['speed']:g}".encode() for word in text.split())


def certify(identity: str) -> tuple[bytes, bytes]:
    """Return a key, and a certificate that is its own authority."""
    key, name = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string(f"CN={identity}"),
    )
    names = [x509.DNSName("localhost"), x509.UniformResourceIdentifier(identity)]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1)
        .not_valid_before(datetime(2020, 1, 1))
        .not_valid_after(datetime(2120, 1, 1))
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    return key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, plain
    ), certificate.public_bytes(pem)


def say(folder: Path, caller: str, request: pb.SynthesizeRequest) -> list[bytes]:
    own, theirs = certify("nova://maple/engine"), certify(caller)
    for name, content in {"tls.key": own[0], "tls.crt": own[1], "ca.crt": theirs[1]}.items():
        (folder / name).write_bytes(content)

    async def call() -> list[bytes]:
        engine = Synthesis(pb.DescribeResponse(), Parrot())
        running, port = await server.start(engine, "127.0.0.1:0", folder, "maple")
        credentials = grpc.ssl_channel_credentials(own[1], *theirs)
        options = [("grpc.ssl_target_name_override", "localhost"), ("grpc.enable_http_proxy", 0)]
        try:
            async with grpc.aio.secure_channel(
                f"127.0.0.1:{port}", credentials, options
            ) as channel:
                return [each.pcm async for each in EngineServiceStub(channel).Synthesize(request)]
        finally:
            await running.stop(None)

    return asyncio.run(call())


@pytest.mark.parametrize("caller", [TURN, "nova://maple/cli", "nova://maple/turn/named"])
def test_the_households_turn_and_command_line_are_served(tmp_path: Path, caller: str) -> None:
    request = pb.SynthesizeRequest(text="all done", settings={"speed": "2"})
    assert say(tmp_path, caller, request) == [b"all@2", b"done@2"]


@pytest.mark.parametrize(
    "caller", ["nova://birch/turn", "nova://maple/satellite/turn", "nova://maple/turner"]
)
def test_others_are_refused(tmp_path: Path, caller: str) -> None:
    with pytest.raises(grpc.aio.AioRpcError, match="PERMISSION_DENIED"):
        say(tmp_path, caller, pb.SynthesizeRequest(text="hello"))


@pytest.mark.parametrize(
    ("request_", "remedy"),
    [
        (pb.SynthesizeRequest(voice="bob"), "choose from ada"),
        (pb.SynthesizeRequest(settings={"pitch": "1"}), "it has speed"),
        (pb.SynthesizeRequest(settings={"speed": "fast"}), "from 0.5 to 2"),
        (pb.SynthesizeRequest(settings={"speed": "0"}), "from 0.5 to 2"),
        (pb.SynthesizeRequest(text="a" * 10_001), "in parts"),
    ],
)
def test_a_bad_request_is_told_the_remedy(
    tmp_path: Path, request_: pb.SynthesizeRequest, remedy: str
) -> None:
    with pytest.raises(grpc.aio.AioRpcError, match=f"(?s)INVALID_ARGUMENT.*{remedy}"):
        say(tmp_path, TURN, request_)


def test_missing_credentials_are_named(tmp_path: Path) -> None:
    with pytest.raises(UnusableError, match=r"tls\.crt"):
        asyncio.run(
            server.start(
                Synthesis(pb.DescribeResponse(), Parrot()), "127.0.0.1:0", tmp_path, "maple"
            )
        )
