package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	yamlv3 "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

var errNotUnicode = errors.New("the file is not Unicode text")

// plainText turns a file's bytes into UTF-8 with Unix line ends and no byte-order mark.
func plainText(saved []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errNotUnicode
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")), nil
}

// document is one part of a file. A file's documents, joined, are the whole file.
type document struct {
	text []byte
	// linesBefore is how many lines of the file precede it.
	linesBefore int
	isJSON      bool
	// tree is parsed only to find a line or to edit. It is nil when the text does not parse.
	tree func() *yamlv3.Node
}

var documentStart = regexp.MustCompile(`(?m)^(---|\.\.\.)([ \t]|$)`)

// split cuts a file as kubectl does, so that one broken document does not hide the others.
func split(text []byte) []*document {
	ends, isJSON := jsonEnds(text)
	if !isJSON {
		for _, match := range documentStart.FindAllIndex(text, -1) {
			end := match[0]
			if text[end] == '.' { // An end marker stays with the document that it ends.
				line, _, _ := bytes.Cut(text[end:], []byte("\n"))
				end = min(end+len(line)+1, len(text))
			}
			ends = append(ends, end)
		}
	}
	var documents []*document
	start, lines := 0, 0
	for _, end := range append(ends, len(text)) {
		part := text[start:end]
		documents = append(documents, &document{part, lines, isJSON, sync.OnceValue(func() *yamlv3.Node {
			var root yamlv3.Node
			if yamlv3.Unmarshal(part, &root) != nil || len(root.Content) == 0 {
				return nil
			}
			return &root
		})})
		start, lines = end, lines+bytes.Count(part, []byte("\n"))
	}
	return documents
}

// jsonEnds finds where each value of a JSON stream ends, if the text is such a stream.
func jsonEnds(text []byte) (ends []int, isJSON bool) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		switch err := decoder.Decode(new(json.RawMessage)); {
		case errors.Is(err, io.EOF):
			return ends, len(ends) > 0
		case err != nil:
			return nil, false
		}
		ends = append(ends, int(decoder.InputOffset()))
	}
}

// blank matches a document of only markers, directives and comments.
var blank = regexp.MustCompile(`\A(?:\s|---|\.\.\.|[#%].*(?:\n|\z))*\z`)

// decode reads YAML 1.1 with kubectl's own library, so that "yes" and 010 mean the same here and
// there. It returns nil for an empty document.
func (d *document) decode() (any, error) {
	switch {
	case blank.Match(d.text):
		return nil, nil
	case d.isJSON:
		return decodeJSON(d.text)
	}
	converted, err := yaml.YAMLToJSON(d.text)
	if err != nil {
		return nil, err
	}
	// The library stops at the end of the first value, and keeps the last of two equal keys.
	if err := d.checkWhole(); err != nil {
		return nil, err
	}
	return decodeJSON(converted)
}

func (d *document) checkWhole() error {
	decoder := yamlv3.NewDecoder(bytes.NewReader(d.text))
	var root yamlv3.Node
	if err := decoder.Decode(&root); err != nil {
		return err
	}
	if err := decoder.Decode(new(yamlv3.Node)); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return repeatedKey(&root)
}

// repeatedKeyError is most often two objects with no "---" between them.
type repeatedKeyError struct {
	key  string
	line int
}

func (e *repeatedKeyError) Error() string { return fmt.Sprintf("%q is given twice", e.key) }

func repeatedKey(node *yamlv3.Node) error {
	var seen map[string]bool
	if node.Kind == yamlv3.MappingNode {
		seen = map[string]bool{}
	}
	for i, child := range node.Content {
		if seen != nil && i%2 == 0 {
			if seen[child.Value] {
				return &repeatedKeyError{child.Value, child.Line}
			}
			seen[child.Value] = true
		}
		if err := repeatedKey(child); err != nil {
			return err
		}
	}
	return nil
}

// decodeJSON keeps whole numbers as int64, which Kubernetes' validation expects.
func decodeJSON(text []byte) (any, error) {
	var value any
	repeated, err := kjson.UnmarshalStrict(text, &value, kjson.DisallowDuplicateFields)
	return value, errors.Join(append(repeated, err)...)
}

// place is where an object lies in a file. The zero place is in no file.
type place struct {
	document *document
	// within leads to an item of a List.
	within []string
}

// line is that of the field, or of the nearest thing around it that is written.
func (p place) line(field string) int {
	if p.document == nil {
		return 0
	}
	root := p.document.tree()
	if root == nil {
		return p.document.linesBefore + 1
	}
	node, line := root.Content[0], root.Content[0].Line
	for _, step := range slices.Concat(p.within, steps(field)) {
		key, value := child(node, step)
		if value == nil {
			break
		}
		node, line = value, key.Line
	}
	return p.document.linesBefore + line
}

// child finds a field or an item. An item is its own key.
func child(node *yamlv3.Node, step string) (key, value *yamlv3.Node) {
	if node.Kind == yamlv3.SequenceNode {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(node.Content) {
			return node.Content[index], node.Content[index]
		}
		return nil, nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value == step {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

// eachObject calls visit for a document's value, or for each item when it is a List.
func eachObject(value any, at place, visit func(any, place)) {
	content, _ := value.(map[string]any)
	kind := keyIn(content).Kind
	listed, hasItems := content["items"]
	items, isList := listed.([]any)
	if !strings.HasSuffix(kind, "List") || !hasItems || !isList && listed != nil {
		visit(value, at)
		return
	}
	for i, item := range items {
		// The items of a typed list, such as a ZoneList, need not repeat their kind.
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && fields["apiVersion"] == nil {
			fields["kind"], fields["apiVersion"] = strings.TrimSuffix(kind, "List"), content["apiVersion"]
		}
		eachObject(item, place{at.document, slices.Concat(at.within, []string{"items", strconv.Itoa(i)})}, visit)
	}
}
