"""Converts a Whisper checkpoint, as its makers publish it, to CTranslate2's format.

CTranslate2's own converter needs PyTorch and Transformers, a gigabyte of packages, only to rename
these tensors.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Tensors = dict[str, NDArray[np.float32]]


def convert(source: Path, target: Path) -> None:
    """Write model.bin, with 8-bit weights, and the files that CTranslate2 reads beside it."""
    shape = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tensors = {
        name.removeprefix("model."): tensor.astype(np.float32, copy=False)
        for name, tensor in load_file(source / "model.safetensors").items()
    }

    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    _fill_stack(spec.encoder, tensors, "encoder")
    _fill(spec.encoder.conv1, tensors, "encoder.conv1")
    _fill(spec.encoder.conv2, tensors, "encoder.conv2")
    _fill_stack(spec.decoder, tensors, "decoder")
    spec.decoder.embeddings.weight = tensors["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = tensors["decoder.embed_tokens.weight"]

    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.register_vocabulary(
        [tokenizer.id_to_token(i) or f"<|unused {i}|>" for i in range(shape["vocab_size"])]
    )
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    tokenizer.save(str(target / "tokenizer.json"))


def _fill_stack(stack: Any, tensors: Tensors, name: str) -> None:
    stack.position_encodings.encodings = tensors[f"{name}.embed_positions.weight"]
    _fill_norm(stack.layer_norm, tensors, f"{name}.layer_norm")
    for index, layer in enumerate(stack.layer):
        at = f"{name}.layers.{index}"
        _fill_attention(layer.self_attention, tensors, f"{at}.self_attn", ["qkv"])
        if name == "decoder":
            _fill_attention(layer.attention, tensors, f"{at}.encoder_attn", ["q", "kv"])
        _fill(layer.ffn.linear_0, tensors, f"{at}.fc1")
        _fill(layer.ffn.linear_1, tensors, f"{at}.fc2")
        _fill_norm(layer.ffn.layer_norm, tensors, f"{at}.final_layer_norm")


def _fill_attention(attention: Any, tensors: Tensors, name: str, fused: list[str]) -> None:
    for linear, parts in zip(attention.linear[:-1], fused, strict=True):
        _fill(linear, tensors, *(f"{name}.{part}_proj" for part in parts))
    _fill(attention.linear[-1], tensors, f"{name}.out_proj")
    _fill_norm(attention.layer_norm, tensors, f"{name}_layer_norm")


def _fill(layer: Any, tensors: Tensors, *names: str) -> None:
    """Stack the named layers into one. Whisper's key projections have no bias."""
    weights = [tensors[f"{name}.weight"] for name in names]
    no_bias = np.zeros(len(weights[0]), np.float32)
    layer.weight = np.concatenate(weights)
    layer.bias = np.concatenate([tensors.get(f"{name}.bias", no_bias) for name in names])


def _fill_norm(norm: Any, tensors: Tensors, name: str) -> None:
    norm.gamma = tensors[f"{name}.weight"]
    norm.beta = tensors[f"{name}.bias"]
