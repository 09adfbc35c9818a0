"""Cuts a long sentence where a speaker would breathe, so that its first sound comes sooner."""

from collections.abc import Iterator, Sequence

# In phonemes, of which about sixteen make a second.
_SHORTEST = 24
_LONGEST = 240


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
