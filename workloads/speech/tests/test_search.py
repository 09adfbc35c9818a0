import numpy as np

from nova_speech.contract import Bias, Floats, Heard
from nova_speech.lexicon import NAME_REWARD, Lexicon
from nova_speech.phrasing import pieces
from nova_speech.runtimes.whisper import sample_window
from nova_speech.search import Tokens, search

WORDS = ["", "", " dim", " por", "ch", "k", " please", ".", " lamp", "s"]
SPELT = {"Porch": [3, 4], "Dim porch": [2, 3, 4], "Dim, porch": [2, 7, 3, 4]}
TOKENS = Tokens(
    0, 1, lambda tokens: "".join(WORDS[token] for token in tokens), lambda text: SPELT[text]
)


def hear(model: dict[str, dict[str, float]], *bias: str, openings: tuple[str, ...] = ()) -> str:
    return find(model, Bias(bias, openings)).text


def find(model: dict[str, dict[str, float]], bias: Bias) -> Heard:
    """Search a model that gives the odds of each next piece, by the text so far."""
    texts = [""]

    def step(rows: list[int], tokens: list[int]) -> Floats:
        texts[:] = [texts[row] + WORDS[token] for row, token in zip(rows, tokens, strict=True)]
        odds = np.full((len(texts), len(WORDS)), 1e-12, np.float32)
        for row, text in enumerate(texts):
            for piece, chance in model.get(text, {"": 1}).items():
                odds[row, WORDS.index(piece, 1)] = chance
        return np.log(odds)

    return search(step, TOKENS, Lexicon(bias), seconds=0)


def porch(chance: float) -> dict[str, dict[str, float]]:
    return {"": {" dim": 1}, " dim": {" por": 1}, " dim por": {"ch": chance, "k": 1 - chance}}


def test_bias_settles_a_doubtful_word() -> None:
    assert hear(porch(0.2)) == "dim pork"
    assert hear(porch(0.2), "Back Porch", "dim") == "dim porch"


def test_bias_leaves_a_clear_word_alone() -> None:
    assert hear(porch(0.01), "Back Porch", "dim") == "dim pork"


def porch_lamp(chance: float) -> dict[str, dict[str, float]]:
    return porch(chance) | {" dim porch": {" lamp": 1}, " dim pork": {" lamp": 1}}


def test_a_whole_name_beats_favoured_words_that_sound_like_it() -> None:
    assert hear(porch_lamp(0.1), "dim", "pork", "porch", "lamp") == "dim pork lamp"
    assert hear(porch_lamp(0.1), "dim", "pork", "Porch Lamp") == "dim porch lamp"
    assert hear(porch_lamp(0.02), "dim", "pork", "Porch Lamp") == "dim pork lamp"


def test_half_a_name_earns_nothing_and_is_not_completed() -> None:
    assert hear(porch(0.4), "dim", "pork", "Porch Lamp") == "dim pork"
    model = porch(0.99) | {" dim porch": {"": 0.99, " lamp": 0.01}}
    assert hear(model, "dim", "Porch Lamp") == "dim porch"


def test_a_name_does_not_take_away_a_plural() -> None:
    model = porch_lamp(0.99) | {" dim porch lamp": {"s": 0.6, ".": 0.4}}
    assert hear(model, "dim", "lamps", "Porch Lamp") == "dim porch lamps"


def test_only_names_of_several_words_earn_and_each_once() -> None:
    lexicon = Lexicon(Bias(("don't", "Lamp 2", "Back Porch", "Back Porch Lamp", "Porch Lamp")))
    for text, names in (("Don't lamp 2", 0), ("back porch lamp", 1), ("porch lamp back porch", 2)):
        assert lexicon.favour(text, finished=True) == (names * NAME_REWARD, 0)


def test_a_wake_word_is_spotted_only_at_the_start() -> None:
    def model(chance: float) -> dict[str, dict[str, float]]:
        return {"": {" por": chance, " lamp": 1 - chance}, " por": {"ch": 1}}

    assert hear(model(0.2), "porch", "lamp") == "lamp"
    assert hear(model(0.002), "lamp", openings=("Porch",)) == "porch"
    assert hear(model(0.0005), "lamp", openings=("Porch",)) == "lamp"
    assert hear(porch(0.002), "pork", openings=("dim porch",)) == "dim porch"
    assert hear(porch(0.0005), "pork", openings=("dim porch",)) == "dim pork"
    assert hear(porch(0.2), "dim", "pork", openings=("Porch",)) == "dim pork"


def test_a_faint_chance_of_the_wake_word_is_only_reported() -> None:
    for chance, doubtful in ((0.002, False), (0.0002, True), (0.00002, False)):
        assert find(porch(chance), Bias(("pork",), ("dim porch",))).doubtful_opening == doubtful


def test_bias_neither_adds_a_word_nor_drops_the_last() -> None:
    assert hear({"": {" dim": 1}, " dim": {"": 0.6, " please": 0.4}}, "dim", "please") == "dim"
    assert hear({"": {" dim": 1}, " dim": {"": 0.4, " please": 0.6}}, "dim") == "dim please"


def test_babble_and_bare_punctuation_give_no_text() -> None:
    assert hear({" dim" * n: {" dim": 1} for n in range(50)}) == ""
    assert hear({"": {".": 1}}) == ""


def test_sampled_padding_weighs_as_much_as_the_whole_window() -> None:
    for whole in (20, 300, 1490, 1600):
        places, log_weights = sample_window(whole)
        assert round(np.exp(log_weights).sum()) == 1500
        assert list(places[:whole]) == list(range(min(whole, 1500)))
        assert len(places) <= whole + 128


def test_only_a_long_sentence_is_cut_and_nothing_is_lost() -> None:
    def cut(sentence: str) -> list[str]:
        return ["".join(piece) for piece in pieces(sentence)]

    assert cut("done, thanks.") == ["done, thanks."]
    clauses = ["the porch lantern is dimmed, ", "but the shutters did not answer."]
    assert cut("".join(clauses)) == clauses
    for endless in ("on and " * 500, "o" * 3000):
        assert "".join(cut(endless)) == endless
        assert max(map(len, cut(endless))) < 510
