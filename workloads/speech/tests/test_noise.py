import numpy as np
import pytest

from nova_speech.contract import RATE, Floats
from nova_speech.noise import suppress

HISS = np.random.default_rng(0).normal(0, 0.02, 3 * RATE).astype(np.float32)
SPOKEN = slice(2 * RATE, None)


def vowel_at_the_end() -> Floats:
    time = np.arange(RATE) / RATE
    phase = 2 * np.pi * (120 * time + 40 * time**2)
    vowel = sum(np.sin(n * phase) / n for n in range(1, 12)) * 0.1 * np.sin(3 * np.pi * time) ** 2
    return np.pad(vowel, (2 * RATE, 0)).astype(np.float32)


def decibels(sound: Floats) -> float:
    return float(10 * np.log10(np.mean(sound**2)))


def test_steady_noise_falls() -> None:
    assert decibels(suppress(HISS)[RATE:]) < decibels(HISS) - 8


def test_a_voice_comes_out_nearer_to_itself_and_in_its_place() -> None:
    voice = vowel_at_the_end()
    error = suppress(voice + HISS) - voice
    assert decibels(error[SPOKEN]) < decibels(HISS) - 2


def test_one_sound_does_not_colour_the_next_nor_is_it_changed() -> None:
    sound = HISS.copy()
    first = suppress(sound)
    suppress(vowel_at_the_end())
    assert np.array_equal(suppress(sound), first)
    assert np.array_equal(sound, HISS)


@pytest.mark.parametrize("length", [1, 159, 1024, 30 * RATE])
@pytest.mark.parametrize("level", [0.0, 1.0])
def test_silence_and_clipping_of_any_length_stay_sound(length: int, level: float) -> None:
    result = suppress(level * np.sign(np.resize(HISS, length)))
    assert (result.shape, result.dtype) == ((length,), np.float32)
    assert np.abs(result).max() <= level
