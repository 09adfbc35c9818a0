"""PyTorch, set up for cards as old as Pascal."""

import contextlib
from collections.abc import Iterator

import torch

from nova_speech.contract import Options, UnusableError

_AMPERE = (8, 0)


def prepare(options: Options, before_ampere: str) -> str:
    """Check the device, and return the precision to compute in.

    Cards before Ampere have no bfloat16, and use before_ampere in its place.
    """
    torch.set_num_threads(options.threads)
    if options.device == "cpu":
        if options.precision not in ("", "float32"):
            raise UnusableError("the CPU computes only in float32; remove the precision")
        return "float32"
    if not torch.cuda.is_available():
        raise UnusableError("PyTorch finds no card; check NVIDIA's driver, or remove accelerator")
    best = "bfloat16" if torch.cuda.get_device_capability() >= _AMPERE else before_ampere
    if options.precision == "bfloat16" != best:
        raise UnusableError("this card is too old for bfloat16; remove the precision")
    return options.precision or best


@contextlib.contextmanager
def loading(needs: str) -> Iterator[None]:
    """Say what the model needs when the card is too full for it."""
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise UnusableError(f"the card is full: {needs}") from error
