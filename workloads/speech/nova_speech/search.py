"""Beam search that favours a household's words.

A word outside the favoured ones costs a fixed penalty, and no word earns a reward. So the bias
settles what was hard to hear, and never pays for adding a name that nobody said.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from nova_speech.contract import Floats, Heard

# Both are in nats, like the log probabilities that they are weighed against.
_STRANGER_PENALTY = 3.0
_MARGIN = 4.0
_BEAMS = 5
_CANDIDATES = 24

_WORD = re.compile(r"[^\W\d_]+")

Step = Callable[[list[int], list[int]], Floats]
"""Given each guess's row in the previous result, and its newest token, returns a row of log
probabilities for the token after. The first call has one guess, with the start token."""


class Lexicon:
    """The favoured words, in any case."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._words = {word for phrase in phrases for word in _WORD.findall(phrase.lower())}
        self._beginnings = {word[:n] for word in self._words for n in range(1, len(word) + 1)}

    def strangers(self, text: str, *, finished: bool) -> int:
        """Count the words that are not favoured, nor can still become so."""
        if not self._words:
            return 0
        text = text.lower()
        return sum(
            word[0] not in (self._words if finished or word.end() < len(text) else self._beginnings)
            for word in _WORD.finditer(text)
        )


@dataclass(frozen=True, order=True)
class _Guess:
    score: float
    likelihood: float = field(compare=False)
    tokens: tuple[int, ...] = field(compare=False)
    text: str = field(compare=False)
    row: int = field(compare=False)


@dataclass(frozen=True)
class Tokens:
    """What the search needs to know about a model's vocabulary."""

    start: int
    end: int
    decode: Callable[[Sequence[int]], str]


def search(step: Step, tokens: Tokens, lexicon: Lexicon, seconds: float) -> Heard:
    """Find the likeliest text. It is empty when the model runs on beyond any speaker's pace."""
    live = [_Guess(0, 0, (tokens.start,), "", 0)]
    best = _Guess(-math.inf, 0, (), "", 0)
    for _ in range(int(8 + 8 * seconds)):
        table = step([guess.row for guess in live], [guess.tokens[-1] for guess in live])
        grown = []
        for row, (guess, odds) in enumerate(zip(live, table, strict=True)):
            for rank, token in enumerate(_candidates(odds)):
                finished = token == tokens.end
                # Every word costs something, so ending early would beat any doubtful last word.
                if finished and rank > 0:
                    continue
                said = (*guess.tokens, token)
                text = guess.text if finished else tokens.decode(said[1:])
                likelihood = guess.likelihood + float(odds[token])
                penalty = _STRANGER_PENALTY * lexicon.strangers(text, finished=finished)
                longer = _Guess(likelihood - penalty, likelihood, said, text, row)
                if finished:
                    best = max(best, longer)
                else:
                    grown.append(longer)
        live = _survivors(grown, best.score)
        if not live:
            break
    if not _WORD.search(best.text) and not any(map(str.isdigit, best.text)):
        return Heard("")
    return Heard(best.text.strip(), math.exp(best.likelihood / (len(best.tokens) - 1)))


def _candidates(odds: Floats) -> list[int]:
    likely = np.flatnonzero(odds > odds.max() - _STRANGER_PENALTY - _MARGIN)
    return [int(token) for token in likely[np.argsort(-odds[likely])[:_CANDIDATES]]]


def _survivors(grown: list[_Guess], to_beat: float) -> list[_Guess]:
    """Keep the best guess of each spelling. Scores only fall, so those behind a finished one go."""
    grown.sort(reverse=True)
    kept: dict[str, _Guess] = {}
    for guess in grown:
        if guess.score <= max(to_beat, grown[0].score - _MARGIN) or len(kept) == _BEAMS:
            break
        kept.setdefault(guess.text.lower(), guess)
    return list(kept.values())
