package language

import (
	"errors"
	"math"
	"strconv"
)

type numerals struct {
	cardinals, fractions map[string]float64
	// joints gives the part that a word plays inside a number: "point", "and", "a" or "minus".
	joints map[string]string
}

func (n *numerals) defineNumerals(key string, pairs []rewrite) error {
	if key == "joints" {
		n.joints = map[string]string{}
		for _, pair := range pairs {
			n.joints[pair.from] = pair.to
		}
		return nil
	}
	values := map[string]float64{}
	for _, pair := range pairs {
		value, err := strconv.ParseFloat(pair.to, 64)
		if err != nil {
			return err
		}
		values[pair.from] = value
	}
	switch key {
	case "cardinals":
		n.cardinals = values
	case "fractions":
		n.fractions = values
	default:
		return errors.New("no such table")
	}
	return nil
}

func numberWord(value float64, start, end int) Word {
	text := strconv.FormatFloat(math.Round(value*1000)/1000, 'f', -1, 64)
	return Word{Text: text, Stem: text, Start: start, End: end, Number: value, IsNumber: true}
}

// joinNumbers replaces each run of number words with one word, in place.
func (n *numerals) joinNumbers(words []Word) []Word {
	joined := words[:0]
	for i := 0; i < len(words); {
		value, length, fraction := n.number(words[i:])
		if length == 0 {
			joined = append(joined, words[i])
			i++
			continue
		}
		last := words[i+length-1]
		word := numberWord(value, words[i].Start, last.End)
		word.Spelled, word.Fraction, word.Pause = !words[i].IsNumber, fraction, last.Pause
		joined = append(joined, word)
		i += length
	}
	return joined
}

func (n *numerals) joint(words []Word, i int) string {
	if i >= len(words) {
		return ""
	}
	return n.joints[words[i].Text]
}

func (n *numerals) number(words []Word) (value float64, length int, fraction bool) {
	if value, length = n.fraction(words); length > 0 {
		return value, length, true
	}
	if n.joint(words, 0) == "minus" {
		if value, length = n.whole(words[1:]); length > 0 {
			return -value, length + 1, false
		}
	}
	if value, length = n.whole(words); length == 0 {
		return 0, 0, false
	}
	switch n.joint(words, length) {
	case "point":
		for i, scale := length+1, 0.1; i < len(words); i, scale = i+1, scale/10 {
			digit, taken := n.whole(words[i : i+1])
			if taken == 0 || digit > 9 {
				break
			}
			value, length = value+digit*scale, i+1
		}
	case "and":
		if part, taken := n.fraction(words[length+1:]); taken > 0 {
			value, length = value+part, length+1+taken
		}
	default:
		if length < len(words) && words[length].Fraction {
			value, length = value+words[length].Number, length+1
		}
	}
	return value, length, false
}

// fraction reads "half", "a third" or "three quarters".
func (n *numerals) fraction(words []Word) (float64, int) {
	if len(words) == 0 {
		return 0, 0
	}
	if words[0].Fraction {
		return words[0].Number, 1
	}
	// A word that also counts places, as "third" does, is a fraction only after a count.
	if parts := n.fractions[words[0].Text]; parts > 0 {
		return 1 / parts, 1
	}
	if len(words) < 2 {
		return 0, 0
	}
	count, parts := n.cardinals[words[0].Text], math.Abs(n.fractions[words[1].Stem])
	if n.joint(words, 0) == "a" {
		count = 1
	}
	if count > 0 && count < parts {
		return count / parts, 2
	}
	return 0, 0
}

// whole reads a whole number, and stops where a second one starts, as in "seven thirty".
func (n *numerals) whole(words []Word) (value float64, length int) {
	if len(words) > 0 && words[0].IsNumber {
		return words[0].Number, 1
	}
	var thousands float64
	room := math.Inf(1)
	for i, word := range words {
		next, isCardinal := n.cardinals[word.Text]
		switch {
		case !isCardinal && i+1 < len(words) && i == 0 && n.joint(words, i) == "a" && n.cardinals[words[1].Text] >= 100,
			!isCardinal && i == length && i > 0 && n.joint(words, i) == "and" && room >= 100:
			continue
		case !isCardinal, i > 0 && words[i-1].Pause:
			return thousands + value, length
		case next == 1000 && thousands == 0:
			thousands, value, room = max(value, 1)*next, 0, next
		case next == 100 && value < 100:
			value, room = max(value, 1)*next, next
		case next < room && next < 100 && (next > 0 || i == 0):
			value, room = value+next, 0
			if next >= 20 {
				room = 10
			}
		default:
			return thousands + value, length
		}
		length = i + 1
	}
	return thousands + value, length
}
