"""Fine-tunes GPT-SoVITS v2 as upstream's page does, and goes on from wherever it was stopped.

The working folder has clips/NAME.wav beside clips/NAME.txt, and gets voice/sovits.pth and
voice/gpt.ckpt. Each step is printed as a line of JSON. It ends when its input closes, and the last
line of its error output says why it failed.
"""

import argparse
import json
import os
import re
import shutil
import sys
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nova_speech.sovits import script, upstream

# What upstream's page chooses for an 8 GiB card that computes in float32.
_BATCH = 2
_NAME = "voice"
_EXPORT = re.compile(rf"{_NAME}[-_]e(\d+)")


@dataclass(frozen=True)
class Training:
    """One voice's training. Every path is absolute."""

    pretrained: Path
    work: Path
    device: str
    sovits_epochs: int
    gpt_epochs: int

    @property
    def _upstream(self) -> Path:
        return upstream.source() / "GPT_SoVITS"

    @property
    def _data(self) -> Path:
        return self.work / "data"

    def run(self) -> None:
        for folder in (self._data, self.work / "voice", self.work / "done"):
            folder.mkdir(exist_ok=True)
        # Upstream saves to its working directory, and then renames.
        for half_saved in self.work.glob("*.pth"):
            half_saved.unlink()
        self._list_clips()
        for stage in (self.text, self.features, self.tokens, self.sovits, self.gpt):
            done = self.work / "done" / stage.__name__
            if not done.exists():
                stage()
                done.touch()

    def _list_clips(self) -> None:
        lines = []
        for clip in sorted((self.work / "clips").glob("*.wav")):
            # Bars, tabs and line breaks part the fields of upstream's files.
            words = clip.with_suffix(".txt").read_text("utf-8").replace("|", " ").split()
            lines.append(f"clips/{clip.name}|{_NAME}|en|{' '.join(words)}\n")
        (self.work / "clips.list").write_text("".join(lines), "utf-8")

    def text(self) -> None:
        _tell("text")
        self._run(Path(__file__).with_name("phonemes.py"), [str(self._data / "2-name2text.txt")])

    def features(self) -> None:
        _tell("features")
        self._run(self._upstream / "prepare_datasets/2-get-hubert-wav32k.py")
        self._expect("features", len(list((self._data / "4-cnhubert").glob("*.pt"))))

    def tokens(self) -> None:
        _tell("tokens")
        part = self._data / "6-name2semantic-0.tsv"
        # The script does nothing while this exists, whole or not.
        part.unlink(missing_ok=True)
        self._run(self._upstream / "prepare_datasets/3-get-semantic.py")
        rows = part.read_text("utf-8").splitlines()
        self._expect("semantic tokens", len(rows))
        table = "\n".join(["item_name\tsemantic_audio", *rows, ""])
        (self._data / "6-name2semantic.tsv").write_text(table, "utf-8")

    def _expect(self, what: str, made: int) -> None:
        """Upstream prints a clip's error, such as a full card, and goes on without the clip."""
        if missing := len(list((self.work / "clips").glob("*.wav"))) - made:
            cause = script.complaint(self.work)
            raise script.FailedError(f"{missing} of the clips gave no {what}: {cause}")

    def sovits(self) -> None:
        def configure(epochs: int, exports: Path) -> str:
            config = json.loads((self._upstream / "configs/s2.json").read_bytes())
            config["train"].update(
                epochs=epochs,
                batch_size=_BATCH,
                fp16_run=False,
                pretrained_s2G=str(self.pretrained / upstream.GENERATOR),
                pretrained_s2D=str(self.pretrained / upstream.DISCRIMINATOR),
                if_save_latest=True,
                if_save_every_weights=True,
                save_every_epoch=1,
                # The script hides every card but this one.
                gpu_numbers=self._environment["CUDA_VISIBLE_DEVICES"],
            )
            config["model"]["version"] = "v2"
            config["data"]["exp_dir"] = str(self._data)
            config.update(
                s2_ckpt_dir=str(self._data), save_weight_dir=str(exports), name=_NAME, version="v2"
            )
            return json.dumps(config)

        command = "s2_train.py", "--config"
        self._fit("sovits.pth", self.sovits_epochs, command, self._data / "logs_s2_v2", configure)

    def gpt(self) -> None:
        output = self._data / "logs_s1_v2"

        def configure(epochs: int, exports: Path) -> str:
            train = {
                "epochs": epochs,
                "batch_size": _BATCH,
                "precision": "32",
                "save_every_n_epoch": 1,
                "if_save_latest": True,
                "if_save_every_weights": True,
                "if_dpo": False,
                "half_weights_save_dir": str(exports),
                "exp_name": _NAME,
            }
            top = {
                "pretrained_s1": str(self.pretrained / upstream.GPT),
                "train_semantic_path": str(self._data / "6-name2semantic.tsv"),
                "train_phoneme_path": str(self._data / "2-name2text.txt"),
                "output_dir": str(output),
            }
            base = (self._upstream / "configs/s1longer-v2.yaml").read_text("utf-8")
            base = re.sub(rf"(?m)^  ({'|'.join(train)}):.*\n", "", base)
            return _yaml(top, "") + base.replace("train:\n", "train:\n" + _yaml(train, "  "), 1)

        command = "s1_train.py", "--config_file"
        self._fit("gpt.ckpt", self.gpt_epochs, command, output / "ckpt", configure)

    def _fit(
        self,
        weights: str,
        epochs: int,
        command: tuple[str, str],
        checkpoints: Path,
        configure: Callable[[int, Path], str],
    ) -> None:
        """Run a script that resumes from its checkpoints, and exports weights after each epoch."""
        result = self.work / "voice" / weights
        stage, exports = result.stem, self._data / f"{result.stem}-exports"
        for folder in (checkpoints, exports):
            folder.mkdir(parents=True, exist_ok=True)
        for checkpoint in checkpoints.iterdir():
            if not zipfile.is_zipfile(checkpoint):
                checkpoint.unlink()
        told = -1

        def look() -> None:
            nonlocal told
            if (reached := min(_newest(exports)[0], epochs)) != told:
                _tell(stage, told := reached, epochs)

        # Stopped between its last checkpoint and its export, a script has nothing left to do,
        # and exports again only after a further epoch.
        for target in (epochs, epochs + 1):
            look()
            if not result.exists() and _newest(exports)[0] < epochs:
                config = self.work / f"{stage}.config"
                config.write_text(configure(target, exports), "utf-8")
                self._run(self._upstream / command[0], [command[1], str(config)], look)
        reached, exported = _newest(exports)
        if reached >= epochs:
            look()
            exported.rename(result)
        if not result.exists():
            cause = script.complaint(self.work)
            raise script.FailedError(f"{command[0]} saved no weights: {cause}")
        shutil.rmtree(checkpoints)

    @property
    def _environment(self) -> dict[str, str]:
        card = os.environ.get("CUDA_VISIBLE_DEVICES", "0")
        return {
            "NOVA_SOVITS_DEVICE": self.device,
            "CUDA_VISIBLE_DEVICES": card if self.device == "cuda" else "",
            "inp_text": str(self.work / "clips.list"),
            "opt_dir": str(self._data),
            "i_part": "0",
            "all_parts": "1",
            "cnhubert_base_dir": str(self.pretrained / upstream.HUBERT),
            "pretrained_s2G": str(self.pretrained / upstream.GENERATOR),
            "s2config_path": str(self._upstream / "configs/s2.json"),
        }

    def _run(
        self, path: Path, arguments: Sequence[str] = (), look: Callable[[], None] = lambda: None
    ) -> None:
        script.run(path, arguments, self._environment, self.work, look)


def _newest(exports: Path) -> tuple[int, Path]:
    """Keep only the latest export, and return its epoch, which is 0 when there is none."""
    found = sorted(
        (int(named[1]), path) for path in exports.iterdir() if (named := _EXPORT.match(path.name))
    )
    for _, older in found[:-1]:
        older.unlink()
    return found[-1] if found else (0, exports)


def _yaml(values: Mapping[str, object], indent: str) -> str:
    return "".join(
        f"{indent}{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items()
    )


def _tell(stage: str, epoch: int = 0, epochs: int = 0) -> None:
    print(json.dumps({"stage": stage, "epoch": epoch, "epochs": epochs}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pretrained", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--device", choices=("cpu", "cuda"), required=True)
    parser.add_argument("--sovits-epochs", type=int, required=True)
    parser.add_argument("--gpt-epochs", type=int, required=True)
    try:
        Training(**vars(parser.parse_args())).run()
    except (script.FailedError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
