"""Holds the PyTorch runtimes to the source of their pinned packages, which needs no PyTorch."""

import ast
import os
from pathlib import Path

import pytest

RUNTIMES = Path(__file__).parents[1] / "nova_speech" / "runtimes"
QWEN = "qwen_tts/inference/qwen3_tts_model.py"
QWEN_MODEL = "qwen_tts/core/models/modeling_qwen3_tts.py"
DOTS = "dots_tts/runtime.py"


def source(path: str) -> ast.Module:
    """Read a package's file from where `make test-speech` unpacks it."""
    return ast.parse((Path(os.environ["NOVA_VOICE_PACKAGES"]) / path).read_bytes())


def function(path: str, name: str) -> ast.FunctionDef:
    (found,) = (
        node
        for node in ast.walk(source(path))
        if isinstance(node, ast.FunctionDef) and node.name == name
    )
    return found


@pytest.mark.parametrize(
    ("runtime", "package", "methods"),
    [
        # What the first method takes as **kwargs must be named by the second.
        ("qwen3_tts", QWEN, ["generate_custom_voice", "_merge_generate_kwargs"]),
        ("qwen3_tts", QWEN, ["get_supported_speakers"]),
        ("qwen3_tts", "qwen_tts/inference/qwen3_tts_tokenizer.py", ["get_output_sample_rate"]),
        ("dots_tts", DOTS, ["from_pretrained"]),
        ("dots_tts", DOTS, ["generate_stream"]),
    ],
)
def test_a_call_fits_the_packages_signature(runtime: str, package: str, methods: list[str]) -> None:
    (call,) = (
        node
        for node in ast.walk(ast.parse((RUNTIMES / f"{runtime}.py").read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == methods[0]
    )
    signatures = [function(package, method).args for method in methods]
    own = signatures[0]
    positional = [each.arg for each in own.args[1:]]
    required = positional[: len(positional) - len(own.defaults)]
    required += [
        each.arg
        for each, default in zip(own.kwonlyargs, own.kw_defaults, strict=True)
        if not default
    ]
    given = {*positional[: len(call.args)], *(each.arg for each in call.keywords)}
    named = {each.arg for one in signatures for each in [*one.args, *one.kwonlyargs]}
    assert len(call.args) <= len(positional)
    assert set(required) <= given <= named


@pytest.mark.parametrize(
    ("package", "attributes"),
    [
        (QWEN, {"model"}),
        (QWEN_MODEL, {"talker", "speech_tokenizer", "tts_model_type"}),
        (DOTS, {"model", "sample_rate"}),
        ("dots_tts/models/dots_tts/model.py", {"config"}),
    ],
)
def test_the_attributes_that_are_read_are_set(package: str, attributes: set[str]) -> None:
    assert attributes <= {
        node.attr
        for node in ast.walk(source(package))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    }


def test_the_small_qwen_model_still_has_no_mood() -> None:
    body = " ".join(ast.unparse(function(QWEN, "generate_custom_voice")).split())
    assert "if self.model.tts_model_size in '0b6': instruct = None" in body
