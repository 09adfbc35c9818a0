package language

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestWordsAreSpelledOneWay(t *testing.T) {
	for text, want := range map[string]string{
		"What's the CAFÉ lamp's colour?":      "what is the cafe lamp color",
		"Don’t":                               "do not",
		"twenty-one and a half °C":            "21.5 degrees c",
		"two thousand seven hundred, 2,700K":  "2700 2700 k",
		"a hundred and five":                  "105",
		"seven thirty":                        "7 30",
		"twenty, one":                         "20 1",
		"nineteen point five, minus four, -4": "19.5 -4 -4",
		"three quarters, a third, 1/2, ½":     "0.75 0.333 0.5 0.5",
		"the third floor, the 3rd floor":      "the third floor the third floor",
		"25-minute 50%":                       "25 minute 50 percent",
		"1/0 1.2.3 🙂":                         "1/0 1.2.3",
	} {
		var got []string
		for _, word := range English().Words(text) {
			got = append(got, word.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestPluralsShareAStem(t *testing.T) {
	if got, want := Join(English().Words("switches batteries glass TVs people upstairs")), "switch battery glass tv person upstairs"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWordsThatSoundAlikeShareAKey(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"night", "knight"}: true, {"kitchen", "kitchin"}: true, {"phone", "fone"}: true, {"lamp", "camp"}: false, {"lock", "look"}: false,
	} {
		if got := English().Sound(pair[0]) == English().Sound(pair[1]); got != want {
			t.Errorf("%q alike: got %v, want %v", pair, got, want)
		}
	}
}

func TestTheLongestPhraseComesFirst(t *testing.T) {
	senses := English().Devices.Senses(English().Words("light blue please"))
	if len(senses) < 2 || senses[0].Marks[0].Role != Color || senses[0].Length != 2 || senses[1].Marks[0] != (Mark{Noun, "light"}) {
		t.Errorf("got %v, want the colour and then the noun", senses)
	}
}

// folder returns a language with these files, and the others empty.
func folder(t *testing.T, given map[string]string) fs.FS {
	t.Helper()
	english, err := files.ReadDir("en")
	if err != nil {
		t.Fatal(err)
	}
	made := fstest.MapFS{}
	for _, file := range english {
		made["xx/"+file.Name()] = &fstest.MapFile{Data: []byte(given[file.Name()])}
	}
	return made
}

func TestAnotherLanguageIsOnlyData(t *testing.T) {
	dutch, err := Load(folder(t, map[string]string{
		"spelling.txt": "cardinals: twee > 2\nplurals: en >",
		"things.txt":   "noun.light: lamp,\n  licht",
		"patterns.txt": "<zet>: zet, schrijf\nlist.add: <zet> {item} op [de|het] {list}, {list} mist {item}",
		"replies.txt":  "in: {2} bevat {1}",
	}), "xx")
	if err != nil {
		t.Fatal(err)
	}
	words := dutch.Words("twee lampen")
	if noun, _ := dutch.Devices.Take(Noun, words[1:]); words[0].Number != 2 || noun != "light" {
		t.Errorf("got %v and the noun %q, want 2 lights", words, noun)
	}
	for text, want := range map[string]string{"zet oude kaas op de lijst": "oude kaas/lijst", "lijst mist melk": "melk/lijst", "zet op lijst": "", "kaas op lijst": ""} {
		got := ""
		dutch.Match("list.add", dutch.Words(text), func(slots Slots) bool {
			got = Join(slots["item"]) + "/" + Join(slots["list"])
			return true
		})
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
	if got, want := dutch.Say("in", "{2}", "lijst"), "lijst bevat {2}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFaultInALanguageIsNamed(t *testing.T) {
	for entry, want := range map[string]string{
		"nuon.light: lamp": `no role "nuon"`, "noun.light: (lamp": "left open", "noun.light: lamp]": "closes nothing",
		"noun.light: <lamp>": "not defined", "lamp": "key: values",
	} {
		_, err := Load(folder(t, map[string]string{"things.txt": entry}), "xx")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "xx/things.txt") {
			t.Errorf("%q gave %v, want the file and %q", entry, err, want)
		}
	}
}
