"""Trains and speaks with GPT-SoVITS's real source, on small random weights, with kills between.

    PYTHON tests/real_sovits.py CHECKOUT NLTK_DATA SCRATCH

PYTHON has the packages of locks/gpt-sovits.txt. The voice is noise: this checks Nova's calls,
variables and configuration against upstream, and says nothing of how a voice sounds.
"""

import json
import os
import shutil
import subprocess
import sys
import wave
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from nova_speech.contract import Options, Stop  # noqa: E402
from nova_speech.sovits import upstream  # noqa: E402

WORDS = 'I read that the "café" opens at 9:30 | or so.\nClose the door.'


def shrink(configs: Path) -> tuple[Any, Any]:
    import yaml

    sovits = json.loads((configs / "s2.json").read_bytes())
    sovits["model"].update(filter_channels=16, n_layers=2, upsample_initial_channel=32)
    sovits["train"]["segment_size"] = 1280
    (configs / "s2.json").write_text(json.dumps(sovits))
    text = (configs / "s1longer-v2.yaml").read_text()
    for old, new in {"n_layer: 24": "n_layer: 1", "512": "32", "max_sec: 54": "max_sec: 6"}.items():
        text = text.replace(old, new)
    (configs / "s1longer-v2.yaml").write_text(text)
    # Each epoch would otherwise repeat the clips up to a hundred.
    for loader in ("module/data_utils.py", "AR/data/dataset.py"):
        code = (configs.parent / loader).read_text("utf-8")
        (configs.parent / loader).write_text(code.replace("min_num = 100", "min_num = 6"), "utf-8")
    return sovits, yaml.safe_load(text)


def make_weights(pretrained: Path, sovits: Any, gpt: Any) -> None:
    upstream.enter()
    import torch
    from AR.models.t2s_lightning_module import Text2SemanticLightningModule
    from module.models import MultiPeriodDiscriminator, SynthesizerTrn
    from transformers import HubertConfig, HubertModel, Wav2Vec2FeatureExtractor

    hubert = HubertConfig(num_hidden_layers=1, intermediate_size=16, conv_dim=(16,) * 7)
    HubertModel(hubert).save_pretrained(pretrained / upstream.HUBERT)
    Wav2Vec2FeatureExtractor().save_pretrained(pretrained / upstream.HUBERT)
    (pretrained / upstream.GPT).parent.mkdir()
    generator = SynthesizerTrn(1025, 2, n_speakers=300, version="v2", **sovits["model"])
    codebook = generator.quantizer.vq.layers[0]._codebook
    codebook.embed.normal_()
    codebook.inited.fill_(1)
    # Upstream tells version 2 by the size of this file.
    padding = torch.zeros(110 << 20, dtype=torch.uint8)
    torch.save({"weight": generator.state_dict(), "_": padding}, pretrained / upstream.GENERATOR)
    for name, model in {
        upstream.DISCRIMINATOR: MultiPeriodDiscriminator(False, version="v2"),
        upstream.GPT: Text2SemanticLightningModule(gpt, None, is_train=False),
    }.items():
        torch.save({"weight": model.state_dict()}, pretrained / name)


def make_clips(clips: Path) -> None:
    clips.mkdir(parents=True)
    for name, seconds, words in (("a", 3.2, WORDS), ("b", 1.0, "Good day.")):
        noise = np.random.default_rng(0).normal(0, 3000, int(seconds * upstream.RATE))
        with wave.open(str(clips / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, upstream.RATE, 0, "NONE", ""))
            file.writeframes(noise.astype("<i2").tobytes())
        (clips / f"{name}.txt").write_text(words, "utf-8")


def train(scratch: Path, kill_at: tuple[str, int] | None) -> dict[tuple[str, int], str]:
    """Return each step, with the scripts' output until then."""
    command = [sys.executable, "-m", "nova_speech.sovits.train", "--device=cpu"]
    command += [f"--pretrained={scratch / 'pretrained'}", f"--work={scratch / 'work'}"]
    command += ["--sovits-epochs=2", "--gpt-epochs=2"]
    steps, log = {}, scratch / "work/log.txt"
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe) as trainer:
        assert trainer.stdout
        for step in map(json.loads, trainer.stdout):
            print(step, flush=True)
            reached = step["stage"], step["epoch"]
            steps[reached] = log.read_text("utf-8", "replace") if log.exists() else ""
            if reached == kill_at:
                trainer.kill()
                return steps
        assert trainer.wait() == 0
    return steps


def speak(scratch: Path) -> None:
    from nova_speech.runtimes.gpt_sovits import GPTSoVITS

    for name in ("first", "second"):
        voice = shutil.copytree(scratch / "work/voice", scratch / "trained" / name)
        for suffix in ("wav", "txt"):
            shutil.copy(scratch / f"work/clips/a.{suffix}", voice / f"reference.{suffix}")
    os.environ["NOVA_TRAINED"] = str(scratch / "trained")
    engine = GPTSoVITS(Options(scratch / "pretrained", "cpu", "", 1))
    for voice, speed in zip(engine.voices, (1, 1.5), strict=True):
        settings = {"speed": speed, "variation": 1}
        pieces = list(engine.speak("It is 21.5 degrees. 😀 … Shall I?", voice, settings, Stop()))
        print(voice.name, [len(piece) / 2 / voice.rate for piece in pieces], "seconds")
        assert len(pieces) == 2
        assert all(np.frombuffer(piece, "<i2").any() for piece in pieces)


def main() -> None:
    checkout, nltk_data, scratch = (Path(argument).resolve() for argument in sys.argv[1:])
    source = shutil.copytree(checkout, scratch / "source", ignore=shutil.ignore_patterns(".git"))
    os.environ.update(NOVA_SOVITS_SOURCE=str(source), NLTK_DATA=str(nltk_data), HF_HUB_OFFLINE="1")
    subprocess.run([sys.executable, "-m", "nova_speech.sovits.dictionary"], cwd=ROOT, check=True)
    make_weights(scratch / "pretrained", *shrink(source / "GPT_SoVITS/configs"))
    make_clips(scratch / "work/clips")
    first, second, third = (train(scratch, at) for at in (("sovits", 1), ("gpt", 1), None))
    assert [stage for stage, _ in first] == ["text", "features", "tokens", "sovits", "sovits"]
    assert list(second) == [("sovits", 1), ("sovits", 2), ("gpt", 0), ("gpt", 1)]
    assert "start training from epoch 2" in second["sovits", 2]
    assert "Restored all states" in (scratch / "work/log.txt").read_text("utf-8")
    assert list(third) == [("gpt", 1), ("gpt", 2)]
    speak(scratch)


if __name__ == "__main__":
    main()
