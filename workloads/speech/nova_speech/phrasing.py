"""Cuts text where a speaker would breathe, so that its first sound comes sooner."""

import re
import textwrap
from collections.abc import Iterator, Sequence

# In phonemes, of which about sixteen make a second.
_SHORTEST = 24
_LONGEST = 240

# Piper reads [[this]] as phonemes, a language model obeys <|this|>, and eSpeak control characters.
_NOT_TEXT = re.compile(r"[\[\]\x00-\x1f]|<\||\|>")
# The full stop of an initial or a title ends nothing, nor does one before a small letter.
_SENTENCE_END = re.compile(
    r"(?<=[.!?…])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\bMrs\.)\s+(?![a-z\s])"
)


def plain(text: str) -> str:
    """Blank out what a model would take for a command."""
    return _NOT_TEXT.sub(" ", text)


def sentences(text: str) -> Iterator[str]:
    """Cut text for a model that reads letters, and leave out what has nothing to say."""
    for sentence in _SENTENCE_END.split(plain(text)):
        for part in textwrap.wrap(" ".join(sentence.split()), _LONGEST):
            if any(each.isalnum() for each in part):
                yield part


def longest_seconds(text: str) -> float:
    """Bound a model that fails to stop: thrice the usual time, with a digit counted as a word."""
    return 2 + 0.2 * len(text) + 0.8 * sum(each.isdigit() for each in text)


def pieces(sentence: Sequence[str]) -> Iterator[list[str]]:
    """Cut after a clause's punctuation, or between words where a clause goes on too long."""
    piece: list[str] = []
    for index, phoneme in enumerate(sentence):
        piece.append(phoneme)
        after_clause = len(piece) >= _SHORTEST and piece[-2] in ",;:"
        breath = phoneme == " " and (after_clause or len(piece) >= _LONGEST)
        if (breath or len(piece) >= 2 * _LONGEST) and len(sentence) - index > _SHORTEST:
            yield piece
            piece = []
    if piece:
        yield piece
