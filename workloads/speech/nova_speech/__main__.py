"""The worker that `nova` starts.

It prints the port that it bound, once its model has answered, and ends when its input closes. The
last line of its error output says why it failed.
"""

import argparse
import asyncio
import os
import sys
import threading
from pathlib import Path

import numpy as np

from nova.engine.v1 import engine_pb2 as pb
from nova_speech import runtimes, server
from nova_speech.activity import Silero
from nova_speech.contract import (
    RATE,
    Bias,
    Embedder,
    Options,
    Recogniser,
    Stop,
    TextEmbedder,
    UnusableError,
)
from nova_speech.embedding import Embedding
from nova_speech.service import Engine, Recognition, Synthesis
from nova_speech.speaker import Speaker


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="nova_speech", description=__doc__)
    parser.add_argument("--runtime", required=True)
    parser.add_argument("--folder", type=Path, required=True, help="holds the model")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("convert").add_argument("target", type=Path)
    serve = commands.add_parser("serve")
    serve.add_argument("--model", required=True, help="the name to describe it by")
    serve.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    serve.add_argument("--precision", default="")
    serve.add_argument("--threads", type=int, default=1)
    serve.add_argument("--listen", default="127.0.0.1:0")
    serve.add_argument("--tls-dir", type=Path, required=True)
    serve.add_argument("--household", required=True)
    return parser.parse_args()


def _warm_engine(arguments: argparse.Namespace) -> Engine:
    options = Options(arguments.folder, arguments.device, arguments.precision, arguments.threads)
    model = runtimes.load(arguments.runtime, options)
    description = pb.DescribeResponse(
        runtime=arguments.runtime, model=arguments.model, device=arguments.device
    )
    if isinstance(model, Embedder):
        model.embed(np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32))
        return Speaker(description, model, Silero().detector)
    if isinstance(model, TextEmbedder):
        model.embed_text("Ready.", query=True)
        return Embedding(description, model)
    if isinstance(model, Recogniser):
        model.transcribe(np.zeros(RATE // 2, np.float32), Bias(), Stop())
        return Recognition(description, model, Silero().detector)
    defaults = {each.name: each.default for each in model.settings}
    list(model.speak("Ready.", model.voices[0], defaults, Stop()))
    return Synthesis(description, model)


async def _serve(arguments: argparse.Namespace) -> None:
    running, port = await server.start(
        _warm_engine(arguments), arguments.listen, arguments.tls_dir, arguments.household
    )
    print(port, flush=True)
    await running.wait_for_termination()


def _end_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(0)


def main() -> None:
    arguments = _arguments()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        if arguments.command == "convert":
            runtimes.convert(arguments.runtime, arguments.folder, arguments.target)
        else:
            asyncio.run(_serve(arguments))
    except UnusableError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
