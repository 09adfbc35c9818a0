// Package eval runs phrase tests through the real turn and gate, on a simulated house.
package eval

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nova.home.arpa/nova/internal/simhouse"
)

// The two parts of any set of cases.
const (
	Tuning  = "tuning"
	HeldOut = "held-out"
)

// Case is one thing said in one house, and what should come of it.
type Case struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	Home   string `json:"home"`
	Text   string `json:"text"`
	// Audio is heard in place of the text. It is relative to the parent of the homes folder.
	Audio string `json:"audio"`
	// Area is where it is said.
	Area  string           `json:"area"`
	Setup map[string]State `json:"setup"`
	Given Given            `json:"given"`

	Expect          map[string]State   `json:"expect"`
	AlsoOK          []map[string]State `json:"also_ok"`
	Ignore          map[string]Ignored `json:"ignore"`
	ExpectAnswerAny []string           `json:"expect_answer_any"`
	ExpectTask      Task               `json:"expect_task"`

	// These describe a case to people, and to other tools.
	Note          any `json:"note"`
	Voice         any `json:"voice"`
	SpeechStartMS any `json:"speech_start_ms"`
	SpeechEndMS   any `json:"speech_end_ms"`

	file string
	line int
}

// State is an entity's state as Home Assistant has it. An empty State field is left unsaid.
type State = simhouse.State

// Given is what exists before the case, apart from states.
type Given struct {
	Timers []GivenTimer        `json:"timers"`
	Items  map[string][]string `json:"items"`
}

// GivenTimer is a countdown. With no Remaining it has only just started.
type GivenTimer struct {
	Name      string  `json:"name"`
	Seconds   float64 `json:"seconds"`
	Remaining float64 `json:"remaining"`
	Area      string  `json:"area"`
	Paused    bool    `json:"paused"`
}

// Ignored names the attributes of an entity that may change, or holds "*" for all of it.
type Ignored []string

// UnmarshalJSON takes one name as well as a list.
func (i *Ignored) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(i))
}

// Part holds a quarter of all cases out, by their ids alone, so that the split never moves.
func (c *Case) Part() string {
	if sha256.Sum256([]byte(c.ID))[0] < 64 {
		return HeldOut
	}
	return Tuning
}

func (c *Case) expectsAnything() bool {
	return c.Expect != nil || len(c.AlsoOK) > 0 || len(c.ExpectAnswerAny) > 0 || c.ExpectTask != nil
}

func (c *Case) errorf(format string, values ...any) error {
	return fmt.Errorf("%s:%d: %w", c.file, c.line, fmt.Errorf(format, values...))
}

// Load reads files of one case a line, and reports every bad line. A field that it does not know is
// only warned of, since other tools may add their own.
func Load(paths []string, warn func(error)) ([]*Case, error) {
	var cases []*Case
	var problems []error
	byID, warned := map[string]*Case{}, map[string]bool{}
	for _, path := range paths {
		text, err := readText(path)
		if err != nil {
			problems = append(problems, err)
		}
		for i, line := range bytes.Split(text, []byte("\n")) {
			if len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			c := &Case{file: path, line: i + 1}
			if err := c.decode(line); err != nil {
				problems = append(problems, err)
				continue
			}
			if first := byID[c.ID]; first != nil {
				problems = append(problems, c.errorf("the id %q is also at %s:%d; give each case its own", c.ID, first.file, first.line))
			}
			byID[c.ID] = c
			cases = append(cases, c)

			strict := json.NewDecoder(bytes.NewReader(line))
			strict.DisallowUnknownFields()
			if err := strict.Decode(&Case{}); err != nil && !warned[err.Error()] {
				warned[err.Error()] = true
				warn(c.errorf("%s is ignored; check its spelling", strings.TrimPrefix(err.Error(), "json: ")))
			}
		}
	}
	return cases, errors.Join(problems...)
}

func (c *Case) decode(line []byte) error {
	err := json.Unmarshal(line, c)
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is && wrong.Field != "" {
		return c.errorf("%s cannot be a JSON %s; see docs/phrase-tests.md", wrong.Field, wrong.Value)
	}
	if err != nil {
		return c.errorf("write each case as one JSON object on one line: %w", err)
	}
	if strings.TrimSpace(c.Text) == "" && c.Audio == "" {
		return c.errorf(`nothing is said; give "text" or "audio"`)
	}
	c.ID = cmp.Or(c.ID, fmt.Sprintf("%s:%d", c.file, c.line))
	return nil
}

// readText honours a byte order mark, as Windows editors write one.
func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return text, nil
}
