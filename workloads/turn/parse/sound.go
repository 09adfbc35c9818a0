package parse

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"nova.home.arpa/nova/internal/language"
)

// maxRepairWords keeps long talk from being bent into a command.
const maxRepairWords = 16

// sound is a word that a recogniser may have missed, and how it sounds.
type sound struct{ word, key string }

func (x *index) addSounds() {
	words := slices.Concat(slices.Collect(maps.Keys(x.byStem)), slices.Collect(maps.Keys(x.zonesByWord)), x.lang.List("sounded"))
	for word, role := range x.lang.Devices.SingleWords() {
		if role == language.Noun || role == language.Place || role == language.Act {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		if len(word) >= 3 && word[0] > '9' {
			x.sounds = append(x.sounds, sound{word, x.lang.Sound(word)})
		}
	}
}

// soundsLike returns the one word that the text sounds like, or nothing when none or several do.
func (x *index) soundsLike(text string, exactly bool) string {
	key := x.lang.Sound(text)
	// Short words differ from their neighbours by one sound, so they must match in all.
	allowed := min((len(key)-1)/4, 2)
	if exactly {
		allowed = 0
	}
	best, least, tied := "", allowed+1, false
	for _, s := range x.sounds {
		if gap := len(s.key) - len(key); gap > allowed || -gap > allowed || s.key != key && (allowed == 0 || !sameEnds(s.key, key)) {
			continue
		}
		switch distance := levenshtein.ComputeDistance(s.key, key); {
		case distance < least:
			best, least, tied = s.word, distance, false
		case distance == least:
			tied = true
		}
	}
	if tied {
		return ""
	}
	return best
}

// vowelApart returns the one word of the house's names that differs from the text only in a vowel
// between consonants, as "desk" does from "disk".
func (x *index) vowelApart(text string) (like string) {
	key, vowels := x.lang.Sound(text), strings.Join(x.lang.List("vowels"), "")
	for _, s := range x.sounds {
		if len(s.key) != len(key) || !sameEnds(s.key, key) || x.byStem[s.word] == nil && x.zonesByWord[s.word] == nil {
			continue
		}
		at := 0
		for at < len(key)-1 && key[at] == s.key[at] {
			at++
		}
		if key[at+1:] != s.key[at+1:] || strings.IndexByte(vowels, key[at]) < 0 || strings.IndexByte(vowels, s.key[at]) < 0 {
			continue
		}
		if like != "" {
			return ""
		}
		like = s.word
	}
	return like
}

// sameEnds keeps "studio" from passing for "study": near misses differ in the middle.
func sameEnds(a, b string) bool { return a[0] == b[0] && a[len(a)-1] == b[len(b)-1] }

// repair is a replacement for some words.
type repair struct {
	from, to int
	text     string
}

// misheard tries the sentence again with one word put right. The result must be a full request,
// since a word was changed to get it.
func (r *reader) misheard(words []language.Word, sofar grade) outcome {
	if len(words) > maxRepairWords {
		return outcome{}
	}
	var found outcome
	for _, fix := range r.repairs(words, sofar) {
		*r.budget--
		other, fixed := r.reading(r.Text[:words[fix.from].Start] + fix.text + r.Text[words[fix.to-1].End:])
		if out := other.simple(fixed); out.doable() && out.explicit && len(out.Steps) > 0 && (fix.from > 0 || !out.verbless) {
			if found.grade == settled && found.Summary() != out.Summary() {
				return outcome{}
			}
			found = out
		}
	}
	return found
}

func (r *reader) repairs(words []language.Word, sofar grade) []repair {
	unknown := r.unknownWords(words)
	if slices.ContainsFunc(words, func(w language.Word) bool { return r.lang.Listed("list.word", w.Stem) }) && r.Heard && len(unknown) > 0 {
		// An item's words are free, so only the one before "list" may be a name.
		unknown = slices.DeleteFunc(unknown, func(at int) bool {
			return at+1 == len(words) || !r.lang.Listed("list.word", words[at+1].Stem) || r.lang.Listed("list.shopping", words[at].Stem)
		})
	}
	if len(unknown) > 2 || len(unknown) == 2 && unknown[1] != unknown[0]+1 {
		return nil
	}
	// A repair that leaves an unknown word in place is of no use.
	covers := func(from, to int) bool {
		return len(unknown) == 0 || from <= unknown[0] && unknown[len(unknown)-1] < to
	}
	var repairs []repair
	opening := r.trim(words)[0].Start
	for i, word := range words {
		if i+1 < len(words) && covers(i, i+2) && (r.Heard || len(unknown) > 0 || sofar == stuck) && !word.IsNumber && !words[i+1].IsNumber && words[i+1].Start > word.Start {
			if joined := r.index.soundsLike(word.Text+words[i+1].Stem, len(unknown) < 2); joined != "" && joined != word.Stem && joined != words[i+1].Stem {
				repairs = append(repairs, repair{i, i + 2, joined})
			}
		}
		if len(unknown) == 1 && unknown[0] == i {
			if text := r.respell(word); text != "" {
				repairs = append(repairs, repair{i, i + 1, text})
			}
		}
		if !r.Heard && sofar != stuck {
			continue
		}
		// "The door locked" tells or asks how it is.
		if mark, _ := r.lang.Devices.First(words[i:]); mark.Role == language.State && i > 0 && i == len(words)-1 {
			continue
		}
		for _, sense := range r.lang.Slips.Senses(words[i:]) {
			if mark := sense.Marks[0]; covers(i, i+sense.Length) && !r.qualifies(words[i+sense.Length:], mark.Value) {
				if r.miscounts(mark.Value, words[i+sense.Length:]) || word.Start > opening && r.lang.Listed("openers", mark.Value) {
					continue
				}
				if r.locates(words, i, mark.Value) {
					continue
				}
				repairs = append(repairs, repair{i, i + sense.Length, mark.Value})
			}
		}
	}
	return repairs
}

// locates reports whether a word that sounds like "on" is the preposition that it seems to be, as in
// "put it in the oven".
func (r *reader) locates(words []language.Word, at int, replacement string) bool {
	if !r.lang.Listed("prepositions", replacement) || at > 0 && r.lang.Listed("switching", words[at-1].Text) {
		return false
	}
	_, preposition := r.lang.Devices.Take(language.In, words[at:])
	_, article := r.lang.Devices.Take(language.Article, words[at+1:])
	return preposition > 0 && article > 0
}

// miscounts reports whether a replacement is a number with nothing after it to count.
func (r *reader) miscounts(replacement string, following []language.Word) bool {
	_, unit := r.lang.Devices.Take(language.Unit, following)
	_, seconds := r.lang.Timers.Take(language.Seconds, following)
	return unit+seconds == 0 && r.lang.Words(replacement)[0].IsNumber
}

// qualifies reports whether a word that sounds like a noun stands before one, as in "night lamp".
func (r *reader) qualifies(following []language.Word, replacement string) bool {
	_, isNoun := r.lang.Devices.Take(language.Noun, r.lang.Words(replacement))
	_, beforeNoun := r.lang.Devices.Take(language.Noun, following)
	return isNoun > 0 && beforeNoun > 0
}

// respell returns the two known words that an unknown one is made of, or else one that sounds like it.
func (r *reader) respell(word language.Word) string {
	const shortest = 3
	for cut := shortest; cut <= len(word.Text)-shortest; cut++ {
		parts := word.Text[:cut] + " " + word.Text[cut:]
		if halves := r.lang.Words(parts); len(halves) == 2 && r.index.byStem[halves[0].Stem] != nil && len(r.unknownWords(halves)) == 0 {
			// A lighthouse is not the lights of the house, though a "playroom" may be the Play Room.
			if _, wide := r.lang.Devices.Take(language.Scope, halves[1:]); wide == 0 || r.namesZone(halves) || r.index.cutsName(halves, 1) {
				return parts
			}
		}
	}
	if like := r.index.soundsLike(word.Stem, false); like != "" {
		return like + word.Text[min(len(word.Stem), len(word.Text)):]
	}
	if like := r.index.soundsLike(word.Text, false); like != "" || !r.Heard {
		return like
	}
	if like := r.index.vowelApart(word.Stem); like != "" {
		return like + word.Text[min(len(word.Stem), len(word.Text)):]
	}
	return ""
}

// unknownWords lists the positions of words that mean nothing, in the language or in this house.
func (r *reader) unknownWords(words []language.Word) []int {
	var unknown []int
	for at := 0; at < len(words); {
		o := r.options(words, at)[0][0]
		length := len(o.words)
		if o.Role == language.Unknown {
			if _, n := r.lang.Timers.First(words[at:]); n > 0 {
				length = n
			} else if !r.lang.Listed("sounded", words[at].Text) {
				unknown = append(unknown, at)
			}
		}
		at += length
	}
	return unknown
}
