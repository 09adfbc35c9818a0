"""nova.engine.v1.EmbeddingService."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np

from nova.engine.v1 import embedding_pb2, engine_pb2
from nova.engine.v1.embedding_pb2_grpc import EmbeddingServiceServicer
from nova_speech.contract import TextEmbedder
from nova_speech.service import Context, Engine

_MOST_TEXTS = 256


class Embedding(Engine, EmbeddingServiceServicer):
    """Serves a text embedder. A question never waits behind passages."""

    def __init__(self, description: engine_pb2.DescribeResponse, model: TextEmbedder) -> None:
        super().__init__(description)
        self._model = model
        self._questions = ThreadPoolExecutor(1)
        self._passages = ThreadPoolExecutor(1)

    async def EmbedTexts(
        self, request: embedding_pb2.EmbedTextsRequest, context: Context
    ) -> embedding_pb2.EmbedTextsResponse:
        if len(request.texts) > _MOST_TEXTS:
            cause = f"send at most {_MOST_TEXTS} texts at once"
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, cause)
        slot = self._questions if request.query else self._passages
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(slot, self.embed, request.texts, request.query)

    def embed(self, texts: Sequence[str], query: bool) -> embedding_pb2.EmbedTextsResponse:
        answer = embedding_pb2.EmbedTextsResponse(model=self._model.identity)
        for text in texts:
            vector = self._model.embed_text(text, query)
            answer.vectors.add(values=(vector / (np.linalg.norm(vector) or 1)).tolist())
        return answer
