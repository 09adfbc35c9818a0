package fact

import (
	"fmt"
	"strings"
	"testing"
)

func TestASentenceIsTakenApart(t *testing.T) {
	for text, want := range map[string]string{
		"The spare key is with Sam":              "The spare key | LOCATED | with Sam",
		"the spare key's under the mat.":         "the spare key | LOCATED | under the mat",
		"Sam has the spare key":                  "the spare key | LOCATED | with Sam",
		"we keep the passports in the safe":      "the passports | LOCATED | in the safe",
		"the ladder is kept behind the shed":     "the ladder | LOCATED | kept behind the shed",
		"the iron lives under the stairs":        "the iron | LOCATED | under the stairs",
		"I parked on level 3":                    "I | LOCATED | on level 3",
		"bins go out on Tuesday":                 "bins | HAPPENS | out on Tuesday",
		"Kit has swimming on Thursdays at 4":     "Kit | HAPPENS | swimming on Thursdays at 4",
		"my birthday is the 3rd of May":          "my birthday | HAPPENS | the 3rd of May",
		"the library closes at six":              "the library | HAPPENS | at six",
		"the wifi password is Sunday-in-March":   "the wifi password | IS | Sunday-in-March",
		"my old work phone is a Nokia":           "my old work phone | IS | a Nokia",
		"our plumber is joe bloggs":              "our plumber | IS | joe bloggs",
		"the dog's name is Rex":                  "the dog's name | CALLED | Rex",
		"the window cleaner charges £15":         "the window cleaner | COSTS | £15",
		"Grandma lives at 4 Mill Lane":           "Grandma | LIVES | at 4 Mill Lane",
		"Robin works at the hospital":            "Robin | WORKS | at the hospital",
		"I'm allergic to peanuts":                "I | ALLERGIC_TO | peanuts",
		"Kit's allergic to cats":                 "Kit | ALLERGIC_TO | cats",
		"Sam isn't allergic to nuts":             "Sam | ALLERGIC_TO | not nuts",
		"Sam doesn't like olives":                "Sam | DISLIKES | olives",
		"I can't stand jazz":                     "I | DISLIKES | jazz",
		"Robin is a nurse":                       "Robin | NOTE | a nurse",
		"Grandpa takes two sugars":               "Grandpa | NOTE | two sugars",
		"the printer needs 302 ink":              "the printer | NEEDS | 302 ink",
		"Sam likes tea that is strong and smoky": "Sam | LIKES | tea that is strong and smoky",
		"blue cheese":                            " | NOTE | blue cheese",
		"":                                       " | NOTE | ",
	} {
		f := English().Read(text, "")
		if got := fmt.Sprintf("%s | %s | %s", f.Subject, strings.TrimPrefix(f.Predicate.String(), "PREDICATE_"), f.Object); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestOnlyRivalFactsShareATopic(t *testing.T) {
	for pair, rivals := range map[string]bool{
		"the spare key is with Sam | the spare keys are under the mat":   true,
		"the spare key is with Sam | Robin has the extra key":            true,
		"the spare key is with Sam | I put the spare key in the drawer":  true,
		"the spare key is with Sam | the car key is with Sam":            false,
		"the spare key is with Sam | the spare key is green":             false,
		"bins go out on Tuesday | bin day is Wednesday":                  true,
		"bins go out on Tuesday | the rubbish is collected every Friday": true,
		"bins go out on Tuesday | the recycling bins go out on Friday":   false,
		"the shop opens at 9 | the shop opens at 8:30 am":                true,
		"the shop opens at 9 | the shop closes at 5":                     false,
		"Kit has swimming on Monday | Kit has piano on Monday":           false,
		"the wifi password is otter | the Wi-Fi password is badger":      true,
		"the dog is called Rex | the dog's name is Max":                  true,
		"the car is red | the car is dark blue":                          true,
		"the car is red | the car is a Volvo":                            false,
		"Kit is 7 | Kit is 8 years old":                                  true,
		"Robin is a nurse | Robin is vegetarian":                         false,
		"Sam likes olives | Sam hates olives":                            true,
		"Sam likes olives | Sam likes figs":                              false,
		"Sam is allergic to nuts | Sam is not allergic to nuts anymore":  true,
		"Sam is allergic to nuts | Sam is allergic to cats":              false,
		"my dentist is Dr Patel | Sam's dentist is Dr Jones":             true,
		"my dentist is Dr Patel | Robin's dentist is Dr Jones":           false,
		"Grandma lives in Leeds | Gran's address is 4 Mill Lane":         true,
	} {
		first, second, _ := strings.Cut(pair, " | ")
		if a, b := English().Read(first, "Sam").Topic, English().Read(second, "Sam").Topic; (a == b) != rivals {
			t.Errorf("%s: the topics are %q and %q", pair, a, b)
		}
	}
}

func TestAFactAnswersItsOwnQuestionsAndNoOthers(t *testing.T) {
	for text, questions := range map[string][2]string{
		"the spare key is with Robin": {
			"where's the spare key|who has the spare keys|who's got the backup key|do you know where we keep the extra key|where did I put my spare key|can you tell me where the key is|does Robin have the spare key",
			"where's the car key|where is Robin|who is Robin|when is the spare key|where can I buy a spare key|where is the spare tyre|what is a key",
		},
		"bins go out on Tuesday": {
			"when do the bins go out|what day is bin day|which night do I put the rubbish out|when is trash collection|when are the bins emptied|remind me when the bins go|what goes out on Tuesday",
			"where are the bins|when is the recycling|what day is it|when is Tuesday|how much are bin bags",
		},
		"my dentist is Dr Patel": {
			"who is my dentist|what's my dentist called|what is the name of Sam's dentist|who is Dr Patel|tell me my dentist's name",
			"who is Robin's dentist|when is the dentist|who is my doctor|what is my dentist's number|what is a dentist",
		},
		"Kit is allergic to peanuts":           {"what is Kit allergic to|does Kit have any allergies|who is allergic to peanuts|is anyone allergic to peanuts", "what am I allergic to|who is Kit|am I allergic to peanuts|where is Kit"},
		"Robin hates olives":                   {"does Robin like olives|what doesn't Robin like|who dislikes olives", "what does Robin like|does Kit like olives|where do olives grow"},
		"the guest wifi password is otter42":   {"what's the guest wifi password|what is the password for the guest Wi-Fi|give me the guest password", "what's the laptop password|what is the guest wifi called"},
		"the library closes at six":            {"when does the library shut|what time does the library close", "when does the library open|where is the library"},
		"Grandma lives in Leeds":               {"where does Gran live|what's Grandma's address|who lives in Leeds", "where is Leeds|where does Grandma work|where is Grandma"},
		"the window cleaner charges £15":       {"how much is the window cleaner|what does the window cleaner cost|how much do we pay the window cleaner", "when does the window cleaner come"},
		"Kit has swimming on Thursdays":        {"when is Kit's swimming|what day does Kit go swimming|when is swimming", "when is Kit's birthday|when does Robin swim"},
		"Kit has football on Saturdays":        {"what day does Kit play football", "when does Kit play|when does Kit play chess"},
		"Katie's wifi password is heron":       {"what's Katie's wifi password", "what's the wifi password|what is my wifi password"},
		"the wifi password for Katie is heron": {"what's Katie's wifi password", "what's the wifi password"},
		"the lodger's plumber is Colin":        {"who is the lodger's plumber|who is our lodger's plumber", "who is our plumber"},
		"Sam's passport is in the safe":        {"where is the passport|where's my passport|what is in the safe", "where is Kit's passport"},
		"I parked on level 3":                  {"where did I park|where am I parked", "where did Robin park"},
		"the tent is in the loft":              {"what's in the attic|where is our tent", "where is the loft|what is in the cellar"},
		"Kit's birthday is 3 May":              {"when was Kit born|what date is Kit's birthday", "when is my birthday|when is Kit's party"},
	} {
		f := English().Read(text, "Sam")
		for i, want := range []bool{true, false} {
			for question := range strings.SplitSeq(questions[i], "|") {
				if got := English().Ask(question, "Sam").AnsweredBy(f); got != want {
					t.Errorf("%q answers %q: got %t", text, question, got)
				}
			}
		}
	}
}

func TestLikenessOfMeaningIsNotEnoughAgainstTheWords(t *testing.T) {
	for pair, want := range map[string]bool{
		"the boiler was serviced in March | when was the boiler last checked": true,
		"the torch is under the sink | where is something to see in the dark": true,
		"the sunscreen is in the beach bag | where is the beach towel":        false,
		"the wifi password is heron | what's the password for the laptop":     false,
		"the alarm code is 1234 | what's the garage code":                     false,
		"the spare key is with Sam | where's the spare tyre":                  false,
		"Kit's birthday is 3 May | when is Robin's birthday":                  false,
		"Kit's birthday is 3 May | when is my birthday":                       false,
		"the library opens at nine | when does the library close":             false,
		"the boiler was serviced in March | where is the boiler checked":      false,
	} {
		text, question, _ := strings.Cut(pair, " | ")
		if got := English().Ask(question, "Sam").Admits(English().Read(text, "Sam")); got != want {
			t.Errorf("%s: got %t", pair, got)
		}
	}
}

func TestOnlyWhatLastsIsWorthOffering(t *testing.T) {
	for want, texts := range map[bool]string{
		true:  "I'm allergic to shellfish|I am a vegetarian|my birthday is on 9 June|I work at the library|I hate mushrooms|my favourite colour is green|my dentist is Dr Patel|I have a nut allergy",
		false: "I'm cold|I like this song|I'd like a coffee|my head is sore|I love you|I hate it|I am in the kitchen|Sam is allergic to nuts|I work tomorrow|I like to think so|I need help",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if got := English().Lasting(English().Read(text, "")); got != want {
				t.Errorf("%q: got %t", text, got)
			}
		}
	}
}

func FuzzAnyTextIsRead(f *testing.F) {
	for _, text := range []string{"it's", "Sam's 's is", "I'm not", "é's in", "the key's called", "we keep in", "a is no longer", "100% is 5°"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read, asked := English().Read(text, ""), English().Ask(text, "")
		if asked.AnsweredBy(read) && asked.Admits(read) || read.Topic == "" {
			t.Errorf("%q has no topic, or lacks words of its own", text)
		}
	})
}
