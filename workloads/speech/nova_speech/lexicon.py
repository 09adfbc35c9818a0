"""What a household is likely to say, as a score to add to a model's own.

A word outside the favoured ones costs a penalty, and no single word earns a reward. Only a whole
name of several words does, because a model would rather hear common words that sound alike. Both
are fixed, so they settle what was hard to hear and leave the rest.
"""

import bisect
import re
from typing import NamedTuple

from nova_speech.contract import Bias

# These are in nats, like the log probabilities that they are weighed against.
STRANGER_PENALTY = 3.0
NAME_REWARD = 3.0

WORD = re.compile(r"[^\W\d_]+")


class Favour(NamedTuple):
    """What a text has earned, and what it will earn if it finishes the name that it has begun."""

    earned: float
    hoped: float


class Lexicon:
    """The favoured phrases, in any case."""

    def __init__(self, bias: Bias) -> None:
        self.openings = [spelling for each in bias.openings for spelling in _spellings(each)]
        self._words = {word for each in bias.openings for word in WORD.findall(each.lower())}
        self._names: set[str] = set()
        for phrase in bias.phrases:
            words = WORD.findall(phrase.lower())
            self._words.update(words)
            # "Don't" and "Lamp 2" are one word each.
            if sum(bool(WORD.search(part)) for part in phrase.split()) > 1:
                self._names.add(" ".join(words))
        self._beginnings = {word[:n] for word in self._words for n in range(1, len(word) + 1)}
        self._sorted_names = sorted(self._names)

    def favour(self, text: str, *, finished: bool) -> Favour:
        """Score a text, whose last word may still grow unless it is finished."""
        words = WORD.findall(text.lower())
        if not self._words or not words:
            return Favour(0, 0)
        growing = not finished and text[-1].isalpha()
        strangers = sum(word not in self._words for word in words[:-1])
        strangers += words[-1] not in (self._beginnings if growing else self._words)
        names, begun = self._find_names(words)
        earned = NAME_REWARD * names - STRANGER_PENALTY * strangers
        return Favour(earned, growing * NAME_REWARD * begun)

    def _find_names(self, words: list[str]) -> tuple[int, bool]:
        """Count the names that do not overlap, and say whether the words end inside another."""
        found = start = 0
        begun = False
        while start < len(words):
            end, said = start + 1, words[start]
            while end < len(words) and said not in self._names and self._begins_name(said + " "):
                end, said = end + 1, f"{said} {words[end]}"
            # A plural counts too, or the reward would turn "lights" into one light.
            if said in self._names or said.removesuffix("s") in self._names:
                found, start, begun = found + 1, end, False
                continue
            if end == len(words):
                begun |= self._begins_name(said if end - start > 1 else said + " ")
            start += 1
        return found, begun

    def _begins_name(self, text: str) -> bool:
        at = bisect.bisect_left(self._sorted_names, text)
        return at < len(self._sorted_names) and self._sorted_names[at].startswith(text)


def _spellings(opening: str) -> list[str]:
    """List the ways that a model writes the start of a text: "Hey Nova" and "Hey, Nova"."""
    first, _, rest = opening.partition(" ")
    first = first[:1].upper() + first[1:]
    return [f"{first} {rest}", f"{first}, {rest}"] if rest else [first]
