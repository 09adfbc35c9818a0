package main

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed *.yaml
var files embed.FS

func read(name string, into any) error {
	content, err := files.ReadFile(name + ".yaml")
	if err != nil {
		return err
	}
	return yaml.Unmarshal(content, into)
}

// lesson is one case. It wants a device for a name, and some words for a fact.
type lesson struct{ zone, ask, teach, again, wanted string }

type cases struct {
	names, facts []lesson
	untaught     []string
}

func readCases(set string) (c cases, err error) {
	var rows struct {
		Names    [][5]string
		Facts    [][4]string
		Untaught []string
	}
	err = read(set, &rows)
	for _, row := range rows.Names {
		c.names = append(c.names, lesson{row[0], row[1], row[2], row[3], strings.ReplaceAll(row[4], "_", "-")})
	}
	for _, row := range rows.Facts {
		c.facts = append(c.facts, lesson{"kitchen", row[0], row[1], row[2], row[3]})
	}
	c.untaught = rows.Untaught
	return c, err
}

// others makes the facts that nobody asks for.
type others struct {
	Holders, Surnames []string
	Groups            []struct{ Values, Topics []string }
}

// sentences are always the same, and no two are about the same thing.
func (o others) sentences(count int) ([]string, error) {
	random := rand.New(rand.NewPCG(1, 1))
	holders := slices.Clone(o.Holders)
	for _, surname := range o.Surnames {
		for _, holder := range o.Holders {
			holders = append(holders, holder+" "+surname)
		}
	}
	var all []string
	for _, holder := range holders {
		for _, group := range o.Groups {
			for _, topic := range group.Topics {
				form := []string{"%[1]s's %[2]s %[3]s", "the %[2]s for %[1]s %[3]s"}[random.IntN(2)]
				all = append(all, fmt.Sprintf(form, holder, topic, group.Values[random.IntN(len(group.Values))]))
			}
		}
	}
	if len(all) < count {
		return nil, fmt.Errorf("others.yaml makes only %d facts", len(all))
	}
	return all[:count], nil
}

// answers says whether a text has what the case wants, and is not about someone whom the case never named.
func (o others) answers(l lesson, text string) bool {
	has := func(text, words string) bool {
		return regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(words)).MatchString(text)
	}
	return has(text, l.wanted) && !slices.ContainsFunc(o.Holders, func(holder string) bool {
		return (has(text, holder+"'s") || has(text, "for "+holder+" ")) && !has(l.teach, holder)
	})
}

// quotes says whether a reply has any fact's answer in it.
func (b *bench) quotes(reply string) bool {
	for _, group := range b.Groups {
		if slices.ContainsFunc(group.Values, func(value string) bool { return strings.Contains(reply, value) }) {
			return true
		}
	}
	return slices.ContainsFunc(b.facts, func(l lesson) bool { return b.answers(l, reply) })
}
