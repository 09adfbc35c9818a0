"""Writes a MeanFlow checkpoint with random weights, by the package's own save_pretrained."""

import sys
import tempfile
from pathlib import Path

import torch
from dots_tts.models.dots_tts.config import ModelConfig
from dots_tts.models.dots_tts.model import DotsTtsModel
from dots_tts.utils import tokenizer as tokens
from letters import tokenizer
from transformers import Qwen2Config

LATENT = 8
LAYERS = {"num_layers": 1, "num_heads": 2, "hidden_size": 16, "ffn_hidden_size": 16}
CONFIG = {
    "latent_dim": LATENT,
    "patch_size": 4,
    "PatchEncoder": LAYERS | {"input_dim": LATENT},
    "DiT": LAYERS,
    "meanflow": {"enabled": True},
    "vocoder": {
        "sample_rate": 48_000,
        "latent_dim": LATENT,
        "downsample_rates": [12, 16, 10],
        "downsample_channels": [12, 2, 2, 2],
        "upsample_rates": [10, 16, 12],
        "upsample_kernel_sizes": [20, 32, 24],
        "upsample_initial_channel": 16,
        "resblock_kernel_sizes": [3],
        "resblock_dilation_sizes": [[1, 3, 5]],
        "mi_num_layers": 1,
        "causal": True,
        "causal_encoder": True,
    },
}


def write(folder: Path, scratch: Path) -> None:
    torch.save({"mean": torch.zeros(LATENT), "var": torch.ones(LATENT)}, scratch / "stats.pt")
    language = Qwen2Config(
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        num_key_value_heads=2,
    )
    special = [getattr(tokens, name) for name in tokens.__all__ if name.endswith("_TOKEN")]
    model = DotsTtsModel(
        ModelConfig.model_validate(CONFIG),
        tokenizer(scratch, special),
        scratch / "stats.pt",
        language,
    )
    # As initialised, its output layers are zero, so that no prompt would reach the sound.
    for weights in [*model.core.parameters(), *model.vocoder.parameters()]:
        if weights.ndim > 1:
            torch.nn.init.normal_(weights, std=weights[0].numel() ** -0.5)
    # It never ends a sentence, which leaves that to the runtime's bound.
    torch.nn.init.zeros_(model.core.eos_proj[-1].weight)
    model.save_pretrained(folder)


if __name__ == "__main__":
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as temporary:
        write(Path(sys.argv[1]), Path(temporary))
