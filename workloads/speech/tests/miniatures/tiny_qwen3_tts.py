"""Writes a CustomVoice model with random weights, laid out as the published one is."""

# ruff: noqa: E402

import json
import sys
import types
from pathlib import Path
from typing import Any

import torch
from letters import tokenizer
from safetensors.torch import save_file
from transformers import EncodecFeatureExtractor

sys.modules["sox"] = types.ModuleType("sox")

from qwen_tts.core import Qwen3TTSTokenizerV2Config, Qwen3TTSTokenizerV2Model
from qwen_tts.core.models import Qwen3TTSConfig, Qwen3TTSForConditionalGeneration

CODES, GROUPS = 64, 2
LAYERS = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "head_dim": 8,
}
CONTROLS = ["eos_token", "think", "nothink", "think_bos", "think_eos", "pad", "bos"]


def save(folder: Path, model: Any, config: dict[str, Any]) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text(
        json.dumps(config | {"model_type": model.config.model_type})
    )
    save_file(model.state_dict(), folder / "model.safetensors", {"format": "pt"})


def talker(folder: Path) -> None:
    # The last 1,024 codes are controls, speakers and languages.
    controls = {f"codec_{name}_id": CODES + number for number, name in enumerate(CONTROLS)}
    speakers = {"vivian": CODES + 20, "aiden": CODES + 21}
    config = {
        "tokenizer_type": "qwen3_tts_tokenizer_12hz",
        "tts_model_size": "0b6",
        "tts_model_type": "custom_voice",
        "tts_pad_token_id": 260,
        "tts_bos_token_id": 261,
        "tts_eos_token_id": 262,
        "talker_config": LAYERS
        | controls
        | {
            "vocab_size": CODES + 1024,
            "text_vocab_size": 264,
            "text_hidden_size": 16,
            "num_code_groups": GROUPS,
            "rope_scaling": {
                "rope_type": "default",
                "mrope_section": [2, 1, 1],
                "interleaved": True,
            },
            "spk_id": speakers,
            "spk_is_dialect": dict.fromkeys(speakers, False),
            "codec_language_id": {"english": CODES + 30},
            "code_predictor_config": LAYERS | {"vocab_size": CODES, "num_code_groups": GROUPS},
        },
    }
    model = Qwen3TTSForConditionalGeneration(Qwen3TTSConfig(**config))
    for weights in model.parameters():
        if weights.ndim > 1:
            torch.nn.init.normal_(weights, std=0.5)
    save(folder, model, config)
    (folder / "generation_config.json").write_text("{}")
    tokenizer(folder, ["<|im_start|>", "<|im_end|>"]).save_pretrained(folder)


def codec(folder: Path) -> None:
    sizes = {"codebook_size": CODES, "codebook_dim": 16, "num_quantizers": GROUPS}
    config = {
        "encoder_config": LAYERS | sizes | {"num_filters": 2, "upsample_groups": 16},
        "decoder_config": LAYERS | sizes | {"latent_dim": 16, "decoder_dim": 32},
    }
    model = Qwen3TTSTokenizerV2Model(Qwen3TTSTokenizerV2Config(**config))
    # As initialised, its codebooks are zero and its sound too faint to hear.
    for weights in model.decoder.parameters():
        if weights.ndim > 1:
            torch.nn.init.normal_(weights, std=0.6 * weights[0].numel() ** -0.5)
    save(folder, model, config)
    EncodecFeatureExtractor().save_pretrained(folder)


if __name__ == "__main__":
    torch.manual_seed(0)
    talker(Path(sys.argv[1]))
    codec(Path(sys.argv[1]) / "speech_tokenizer")
