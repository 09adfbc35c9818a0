package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// layout is a way to indent YAML.
type layout struct {
	indent int
	// flush puts a list's dashes right under its key, as kubectl does.
	flush bool
}

var usualLayout = layout{indent: 2}

func (l layout) encode(node *yamlv3.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yamlv3.NewEncoder(&text)
	encoder.SetIndent(l.indent)
	if l.flush {
		encoder.CompactSeqIndent()
	}
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return text.Bytes(), err
}

// layoutOf is the layout that gives back the most of a document's lines.
func layoutOf(text []byte, root *yamlv3.Node) layout {
	written := map[string]bool{}
	for _, gist := range gists(linesOf(text)) {
		written[gist] = true
	}
	layouts := []layout{usualLayout, {2, true}, {4, false}, {4, true}, {3, false}}
	strays := map[layout]int{}
	for _, l := range layouts {
		encoded, _ := l.encode(root) // A failure shows when the edited tree is encoded.
		if strays[l] = len(slices.DeleteFunc(gists(linesOf(encoded)), func(gist string) bool { return written[gist] })); strays[l] == 0 {
			return l
		}
	}
	return slices.MinFunc(layouts, func(a, b layout) int { return cmp.Compare(strays[a], strays[b]) })
}

// line is a line that holds something, with the blank lines above it.
type line struct{ above, text string }

// linesOf ends with a line of no text, which holds the blank lines at the end.
func linesOf(text []byte) (lines []line) {
	above := ""
	for each := range strings.Lines(string(text)) {
		if strings.TrimSpace(each) == "" {
			above += each
			continue
		}
		lines, above = append(lines, line{above, strings.TrimSuffix(each, "\n") + "\n"}), ""
	}
	return append(lines, line{above: above})
}

var padding = regexp.MustCompile(`\s*([#:,{}\[\]])\s*|\s+$`)

// gists are the lines without the spaces that mean nothing.
func gists(lines []line) []string {
	all := make([]string, len(lines))
	for i, each := range lines {
		content := strings.TrimLeft(each.text, " ")
		all[i] = each.text[:len(each.text)-len(content)] + padding.ReplaceAllString(content, "$1")
	}
	return all
}

// keepSpacing gives an edited document back the blank lines and the padding that the encoder drops.
// Where they are part of a value, it returns the document as encoded.
func keepSpacing(original, edited []byte) []byte {
	before, after := linesOf(original), linesOf(edited)
	var result bytes.Buffer
	// owed holds the blank lines above those that went, for the next line to take.
	owed := ""
	for _, step := range difflib.NewMatcher(gists(before), gists(after)).GetOpCodes() {
		lines := before[step.I1:step.I2]
		if step.Tag != 'e' {
			for _, gone := range lines {
				owed = cmp.Or(owed, gone.above)
			}
			lines = after[step.J1:step.J2]
		}
		for _, each := range lines {
			result.WriteString(cmp.Or(each.above, owed) + each.text)
			owed = ""
		}
	}
	want, _ := yaml.YAMLToJSON(edited)
	if got, err := yaml.YAMLToJSON(result.Bytes()); err != nil || !bytes.Equal(got, want) {
		return edited
	}
	return result.Bytes()
}
