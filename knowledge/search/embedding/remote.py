"""An OpenAI-compatible embedding service."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knowledge.search.service import ServiceError, post_json

# The most that DashScope takes in one call.
BATCH = 10
# The most that pgvector stores.
MAX_DIMENSIONS = 16_000


@dataclass(frozen=True)
class RemoteModel:
    name: str
    base_url: str
    api_key: str

    def embed(self, texts: Sequence[str], seconds: float) -> NDArray[np.float32]:
        rows = []
        try:
            for start in range(0, len(texts), BATCH):
                body = {"model": self.name, "input": list(texts[start : start + BATCH]), "encoding_format": "float"}
                reply = post_json(f"{self.base_url.rstrip('/')}/embeddings", self.api_key, body, seconds)
                rows += [item["embedding"] for item in sorted(reply["data"], key=lambda item: item.get("index", 0))]
            vectors = np.array(rows, dtype=np.float32).reshape(len(rows), -1)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise ServiceError("服务返回的不是向量") from error
        if len(rows) != len(texts) or not 1 < vectors.shape[1] <= MAX_DIMENSIONS or not np.isfinite(vectors).all():
            raise ServiceError("服务返回的向量数量、维数或数值有误")
        return vectors
