package corroborate

import (
	"math/rand/v2"
	"testing"
)

func sensor(source, kind string, upstreams ...string) Report {
	return Report{Source: source, Type: kind, Upstreams: upstreams}
}

func TestVerdicts(t *testing.T) {
	smoke, heat, second := sensor("a", "smoke"), sensor("b", "heat"), sensor("c", "smoke")
	for name, c := range map[string]struct {
		reports  []Report
		expected bool
		want     Result
	}{
		"nothing":                  {want: Result{Verdict: Uncorroborated}},
		"one":                      {reports: []Report{smoke}, want: Result{Verdict: SingleSource, For: 1}},
		"one twice":                {reports: []Report{smoke, smoke}, want: Result{Verdict: SingleSource, For: 1}},
		"two alike":                {reports: []Report{smoke, second}, want: Result{Verdict: Corroborated, For: 2}},
		"two unlike":               {reports: []Report{smoke, heat}, want: Result{Verdict: Corroborated, For: 2, Diverse: true}},
		"two that were expected":   {[]Report{smoke, heat}, true, Result{Verdict: Uncorroborated, For: 2, Diverse: true}},
		"three that were expected": {[]Report{smoke, heat, second}, true, Result{Verdict: Corroborated, For: 3, Diverse: true}},
		"two in one product":       {reports: []Report{sensor("a", "smoke", "p"), sensor("b", "heat", "p")}, want: Result{Verdict: SingleSource, For: 1}},
		"a copy":                   {reports: []Report{smoke, sensor("b", "smoke", "a")}, want: Result{Verdict: SingleSource, For: 1}},
		"two joined by a third": {
			reports: []Report{sensor("a", "x", "p"), sensor("b", "y", "q"), sensor("c", "z", "p", "q")}, want: Result{Verdict: SingleSource, For: 1},
		},
		"a forecast and a text": {reports: []Report{{Source: "f", Origin: Forecast}, {Source: "t", Origin: Text}}, want: Result{Verdict: Uncorroborated}},
		"one and a forecast":    {reports: []Report{smoke, {Source: "f", Origin: Forecast}}, want: Result{Verdict: SingleSource, For: 1}},
		"a text against two": {
			reports: []Report{smoke, second, {Source: "t", Origin: Text, Contradicts: true}}, want: Result{Verdict: Corroborated, For: 2},
		},
		"a sensor against two": {reports: []Report{smoke, second, {Source: "d", Contradicts: true}}, want: Result{Verdict: Contested, For: 2, Against: 1}},
	} {
		for range 10 {
			rand.Shuffle(len(c.reports), func(i, j int) { c.reports[i], c.reports[j] = c.reports[j], c.reports[i] })
			if got := Weigh(c.reports, c.expected); got != c.want {
				t.Fatalf("%s gave %+v, want %+v", name, got, c.want)
			}
		}
	}
}
