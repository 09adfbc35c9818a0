package manifest

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

var (
	// The YAML libraries give a syntax error's line only in its text.
	syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	// They count lines from 0 for these errors, and from 1 for the rest.
	structureError = regexp.MustCompile(`^did not find expected (key|node content|'[-,]')`)
)

// slips are the usual causes of a syntax error, which the libraries' words do not reveal.
var slips = []struct {
	sign   *regexp.Regexp
	remedy string
}{
	{regexp.MustCompile("(?m)^```"), "remove the lines of backticks, which came with the text from Markdown"},
	{regexp.MustCompile(`(?m)^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`(?m)(^ *|:)\x{a0}`), "replace the no-break spaces, which come with text copied from a web page, with plain ones"},
	{regexp.MustCompile(`(?m)^\s*//`), "remove the // comment: JSON has none, and YAML's start with #"},
}

// explain gives the file's line for an error from decode, and words for it.
func (d *document) explain(err error) (line int, found finding) {
	if repeated, ok := errors.AsType[*repeatedKeyError](err); ok {
		return d.linesBefore + repeated.line, finding{"", err.Error(), `remove one, or put a line with "---" between two objects`}
	}
	if d.isJSON {
		return d.linesBefore + 1, finding{"", err.Error(), "give each field once"}
	}
	cause := err.Error()
	if match := syntaxError.FindStringSubmatch(cause); match != nil {
		line, _ = strconv.Atoi(match[1])
		cause = cause[len(match[0]):]
	}
	if line == 0 || structureError.MatchString(cause) {
		line++
	}
	found = finding{"", "not valid YAML or JSON: " + cause,
		`check the indentation, commas and brackets near this line, and put quotes around text that holds ": " or starts with * or @`}
	lines := strings.Split(string(d.text), "\n")
	line = min(line, len(lines))
	nearby := strings.Join(lines[max(line-3, 0):min(line+1, len(lines))], "\n")
	for _, slip := range slips {
		if slip.sign.MatchString(nearby) {
			found.remedy = slip.remedy
			break
		}
	}
	return d.linesBefore + line, found
}
