"""The text stage, which launch.py runs.

It replaces upstream's 1-get-text.py, which loads a Chinese BERT of 650 MB that English never uses.
"""

import os
import sys
import wave
from pathlib import Path

from text.cleaner import clean_text

# Phonemes a second, outside which GPT's data set drops a clip.
_SLOWEST, _FASTEST = 3, 25


def main() -> None:
    rows = []
    for line in Path(os.environ["inp_text"]).read_text("utf-8").splitlines():  # noqa: SIM112
        path, _, language, words = line.split("|")
        phonemes, _, spelt = clean_text(words, language, "v2")
        with wave.open(path) as clip:
            pace = len(phonemes) * clip.getframerate() / clip.getnframes()
        if _SLOWEST <= pace <= _FASTEST:
            rows.append(f"{Path(path).name}\t{' '.join(phonemes)}\tNone\t{spelt}\n")
    if not rows:
        sys.exit("no transcript fits the length of its clip; give the English words that are said")
    Path(sys.argv[1]).write_text("".join(rows), "utf-8")


if __name__ == "__main__":
    main()
