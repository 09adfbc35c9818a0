"""Builds ONNX graphs, with 8-bit weights, from a Whisper checkpoint as its makers publish it.

The usual exports fix the encoder at 30 seconds. These take any set of its positions, each with a
weight, and decode all of a search's guesses as one masked sequence.
"""

import itertools
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from nova_speech.contract import Floats

# Without VNNI, x86 adds pairs of products in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 64
_TINY = 1e-12


@dataclass(frozen=True)
class _Rows:
    """The input of a product, each row scaled to a peak of 1 so that no frame coarsens another.

    A norm's gain and offset are left to the weights: a few of their channels are huge, and would
    take all of the 8 bits.
    """

    scaled: str
    peaks: str
    gain: Floats | None
    offset: Floats | None


class _Graph:
    """A graph under construction. Each method adds nodes, and returns the name of their result."""

    def __init__(self, checkpoint: Any, heads: int) -> None:
        self._checkpoint = checkpoint
        self._heads = heads
        self._names = (f"v{n}" for n in itertools.count())
        self._proto = onnx.GraphProto(name="whisper")

    def tensor(self, name: str) -> Floats:
        return np.asarray(self._checkpoint.get_tensor(f"model.{name}"), np.float32)

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self._proto.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, value: str) -> None:
        self._proto.output.append(helper.make_tensor_value_info(value, TensorProto.FLOAT, None))

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = next(self._names)
        self._proto.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, value: NDArray[Any]) -> str:
        name = next(self._names)
        self._proto.initializer.append(numpy_helper.from_array(value, name))
        return name

    def norm(self, x: str, name: str) -> _Rows:
        gain, offset = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self.rows(self.node("LayerNormalization", x, np.ones_like(gain)), gain, offset)

    def rows(self, x: str, gain: Floats | None = None, offset: Floats | None = None) -> _Rows:
        peaks = self.node("ReduceMax", self.node("Abs", x), np.array([1]))
        peaks = self.node("Max", peaks, np.array(_TINY, np.float32))
        return _Rows(self.node("Div", x, peaks), peaks, gain, offset)

    def product(self, x: _Rows, weight: Floats, bias: Floats) -> str:
        if x.gain is not None and x.offset is not None:
            weight, bias = weight * x.gain, bias + weight @ x.offset
        steps = np.maximum(np.abs(weight).max(axis=1), _TINY) / _LARGEST_WEIGHT
        whole = np.round(weight.T / steps).astype(np.int8)
        product = self.node("DynamicQuantizeMatMul", x.scaled, whole, steps, domain="com.microsoft")
        return self.node("Add", self.node("Mul", product, x.peaks), bias)

    def linear(self, x: _Rows, name: str, scale: float = 1, bias: bool = True) -> str:
        weight = self.tensor(f"{name}.weight")
        added = self.tensor(f"{name}.bias") if bias else np.zeros(len(weight), np.float32)
        return self.product(x, weight * scale, added * scale)

    def _split(self, x: str, order: list[int]) -> str:
        by_head = self.node("Reshape", x, np.array([0, self._heads, -1]))
        return self.node("Transpose", by_head, perm=order)

    def memory(self, x: _Rows, name: str) -> tuple[str, str]:
        """Return the keys as [head, channel, time] and the values as [head, time, channel]."""
        keys = self._split(self.linear(x, f"{name}.k_proj", bias=False), [1, 2, 0])
        return keys, self._split(self.linear(x, f"{name}.v_proj"), [1, 0, 2])

    def attend(self, x: _Rows, name: str, memory: tuple[str, str], bias: str) -> str:
        channels = len(self.tensor(f"{name}.q_proj.bias")) // self._heads
        queries = self._split(self.linear(x, f"{name}.q_proj", channels**-0.5), [1, 0, 2])
        scores = self.node("Add", self.node("MatMul", queries, memory[0]), bias)
        mixed = self.node("MatMul", self.node("Softmax", scores), memory[1])
        joined = self.node("Flatten", self.node("Transpose", mixed, perm=[1, 0, 2]))
        return self.linear(self.rows(joined), f"{name}.out_proj")

    def feed_forward(self, x: str, layer: str) -> str:
        wide = self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return self.node("Add", x, self.linear(self.rows(self.node("Gelu", wide)), f"{layer}.fc2"))

    def save(self, path: Path) -> None:
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(self._proto, opset_imports=operators, ir_version=9)
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")


def _encoder(graph: _Graph, shape: dict[str, Any]) -> None:
    x = graph.input("mel")
    for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        weight, bias = graph.tensor(f"{name}.weight"), graph.tensor(f"{name}.bias")
        x = graph.node("Gelu", graph.node("Conv", x, weight, bias, pads=[1, 1], strides=[stride]))
    x = graph.node("Transpose", graph.node("Squeeze", x, np.array([0])))
    x = graph.node("Gather", x, graph.input("frames", TensorProto.INT64))
    places = graph.tensor("encoder.embed_positions.weight")
    x = graph.node("Add", x, graph.node("Gather", places, graph.input("places", TensorProto.INT64)))
    weights = graph.input("log_weights")
    for index in range(shape["encoder_layers"]):
        layer = f"encoder.layers.{index}"
        normed = graph.norm(x, f"{layer}.self_attn_layer_norm")
        memory = graph.memory(normed, f"{layer}.self_attn")
        x = graph.node("Add", x, graph.attend(normed, f"{layer}.self_attn", memory, weights))
        x = graph.feed_forward(x, layer)
    normed = graph.norm(x, "encoder.layer_norm")
    for index in range(shape["decoder_layers"]):
        for heard in graph.memory(normed, f"decoder.layers.{index}.encoder_attn"):
            graph.output(heard)


def _decoder(graph: _Graph, shape: dict[str, Any]) -> None:
    x, mask, weights = graph.input("embedded"), graph.input("mask"), graph.input("log_weights")
    for index in range(shape["decoder_layers"]):
        layer = f"decoder.layers.{index}"
        normed = graph.norm(x, f"{layer}.self_attn_layer_norm")
        keys, values = graph.memory(normed, f"{layer}.self_attn")
        keys = graph.node("Concat", graph.input(f"said{2 * index}"), keys, axis=2)
        values = graph.node("Concat", graph.input(f"said{2 * index + 1}"), values, axis=1)
        graph.output(keys)
        graph.output(values)
        x = graph.node("Add", x, graph.attend(normed, f"{layer}.self_attn", (keys, values), mask))
        heard = graph.input(f"heard{2 * index}"), graph.input(f"heard{2 * index + 1}")
        normed = graph.norm(x, f"{layer}.encoder_attn_layer_norm")
        x = graph.node("Add", x, graph.attend(normed, f"{layer}.encoder_attn", heard, weights))
        x = graph.feed_forward(x, layer)
    x = graph.node("Gather", x, graph.input("rows", TensorProto.INT64))
    tokens = graph.tensor("decoder.embed_tokens.weight")
    # What all tokens share changes no odds, and would take up bits.
    tokens, bias = tokens - tokens.mean(axis=0), np.zeros(len(tokens), np.float32)
    logits = graph.product(graph.norm(x, "decoder.layer_norm"), tokens, bias)
    graph.output(graph.node("LogSoftmax", logits))


def convert(source: Path, target: Path) -> None:
    """Write all that the whisper runtime loads."""
    shape = json.loads((source / "config.json").read_bytes())
    with safe_open(source / "model.safetensors", "numpy") as checkpoint:
        for name, build in (("encoder", _encoder), ("decoder", _decoder)):
            graph = _Graph(checkpoint, shape[f"{name}_attention_heads"])
            build(graph, shape)
            graph.save(target / f"{name}.onnx")
        for table in ("tokens", "positions"):
            rows = graph.tensor(f"decoder.embed_{table}.weight")
            np.save(target / f"{table}.npy", rows.astype(np.float16))
    for name in ("config.json", "generation_config.json", "tokenizer.json"):
        shutil.copyfile(source / name, target / name)
