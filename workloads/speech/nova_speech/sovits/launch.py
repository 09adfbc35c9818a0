"""Runs the script that its first argument names, on one card and with upstream importable."""

import os
import runpy
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any


def _end_with_nova() -> None:
    while os.read(0, 1):
        pass
    os.killpg(0, signal.SIGKILL)


def _train_alone() -> None:
    """Spare a single card what upstream does for several."""
    import torch

    if os.environ["NOVA_SOVITS_DEVICE"] == "cuda" and not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU; check the NVIDIA driver, or set onCPU")
    join = torch.distributed.init_process_group

    def join_nobody(backend: str, **_: Any) -> None:
        """The original waits for peers on a port of every interface."""
        join(backend, store=torch.distributed.HashStore(), rank=0, world_size=1)

    def stay(run: Callable[..., None], args: Sequence[Any], **_: Any) -> None:
        """A spawned process spawns its five loaders too, and each would import PyTorch afresh."""
        run(0, *args)

    torch.distributed.init_process_group = join_nobody
    torch.multiprocessing.spawn = stay
    os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from nova_speech.sovits import upstream

    threading.Thread(target=_end_with_nova, daemon=True).start()
    upstream.enter()
    _train_alone()
    runpy.run_path(sys.argv.pop(1), run_name="__main__")


if __name__ == "__main__":
    main()
