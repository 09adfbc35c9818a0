from pathlib import Path
from types import SimpleNamespace

import numpy as np

from nova_speech.inference import open_session
from nova_speech.runtimes.whisper_convert import _Graph


def error_by_row(tmp_path: Path, x: np.ndarray, gain: np.ndarray | None) -> np.ndarray:
    """Compare a converted layer, behind a norm if there is a gain, with exact arithmetic."""
    random = np.random.default_rng(1)
    weight, bias, offset = (random.normal(size=size) for size in ((32, 128), 32, 128))
    tensors = {"fc.weight": weight, "fc.bias": bias, "norm.weight": gain, "norm.bias": offset}
    graph = _Graph(SimpleNamespace(get_tensor=lambda name: tensors[name[len("model.") :]]), 1)
    exact, fed = x, graph.input("x")
    if gain is None:
        bias *= 0
        rows = graph.rows(fed)
    else:
        weight /= gain
        rows = graph.norm(fed, "norm")
        exact = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True) * gain + offset
    exact = exact @ weight.T + bias
    graph.output(graph.linear(rows, "fc"))
    graph.save(tmp_path / "fc.onnx")
    (result,) = open_session(tmp_path / "fc.onnx", 1).run(None, {"x": x.astype(np.float32)})
    return np.linalg.norm(result - exact, axis=1) / (np.linalg.norm(exact, axis=1) + 1e-9)


def test_a_loud_frame_does_not_coarsen_a_quiet_or_empty_one(tmp_path: Path) -> None:
    x = np.random.default_rng(2).normal(size=(3, 128)) * [[1000], [1], [0]]
    assert error_by_row(tmp_path, x, None).max() < 0.03


def test_a_huge_gain_does_not_coarsen_the_other_channels(tmp_path: Path) -> None:
    gain = np.where(np.arange(128) == 7, 300.0, 1.0)
    x = np.random.default_rng(2).normal(size=(4, 128))
    assert error_by_row(tmp_path, x, gain).max() < 0.03
