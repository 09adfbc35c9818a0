"""Builds ONNX graphs, with 8-bit weights, from a Whisper checkpoint as its makers publish it.

The usual exports fix the encoder at 30 seconds. These take any set of its positions, each with a
weight, and decode all of a search's guesses as one masked sequence.
"""

import itertools
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_BLOCK = 128


class _Graph:
    """A graph under construction. Each method adds nodes, and returns the name of their result."""

    def __init__(self, checkpoint: Any, heads: int) -> None:
        self._checkpoint = checkpoint
        self._heads = heads
        self._names = (f"v{n}" for n in itertools.count())
        self._proto = onnx.GraphProto(name="whisper")

    def tensor(self, name: str) -> NDArray[np.float32]:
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

    def linear(self, x: str, name: str, scale: float = 1, bias: bool = True) -> str:
        weight = self.tensor(f"{name}.weight") * scale
        rows, columns = weight.shape
        blocks = weight.reshape(rows, -1, _BLOCK)
        steps = np.maximum(np.abs(blocks).max(axis=2, keepdims=True), 1e-12) / 127
        product = self.node(
            "MatMulNBits",
            x,
            (np.round(blocks / steps) + 128).astype(np.uint8),
            steps.reshape(rows, -1),
            domain="com.microsoft",
            K=columns,
            N=rows,
            bits=8,
            block_size=_BLOCK,
            accuracy_level=4,
        )
        return self.node("Add", product, self.tensor(f"{name}.bias") * scale) if bias else product

    def norm(self, x: str, name: str) -> str:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self.node("LayerNormalization", x, weight, bias)

    def _split(self, x: str, order: list[int]) -> str:
        by_head = self.node("Reshape", x, np.array([0, self._heads, -1]))
        return self.node("Transpose", by_head, perm=order)

    def memory(self, x: str, name: str) -> tuple[str, str]:
        """Return the keys as [head, channel, time] and the values as [head, time, channel]."""
        keys = self._split(self.linear(x, f"{name}.k_proj", bias=False), [1, 2, 0])
        return keys, self._split(self.linear(x, f"{name}.v_proj"), [1, 0, 2])

    def attend(self, x: str, name: str, memory: tuple[str, str], bias: str) -> str:
        channels = len(self.tensor(f"{name}.q_proj.bias")) // self._heads
        queries = self._split(self.linear(x, f"{name}.q_proj", channels**-0.5), [1, 0, 2])
        scores = self.node("Add", self.node("MatMul", queries, memory[0]), bias)
        mixed = self.node("MatMul", self.node("Softmax", scores), memory[1])
        joined = self.node("Flatten", self.node("Transpose", mixed, perm=[1, 0, 2]))
        return self.linear(joined, f"{name}.out_proj")

    def feed_forward(self, x: str, layer: str) -> str:
        wide = self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return self.node("Add", x, self.linear(self.node("Gelu", wide), f"{layer}.fc2"))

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
    x = graph.norm(x, "encoder.layer_norm")
    for index in range(shape["decoder_layers"]):
        for heard in graph.memory(x, f"decoder.layers.{index}.encoder_attn"):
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
    logits = graph.linear(graph.norm(x, "decoder.layer_norm"), "decoder.embed_tokens", bias=False)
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
