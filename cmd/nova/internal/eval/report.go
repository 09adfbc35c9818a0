package eval

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"text/tabwriter"
)

// Result is what came of one case.
type Result struct {
	ID    string `json:"id"`
	Reply string `json:"reply"`
	// States holds each entity that differs from the set-up afterwards.
	States           map[string]State `json:"states"`
	Task             Task             `json:"task"`
	Tier             string           `json:"tier"`
	UnderstandMicros int64            `json:"understand_micros"`
	// Heard is what recognition made of a case's audio.
	Heard string `json:"heard,omitempty"`
	Part  string `json:"part"`
	// Passed is null for a case that expects nothing.
	Passed *bool    `json:"passed"`
	Misses []string `json:"misses,omitempty"`

	of *Case
}

// Missed reports whether the case expected something else.
func (r *Result) Missed() bool { return len(r.Misses) > 0 }

// Report prints each miss, what became of cases that expect nothing, and a table of scores.
func Report(w io.Writer, results []*Result, hideHeldOut bool) error {
	var all tally
	var micros []int64
	for _, result := range results {
		all.add(result)
		micros = append(micros, result.UnderstandMicros)
		if hidden := hideHeldOut && result.Part == HeldOut; !hidden && (result.Missed() || result.Passed == nil) {
			printResult(w, result)
		}
	}

	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "CASES\tTUNING\tHELD OUT\tALL")
	for _, file := range groups(results, func(c *Case) string { return c.file }) {
		printRow(table, filepath.Base(file[0].of.file), file)
		if sources := groups(file, func(c *Case) string { return c.Source }); len(sources) > 1 {
			for _, source := range sources {
				printRow(table, "  "+cmp.Or(source[0].of.Source, "no source"), source)
			}
		}
	}
	printRow(table, "all", results)
	if err := table.Flush(); err != nil {
		return err
	}

	if unscored := len(results) - all.scored; unscored > 0 {
		fmt.Fprintf(w, "\nNot scored, for want of an expectation: %d\n", unscored)
	}
	slices.Sort(micros)
	_, err := fmt.Fprintf(w, "\nUnderstanding took %d µs at the median, and %d µs at the 95th percentile.\n", micros[len(micros)/2], micros[len(micros)*95/100])
	return err
}

func printResult(w io.Writer, result *Result) {
	c, verdict := result.of, "RAN "
	if result.Missed() {
		verdict = "MISS"
	}
	fmt.Fprintf(w, "%s %s (%s:%d, %s)\n", verdict, c.ID, c.file, c.line, result.Part)
	fmt.Fprintf(w, "  said   %q in %s\n", cmp.Or(c.Text, c.Audio), cmp.Or(c.Area, "no room"))
	if c.Audio != "" {
		fmt.Fprintf(w, "  heard  %q\n", result.Heard)
	}
	fmt.Fprintf(w, "  reply  %q\n", result.Reply)
	for _, miss := range result.Misses {
		fmt.Fprintf(w, "  but    %s\n", miss)
	}
	if result.Passed == nil && len(result.States) > 0 {
		fmt.Fprintf(w, "  states %s\n", compact(result.States))
	}
	if result.Passed == nil && result.Task != nil {
		fmt.Fprintf(w, "  task   %s\n", compact(result.Task))
	}
	fmt.Fprintln(w)
}

func printRow(w io.Writer, name string, results []*Result) {
	var tuning, heldOut, all tally
	for _, result := range results {
		all.add(result)
		if result.Part == HeldOut {
			heldOut.add(result)
		} else {
			tuning.add(result)
		}
	}
	fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", name, tuning, heldOut, all)
}

// groups splits results by a key of their cases, in order of first appearance.
func groups(results []*Result, key func(*Case) string) [][]*Result {
	var grouped [][]*Result
	place := map[string]int{}
	for _, result := range results {
		i, seen := place[key(result.of)]
		if !seen {
			i = len(grouped)
			place[key(result.of)], grouped = i, append(grouped, nil)
		}
		grouped[i] = append(grouped[i], result)
	}
	return grouped
}

type tally struct{ scored, passed int }

func (t *tally) add(result *Result) {
	if result.Passed != nil {
		t.scored++
		if *result.Passed {
			t.passed++
		}
	}
}

// String rounds down, so that a miss never shows as 100%.
func (t tally) String() string {
	if t.scored == 0 {
		return "-"
	}
	return fmt.Sprintf("%5.1f%% %d/%d", float64(1000*t.passed/t.scored)/10, t.passed, t.scored)
}
