package main

import (
	"maps"
	"math"
	"slices"
	"strings"

	"nova.home.arpa/nova/hack/bench/corpus"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/turn/words"
)

// timer is one of an assistant's own.
type timer struct {
	Left   float64
	Paused bool
}

// outcome is all that a trial left behind.
type outcome struct {
	answer
	// changed has the last state of each entity that changed at any time, even if it was put back.
	changed map[string]simhouse.State
	timers  []timer
}

// right reports whether what was asked was done, and nothing else.
func (o outcome) right(c corpus.Case) bool {
	expect := maps.Clone(c.Expect)
	if c.Task.ListAdd != nil {
		expect[c.Task.ListAdd.List] = simhouse.State{State: "1"}
	} else if c.Task.Activate != "" {
		expect[c.Task.Activate] = simhouse.State{}
	}
	said := " " + strings.Join(words.Texts(o.reply), " ") + " "
	answered := len(c.Answers) == 0 || slices.ContainsFunc(c.Answers, func(answer string) bool {
		return strings.Contains(said, " "+strings.Join(words.Texts(answer), " ")+" ")
	})
	return o.understood && answered && o.timersRight(c) && (o.reached(expect) || slices.ContainsFunc(c.AlsoOK, o.reached))
}

func (o outcome) reached(expect map[string]simhouse.State) bool {
	return maps.EqualFunc(expect, o.changed, func(want, got simhouse.State) bool {
		for name, value := range want.Attributes {
			if !near(value, got.Attributes[name], tolerances[name]) {
				return false
			}
		}
		return want.State == "" || want.State == got.State
	})
}

var tolerances = map[string]float64{"brightness": 3, "volume_level": 0.01, "rgb_color": 30}

func near(want, got any, tolerance float64) bool {
	switch want := want.(type) {
	case float64:
		number, isNumber := got.(float64)
		return isNumber && math.Abs(number-want) <= tolerance
	case []any:
		list, _ := got.([]any)
		return slices.EqualFunc(want, list, func(a, b any) bool { return near(a, b, tolerance) })
	default:
		return want == got
	}
}

func (o outcome) timersRight(c corpus.Case) bool {
	// A trial lasts less than this many seconds.
	const elapsed = 15
	given := c.Given.Timers
	if wanted := c.Task.Timer; wanted != nil {
		return len(o.timers) == len(given)+1 && slices.ContainsFunc(o.timers, func(t timer) bool { return math.Abs(t.Left-float64(wanted.Seconds)) < elapsed })
	}
	op := "status"
	if c.Task.TimerOp != nil {
		op = c.Task.TimerOp.Op
	}
	switch op {
	case "cancel":
		return len(o.timers) == len(given)-1
	case "cancel_all":
		return len(o.timers) == 0
	case "pause", "resume":
		return len(o.timers) == len(given) && slices.ContainsFunc(o.timers, func(t timer) bool { return t.Paused }) == (op == "pause")
	default:
		return len(o.timers) == len(given)
	}
}
