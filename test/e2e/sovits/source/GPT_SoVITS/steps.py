"""Lets a test hold up, break and count the scripts' steps."""

import os
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

MODEL = Path(__file__).parents[2]


def allow(step: str) -> None:
    if (MODEL / f"hold {step}").exists():
        (MODEL / f"waiting {step}").write_text(f"{os.getpid()}\n")
    while (MODEL / f"hold {step}").exists():
        time.sleep(0.01)
    broken = MODEL / f"break {step}"
    if broken.exists() and broken.read_text():
        raise RuntimeError(broken.read_text())


def take(step: str) -> None:
    allow(step)
    with (MODEL / "done").open("a") as done:
        print(step, file=done)


def clips() -> list[str]:
    lines = Path(os.environ["inp_text"]).read_text("utf-8").splitlines()
    return [Path(path).name for path, _, _, _ in (line.split("|") for line in lines)]


def fit(stage: str, epochs: int, checkpoint: Path, export: Callable[[int], Path]) -> None:
    """Like upstream, save a checkpoint and then an export after each epoch."""
    first = int(zipfile.ZipFile(checkpoint).read("epoch")) + 1 if checkpoint.exists() else 1
    for epoch in range(first, epochs + 1):
        take(f"{stage} {epoch}")
        with zipfile.ZipFile("saving.pth", "w") as saved:
            saved.writestr("epoch", str(epoch))
        Path("saving.pth").rename(checkpoint)
        allow(f"export {stage} {epoch}")
        Path("saving.pth").write_text(f"{stage} after {epoch} epochs")
        Path("saving.pth").rename(export(epoch))
