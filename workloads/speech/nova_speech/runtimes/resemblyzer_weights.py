"""Reads a checkpoint in PyTorch's first file format, without PyTorch and without running it."""

import collections
import pickle
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np

from nova_speech.contract import Floats


@dataclass
class _Tensor:
    storage: str
    offset: int
    shape: tuple[int, ...]


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        match module, name:
            case "collections", "OrderedDict":
                return collections.OrderedDict
            case "torch", "FloatStorage":
                return name
            case "torch._utils", "_rebuild_tensor_v2":
                return lambda storage, offset, shape, *_: _Tensor(storage, offset, shape)
        raise pickle.UnpicklingError(f"a checkpoint has no need of {module}.{name}")

    def persistent_load(self, pid: Any) -> Any:
        return pid[2]


def read(checkpoint: bytes) -> dict[str, Floats]:
    """Return the model's tensors, which must be contiguous and of 32-bit floats."""
    file = BytesIO(checkpoint)
    _magic, _version, _system, saved, keys = (_Reader(file).load() for _ in range(5))
    storages = {}
    for key in keys:
        count = int.from_bytes(file.read(8), "little")
        storages[key] = np.frombuffer(file.read(4 * count), "<f4")
    return {
        name: storages[each.storage][each.offset :][: np.prod(each.shape)].reshape(each.shape)
        for name, each in saved["model_state"].items()
    }
