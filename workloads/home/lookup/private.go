package lookup

import (
	"regexp"
	"slices"
	"strings"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/home/config"
)

// maxQuestion is in bytes. More than that is a story, and not a search.
const maxQuestion = 300

// identifying is an e-mail address, or as many digits as a telephone or an account has.
var identifying = regexp.MustCompile(`\S@\S|(\d[ .-]?){9}|\d{3}[ .-]\d{4}\b|\d{7}`)

// private reports whether a question may be about the house or its people. It errs towards yes.
func private(question string, compiled *config.Compiled, view *house.House) bool {
	lang := language.English()
	words := lang.Words(question)
	if len(question) > maxQuestion || identifying.MatchString(question) {
		return true
	}
	texts, stems := make([]string, len(words)), " "+language.Join(words)+" "
	for i, word := range words {
		texts[i] = word.Text
	}
	said := " " + strings.Join(texts, " ") + " "
	for _, phrase := range lang.List("lookup.impersonal") {
		said = strings.ReplaceAll(said, " "+phrase+" ", " ")
	}
	if slices.ContainsFunc(lang.List("lookup.personal"), func(phrase string) bool { return strings.Contains(said, " "+phrase+" ") }) {
		return true
	}
	// A name of one word, such as Kitchen, is the house's own only as "the kitchen".
	named := func(name string, bare bool) bool {
		parts := lang.Words(name)
		if len(parts) == 1 && !bare {
			parts = lang.Words(lang.List("lookup.article")[0] + " " + name)
		}
		return len(parts) > 0 && strings.Contains(stems, " "+language.Join(parts)+" ")
	}
	for _, person := range compiled.Spec.People {
		for name := range strings.FieldsFuncSeq(person.Name+" "+person.Spec.DisplayName, func(r rune) bool { return r == ' ' || r == '-' }) {
			if len(name) > 1 && !lang.Listed("lookup.no_name", strings.ToLower(name)) && named(name, true) {
				return true
			}
		}
	}
	names := []string{compiled.Settings.GetHouseholdName()}
	for _, zone := range view.Zones() {
		names = append(append(names, zone.GetName()), zone.GetAliases()...)
	}
	for _, device := range view.Devices() {
		if device.GetKind() == house.KindPerson && named(device.GetName(), true) {
			return true
		}
		// "The sun" and "the weather" are everyone's.
		if device.GetSpoken() && device.GetKind() != house.KindWeather {
			names = append(append(names, device.GetName()), device.GetAliases()...)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return named(name, false) })
}
