"""A tiny random BERT, converted and run, against the same arithmetic in numpy."""

import json
import math
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from knowledge.search.embedding.convert import converted_model
from knowledge.search.embedding.local import LocalModel

SIZE, WORDS = 32, "abcdefgh"
LINEAR = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]


def write_model(folder, model_type, first_token):
    chance = np.random.default_rng(0)
    shapes = {f"embeddings.{name}_embeddings.weight": (8, SIZE) for name in ("word", "position", "token_type")}
    for name in [*LINEAR, "intermediate.dense", "output.dense"]:
        shapes |= {f"encoder.layer.0.{name}.weight": (SIZE, SIZE), f"encoder.layer.0.{name}.bias": (SIZE,)}
    for name in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"]:
        shapes |= {f"{name}.LayerNorm.weight": (SIZE,), f"{name}.LayerNorm.bias": (SIZE,)}
    weights = {name: chance.normal(".LayerNorm.w" in name, 0.2, shape).astype("f") for name, shape in shapes.items()}
    (folder / "1_Pooling").mkdir(parents=True)
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": model_type, "num_hidden_layers": 1, "num_attention_heads": 1, "hidden_act": "gelu"}
    (folder / "config.json").write_text(json.dumps(config | {"layer_norm_eps": 1e-12, "max_position_embeddings": 8}))
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": first_token}))
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "a"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return weights


def reference(weights, ids, first_position):
    def linear(x, name):
        return x @ weights[f"encoder.layer.0.{name}.weight"].T + weights[f"encoder.layer.0.{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    word, position, kind = (weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type"))
    x = norm(word[ids] + position[first_position:][: len(ids)] + kind[0], "embeddings")
    query, key, value = (linear(x, name) for name in LINEAR[:3])
    attention = np.exp(query @ key.T / math.sqrt(SIZE))
    x += linear(attention / attention.sum(1, keepdims=True) @ value, LINEAR[3])
    x = norm(x, "encoder.layer.0.attention.output")
    inner = linear(x, "intermediate.dense")
    inner *= (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
    return norm(x + linear(inner, "output.dense"), "encoder.layer.0.output")


@pytest.mark.parametrize(
    ("model_type", "first_position", "first_token"), [("bert", 0, False), ("xlm-roberta", 2, True)]
)
def test_a_model_in_a_folder_is_converted_once_and_embeds_as_bert_does(
    tmp_path, model_type, first_position, first_token
):
    source = tmp_path / "source"
    weights = write_model(source, model_type, first_token)
    converted_model(str(source), tmp_path)
    shutil.rmtree(source)
    texts = ["b c", "h g f e d c b a b c", "d"]
    for text, vector in zip(texts, LocalModel(converted_model(str(source), tmp_path)).embed(texts), strict=True):
        states = reference(weights, [WORDS.index(word) for word in text.split()][: 8 - first_position], first_position)
        expected = states[0] if first_token else states.mean(0)
        assert np.linalg.norm(vector - expected) < 0.2 * np.linalg.norm(expected), "int8 arithmetic is this rough"
