"""Beam search that favours a household's words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from nova_speech.contract import Floats, Heard
from nova_speech.lexicon import STRANGER_PENALTY, WORD, Lexicon

# How far behind the best, in nats, a guess may fall.
_MARGIN = 4.0
_BEAMS = 5
_CANDIDATES = 24
# A wake word is rare, so a model seldom ranks it first. But the log of its odds as a text's opening
# is mostly above this when it was said, and about -15 when it was not.
_SPOTTED = -7.0
# Words that only sound like it reach this too, so the text is left alone.
_DOUBTFUL = -9.5
# Enough to beat any guess without it.
_SPOTTED_REWARD = 20.0

Step = Callable[[list[int], list[int]], Floats]
"""Given each guess's row in the previous result, and its newest token, returns a row of log
probabilities for the token after. The first call has one guess, with the start token."""


@dataclass(frozen=True, order=True)
class _Guess:
    score: float
    likelihood: float = field(compare=False)
    tokens: tuple[int, ...] = field(compare=False)
    text: str = field(compare=False)
    row: int = field(compare=False)
    # The part of the score that rests on a name still being finished.
    hoped: float = field(compare=False, default=0)
    spotted: bool = field(compare=False, default=False)


@dataclass(frozen=True)
class Tokens:
    """What the search needs to know about a model's vocabulary."""

    start: int
    end: int
    decode: Callable[[Sequence[int]], str]
    encode: Callable[[str], Sequence[int]]


def search(step: Step, tokens: Tokens, lexicon: Lexicon, seconds: float) -> Heard:
    """Find the likeliest text. It is empty when the model runs on beyond any speaker's pace."""
    live = [_Guess(0, 0, (tokens.start,), "", 0)]
    best = _Guess(-math.inf, 0, (), "", 0)
    openings = {(tokens.start, *tokens.encode(each)) for each in lexicon.openings}
    doubtful = False
    for _ in range(int(8 + 8 * seconds)):
        table = step([guess.row for guess in live], [guess.tokens[-1] for guess in live])
        grown, spotting = [], []
        for row, (guess, odds) in enumerate(zip(live, table, strict=True)):
            opening = _opening_tokens(guess, odds, openings)
            for rank, token in enumerate(dict.fromkeys(_candidates(odds) + opening)):
                finished = token == tokens.end
                # Every word costs something, so ending early would beat any doubtful last word.
                if finished and rank > 0:
                    continue
                said = (*guess.tokens, token)
                text = guess.text if finished else tokens.decode(said[1:])
                likelihood = guess.likelihood + float(odds[token])
                earned, hoped = lexicon.favour(text, finished=finished)
                opened = token in opening and said in openings
                spotted = guess.spotted or (opened and likelihood > _SPOTTED)
                doubtful |= opened
                score = likelihood + earned + hoped + _SPOTTED_REWARD * spotted
                longer = _Guess(score, likelihood, said, text, row, hoped, spotted)
                if finished:
                    best = max(best, longer)
                elif token in opening and not (opened or spotted):
                    spotting.append(longer)
                else:
                    grown.append(longer)
        live = _survivors(grown, best.score) + spotting
        if not live:
            break
    if not WORD.search(best.text) and not any(map(str.isdigit, best.text)):
        return Heard("")
    confidence = math.exp(best.likelihood / (len(best.tokens) - 1))
    return Heard(best.text.strip(), confidence, doubtful and not best.spotted)


def _opening_tokens(guess: _Guess, odds: Floats, openings: set[tuple[int, ...]]) -> list[int]:
    """List the tokens that carry a guess on through an opening, while that is still possible."""
    at = len(guess.tokens)
    following = {each[at] for each in openings if len(each) > at and each[:at] == guess.tokens}
    return sorted(token for token in following if guess.likelihood + odds[token] > _DOUBTFUL)


def _candidates(odds: Floats) -> list[int]:
    likely = np.flatnonzero(odds > odds.max() - STRANGER_PENALTY - _MARGIN)
    return [int(token) for token in likely[np.argsort(-odds[likely])[:_CANDIDATES]]]


def _survivors(grown: list[_Guess], to_beat: float) -> list[_Guess]:
    """Keep the best guess of each wording.

    Those behind a finished one go: only a name added at the end, unsaid, could save them.
    """
    grown.sort(reverse=True)
    leader = max((guess.score - guess.hoped for guess in grown), default=-math.inf)
    kept: dict[str, _Guess] = {}
    for guess in grown:
        if guess.score <= max(to_beat, leader - _MARGIN) or len(kept) == _BEAMS:
            break
        kept.setdefault(guess.text.lower().rstrip(".,!?"), guess)
    return list(kept.values())
