"""ONNX Runtime, set up for an engine that shares a small host."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnxruntime

from nova_speech.contract import Floats, Stop

onnxruntime.disable_telemetry_events()


def open_session(path: Path, threads: int) -> Any:
    """Load a graph for the CPU, so that it holds neither cores nor scratch memory when idle."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Runner:
    """Runs graphs for one piece of work, and breaks off in mid-graph when that is stopped."""

    def __init__(self, stop: Stop) -> None:
        self._stop = stop
        self._options = onnxruntime.RunOptions()
        self._options.log_severity_level = 4
        stop.on_request(lambda: setattr(self._options, "terminate", True))

    def __call__(self, session: Any, inputs: Mapping[str, Any]) -> list[Floats]:
        try:
            return list(session.run(None, inputs, self._options))
        finally:
            self._stop.check()
