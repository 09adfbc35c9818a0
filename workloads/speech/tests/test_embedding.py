"""The text embedder, on a graph whose state for a token is that token's row of a table."""

import json
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers

from nova.engine.v1 import engine_pb2
from nova_speech.contract import Options, UnusableError
from nova_speech.embedding import Embedding
from nova_speech.runtimes.onnx_embedding import OnnxEmbedding

WORDS = ["?", "query", "key", "shed"]


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "encoder",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, None, 4])],
        [numpy_helper.from_array(np.eye(4, dtype=np.float32), "table")],
    )
    (tmp_path / "onnx").mkdir()
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, tmp_path / "onnx" / "model_quantized.onnx")
    return tmp_path


def embed(folder: Path, text: str, query: bool = False) -> tuple[list[float], str]:
    model = OnnxEmbedding(Options(folder, "cpu", "", 1))
    answer = Embedding(engine_pb2.DescribeResponse(), model).embed([text], query)
    return [round(value, 2) for value in answer.vectors[0].values], answer.model


def test_a_model_pools_and_prompts_as_its_files_say(folder: Path) -> None:
    vector, averaging = embed(folder, "key shed")
    assert vector == [0, 0, 0.71, 0.71]
    assert embed(folder, "key " * 300 + "shed")[0] == [0, 0, 1, 0]
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    prompts = {"prompts": {"query": "query "}}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    vector, first = embed(folder, "key shed")
    assert vector == [0, 0, 1, 0]
    assert first != averaging
    assert embed(folder, "key shed", query=True) == ([0, 1, 0, 0], first)


def test_a_damaged_model_says_so(folder: Path) -> None:
    (folder / "onnx" / "model_quantized.onnx").write_text("not a graph")
    with pytest.raises(UnusableError, match="fetch it again"):
        embed(folder, "key")
