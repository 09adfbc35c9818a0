package parse

import (
	"slices"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

const (
	// maxItems is how many things one sentence may put on a list.
	maxItems = 12
	// maxBareItemWords bounds what "add" takes for items when no list is named.
	maxBareItemWords = 6
)

// list reads a change to a list, or a question about one.
func (r *reader) list(words, core []language.Word) (out outcome) {
	if len(r.index.byKind[house.KindTodo]) == 0 || len(core) == 0 {
		return out
	}
	if out.improve(r.readList(core)) {
		return out
	}
	if r.wholeList(core) {
		return cannot(plan.WholeList, "", "")
	}
	_, polite := r.lang.Devices.Take(language.Please, words)
	lead, _ := r.lang.Devices.First(words)
	_, ensure := r.lang.Devices.Take(language.Ensure, words[polite:])
	wished := lead.Role == language.Want || lead.Role == language.Ensure || ensure > 0
	for _, form := range []struct{ key, capability string }{
		{"list.complete", house.CompleteItem}, {"list.remove", house.RemoveItem}, {"list.add", house.AddItem}, {"list.wish", house.AddItem},
	} {
		if form.key == "list.wish" && !wished {
			break
		}
		if r.lang.Match(form.key, core, func(slots language.Slots) bool { return out.improve(r.onList(form.capability, slots, core)) }) {
			break
		}
	}
	// "Add lemons" needs no list while one is being talked about.
	if recent := r.Memory.Devices; out.grade == unread && len(recent) == 1 && r.House.Device(recent[0]).GetKind() == house.KindTodo {
		r.lang.Match("list.more", core, func(slots language.Slots) bool {
			return len(slots["item"]) <= maxBareItemWords && !slices.ContainsFunc(slots["item"], func(w language.Word) bool {
				mark, _ := r.lang.Devices.First([]language.Word{w})
				return mark.Role == language.To || mark.Role == language.In || mark.Role == language.State || r.anchorAt([]language.Word{w})
			}) && out.improve(r.onList(house.AddItem, slots, core))
		})
		out.improve(r.alsoItem(words))
	}
	if out.grade == unread {
		_ = out.improve(r.lacking(core)) || out.improve(r.lacking(words))
	}
	return out
}

func (r *reader) readList(words []language.Word) (out outcome) {
	r.lang.Match("list.read", words, func(slots language.Slots) bool { return out.improve(r.onList("", slots, words)) })
	return out
}

// wholeList reports whether the words ask to make, empty or delete a list.
func (r *reader) wholeList(words []language.Word) bool {
	return r.lang.Is("list.new", words) || r.lang.Match("list.clear", words, func(slots language.Slots) bool {
		lists, _ := r.lists(slots["list"])
		return len(lists) > 0 && slices.ContainsFunc(slots["list"], func(w language.Word) bool { return r.lang.Listed("list.word", w.Stem) })
	})
}

// alsoItem reads "and bread", just after something was added.
func (r *reader) alsoItem(words []language.Word) (out outcome) {
	last := r.lang.Words(r.Memory.Words)
	if !slices.ContainsFunc([]string{"list.add", "list.more", "list.also"}, func(key string) bool { return r.lang.Is(key, last) }) {
		return out
	}
	r.lang.Match("list.also", words, func(slots language.Slots) bool {
		return r.onlyGoods(slots["item"]) && out.improve(r.onList(house.AddItem, slots, words))
	})
	return out
}

// lacking offers to put what has run out on the shopping list.
func (r *reader) lacking(words []language.Word) (out outcome) {
	r.lang.Match("list.lacking", words, func(slots language.Slots) bool {
		if item := slots["item"]; !r.onlyGoods(item) || r.lang.Listed("item.abstract", item[len(item)-1].Stem) {
			return false
		}
		shopping := []language.Word{{Stem: r.lang.List("list.shopping")[0]}}
		if add := r.onList(house.AddItem, language.Slots{"item": slots["item"], "list": shopping}, words); add.doable() {
			out = outcome{Plan: plan.Plan{Ask: &plan.Ask{For: plan.MissingConsent, Offer: add.Steps}}, grade: settled}
		}
		return out.grade == settled
	})
	return out
}

// onlyGoods reports whether a few words name things, with nothing of a command or a question in them.
func (r *reader) onlyGoods(words []language.Word) bool {
	for i := range words {
		switch mark, _ := r.lang.Devices.First(words[i:]); mark.Role {
		case language.Unknown, language.Article, language.And, language.Color:
		case language.Filler:
			if i == len(words)-1 {
				return false
			}
		default:
			if mark.Value != "coffee" {
				return false
			}
		}
	}
	return len(words) <= maxBareItemWords
}

func (r *reader) onList(capability string, slots language.Slots, words []language.Word) outcome {
	item := slots["item"]
	for len(item) > 1 && r.lang.Listed("item.article", item[0].Text) {
		item = item[1:]
	}
	lists, found := r.lists(slots["list"])
	if !found || r.lang.Listed("item.vague", language.Join(item)) ||
		len(item) > 0 && (r.lang.Listed("item.barred", item[0].Text) || r.lang.Listed("item.unfinished", item[len(item)-1].Text)) {
		return outcome{}
	}
	switch {
	case len(lists) == 0:
		return cannot(plan.NoSuchDevice, r.said(slots["list"][len(slots["list"])-min(2, len(slots["list"])):]), "")
	case len(lists) > 1:
		t := target{terms: []term{{Mark: language.Mark{Role: language.Name}}}, end: words[len(words)-1].End}
		out := r.which(lists, &t)
		if named := slots["list"]; named != nil {
			out.Ask.Before, out.Ask.After = r.Text[:named[len(named)-1].End], r.Text[named[len(named)-1].End:]
		} else {
			out.Ask.Before += " " + r.lang.Say("word.on")
		}
		return out
	}
	list := lists[0]
	if capability == "" {
		query := &plan.Query{Kind: plan.AskItems, Noun: r.said(item), Readings: []plan.Reading{{Device: list.device.GetId(), Capability: house.Items}}}
		return closed(done(plan.Step{Query: query}))
	}
	step := plan.Step{Words: r.said(words)}
	items := [][]language.Word{item}
	if !r.isFor(list, "list.tasks") && capability == house.AddItem {
		items = r.splitItems(item)
	}
	for _, item := range items {
		step.Actions = append(step.Actions, plan.Action{Device: list.device.GetId(), Capability: capability, Value: house.Text(r.said(item))})
	}
	return done(step)
}

func (r *reader) isFor(list match, purpose string) bool {
	return slices.ContainsFunc(list.stems, func(stem string) bool { return r.lang.Listed(purpose, stem) })
}

// lists returns the lists that the words could mean. Found is false when they do not speak of a list.
func (r *reader) lists(words []language.Word) (lists []match, found bool) {
	for _, at := range r.index.byKind[house.KindTodo] {
		e := &r.index.entries[at]
		lists = append(lists, match{entry: e, device: r.House.Devices()[e.position]})
	}
	var calledList, named bool
	var purposes []string
	for i, word := range words {
		inName := func(m match) bool { return slices.Contains(m.stems, word.Stem) }
		switch {
		case r.lang.Listed("list.word", word.Stem):
			calledList = true
		case r.lang.Listed("list.padding", word.Stem):
			if i > 0 && r.lang.Listed("list.tasks", word.Stem) {
				purposes = append(purposes, "list.tasks")
			}
		case prefer(&lists, inName):
			named = true
		case r.lang.Listed("list.shopping", word.Stem):
			purposes = append(purposes, "list.shopping")
		case r.lang.Listed("list.tasks", word.Stem):
			purposes = append(purposes, "list.tasks")
		default:
			// "My wish list" is a list that is not here.
			last := len(words) - 1
			return nil, i == last-1 && r.lang.Listed("list.word", words[last].Stem)
		}
	}
	if len(purposes) > 0 && !named {
		purpose, other := purposes[0], map[string]string{"list.tasks": "list.shopping", "list.shopping": "list.tasks"}[purposes[0]]
		// The list that is not for chores must be the one for shopping.
		if !prefer(&lists, func(m match) bool { return r.isFor(m, purpose) }) {
			lists = slices.DeleteFunc(lists, func(m match) bool { return r.isFor(m, other) })
		}
	}
	if len(lists) > 1 && (named || len(purposes) > 0) {
		t := target{terms: []term{{words: words}}}
		r.markExact(lists, &t)
		keepLeast(&lists, func(m match) int { return -m.exact })
	} else if len(lists) > 1 {
		prefer(&lists, func(m match) bool { return slices.Contains(r.Memory.Devices, m.device.GetId()) })
	}
	return lists, len(words) == 0 || calledList || named || len(purposes) > 0
}

// splitItems parts "eggs, milk and bread", but not "mac and cheese".
func (r *reader) splitItems(words []language.Word) [][]language.Word {
	var items [][]language.Word
	start := 0
	for i := 1; i < len(words); i++ {
		_, and := r.lang.Timers.Take(language.And, words[i:])
		switch {
		case and > 0 && i+1 < len(words) && !r.lang.Listed("item.pair", language.Join(words[i-1:i+2])):
			if i > start {
				items = append(items, words[start:i])
			}
			start = i + 1
		case words[i-1].Pause && i > start:
			items, start = append(items, words[start:i]), i
		}
	}
	if items = append(items, words[start:]); len(items) > maxItems {
		return [][]language.Word{words}
	}
	return items
}
