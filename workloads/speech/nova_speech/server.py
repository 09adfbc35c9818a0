"""The listener: mutual TLS, named callers and health."""

import ssl
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from nova.engine.v1 import engine_pb2 as pb
from nova.engine.v1.embedding_pb2_grpc import add_EmbeddingServiceServicer_to_server
from nova.engine.v1.engine_pb2_grpc import add_EngineServiceServicer_to_server
from nova.engine.v1.speaker_pb2_grpc import add_SpeakerServiceServicer_to_server
from nova_speech.contract import UnusableError
from nova_speech.embedding import Embedding
from nova_speech.service import Context, Engine
from nova_speech.speaker import Speaker

_ROLES = ("turn", "cli")
# A stream for each of 64 satellites, and as many again for browsers, replies and probes.
_MOST_CALLS = 128
_OPTIONS = [
    ("grpc.so_reuseport", 0),
    # Nova's clients ping an idle link every ten seconds, which gRPC would otherwise punish.
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 5000),
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5000),
    ("grpc.http2.max_pings_without_data", 0),
]


async def start(
    engine: Engine, address: str, credentials: Path, household: str
) -> tuple[grpc.aio.Server, int]:
    """Serve the engine, and return the port that was bound."""
    admission = _Admission(
        household, (*_ROLES, "home") if isinstance(engine, Embedding) else _ROLES
    )
    server = grpc.aio.server(
        interceptors=[admission], options=_OPTIONS, maximum_concurrent_rpcs=_MOST_CALLS
    )
    add_EngineServiceServicer_to_server(engine, server)  # type: ignore[no-untyped-call]
    if isinstance(engine, Speaker):
        add_SpeakerServiceServicer_to_server(engine, server)  # type: ignore[no-untyped-call]
    if isinstance(engine, Embedding):
        add_EmbeddingServiceServicer_to_server(engine, server)  # type: ignore[no-untyped-call]
    probes = health.aio.HealthServicer()
    name = pb.DESCRIPTOR.services_by_name["EngineService"].full_name
    await probes.set(name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(probes, server)
    try:
        port = server.add_secure_port(address, _renewing(credentials))
    except RuntimeError as error:
        raise UnusableError(f"cannot listen on {address}; choose a free port") from error
    await server.start()
    return server, port


def _renewing(folder: Path) -> grpc.ServerCredentials:
    """Read the folder at each handshake, so that a renewal needs no restart."""
    current: list[bytes] = []

    def renewed() -> Any:
        """Return a new configuration, or None to keep the one in use."""
        try:
            files = [(folder / name).read_bytes() for name in ("tls.key", "tls.crt", "ca.crt")]
            if files == current:
                return None
            check = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            check.load_cert_chain(folder / "tls.crt", folder / "tls.key")
            check.load_verify_locations(folder / "ca.crt")
        except OSError:
            # The renewal is half written; the last good files serve until it is whole.
            return None
        current[:] = key, certificate, authority = files
        return grpc.ssl_server_certificate_configuration([(key, certificate)], authority)

    first = renewed()
    if first is None:
        raise UnusableError(f"{folder} must hold a matching tls.crt and tls.key, and ca.crt")
    return grpc.dynamic_ssl_server_credentials(first, renewed, require_client_authentication=True)


class _Admission(grpc.aio.ServerInterceptor):
    """Lets only this household's callers of these roles call, whatever the method."""

    def __init__(self, household: str, roles: tuple[str, ...]) -> None:
        self._callers = [["nova:", "", household, role] for role in roles]

    async def intercept_service(
        self, continuation: Callable[[Any], Awaitable[Any]], handler_call_details: Any
    ) -> Any:
        handler = await continuation(handler_call_details)
        if handler is None:
            return None
        kinds = ("unary_unary", "unary_stream", "stream_unary", "stream_stream")
        kind = next(kind for kind in kinds if getattr(handler, kind))

        async def guarded(request: Any, context: Context) -> Any:
            names = [name.decode() for name in context.peer_identities() or ()]
            if not any(name.split("/")[:4] in self._callers for name in names):
                cause = f"{' '.join(names)} may not call {handler_call_details.method}"
                await context.abort(grpc.StatusCode.PERMISSION_DENIED, cause)
            return await getattr(handler, kind)(request, context)

        return handler._replace(**{kind: guarded})
