package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	yamlv3 "go.yaml.in/yaml/v3"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
)

// Print writes objects as YAML documents, in order of kind and name.
func Print(out io.Writer, objects []*resourcesv1.Object) error {
	sorted := slices.SortedFunc(slices.Values(objects), func(a, b *resourcesv1.Object) int { return KeyOf(a).Compare(KeyOf(b)) })
	for _, object := range sorted {
		text, err := newDocument(object.GetJson())
		if err != nil {
			return fmt.Errorf("print %s: %w", KeyOf(object), err)
		}
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	return nil
}

const marker = "---\n"

func newDocument(declared []byte) ([]byte, error) {
	content, err := decodeJSON(declared)
	if err != nil {
		return nil, err
	}
	text, err := toYAML(toNode(content))
	return append([]byte(marker), text...), err
}

// leadingFields say what a thing is, and so come before the others.
var leadingFields = []string{"apiVersion", "kind", "name", "displayName", "assistantName", "entity", "role", "runtime", "protocol", "model", "url", "zone", "parent", "min"}

// needsQuotes matches the text that the encoder would not quote by itself and should: what YAML 1.1
// takes for true or false, and text with line breaks or tabs, which not every block style can hold.
var needsQuotes = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|<<)$|[\pC\p{Zl}\p{Zp}]`)

func toNode(value any) *yamlv3.Node {
	node := &yamlv3.Node{}
	switch value := value.(type) {
	case map[string]any:
		node.Kind = yamlv3.MappingNode
		rank := func(name string) uint { return uint(slices.Index(leadingFields, name)) } // -1 sorts last.
		order := func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b)) }
		for _, name := range slices.SortedFunc(maps.Keys(value), order) {
			node.Content = append(node.Content, toNode(name), toNode(value[name]))
		}
	case []any:
		node.Kind = yamlv3.SequenceNode
		for _, item := range value {
			node.Content = append(node.Content, toNode(item))
		}
	case string:
		node.Kind, node.Tag, node.Value = yamlv3.ScalarNode, "!!str", value
		if needsQuotes.MatchString(value) {
			node.Style = yamlv3.DoubleQuotedStyle
		}
	default:
		node.Kind, node.Value = yamlv3.ScalarNode, string(encode(value))
	}
	return node
}

func toYAML(node *yamlv3.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yamlv3.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return text.Bytes(), err
}

var errEntangled = errors.New("the change would alter other objects in the file, as happens where they share YAML anchors")

// Rewrite returns a file's content with the entries in it: each in place of the object with its key,
// or else at the end. Other documents stay as they are, and a changed one keeps its comments and the
// order of its fields.
func Rewrite(saved []byte, entries []Entry) ([]byte, error) {
	text, err := plainText(saved)
	if err != nil {
		return nil, err
	}
	pending := make(map[Key]Entry, len(entries))
	for _, entry := range entries {
		pending[entry.Key] = entry
	}
	var result []byte
	documents := split(text)
	for _, document := range documents {
		edited, err := document.edited(pending)
		if err != nil {
			return nil, err
		}
		result = append(result, edited...)
	}
	for _, entry := range entries {
		if _, isNew := pending[entry.Key]; isNew {
			added, err := newDocument(entry.Declared)
			if err != nil {
				return nil, err
			}
			if len(result) > 0 && !bytes.HasSuffix(result, []byte("\n")) {
				result = append(result, '\n')
			}
			result = append(result, added...)
		}
	}
	if bytes.Contains(saved, []byte("\r\n")) {
		result = bytes.ReplaceAll(result, []byte("\n"), []byte("\r\n"))
	}
	if len(result) > MaxFileBytes {
		return nil, errors.New("the file would grow past 32 MiB")
	}
	return result, verify(saved, result, entries)
}

// verify reads the result back, because an edit must never change more than was asked.
func verify(before, after []byte, entries []Entry) error {
	read := func(text []byte) map[Key]string {
		var reader Reader
		reader.Read("", bytes.NewReader(text))
		objects := map[Key]string{}
		for _, entry := range reader.Entries {
			objects[entry.Key] = string(entry.Object.GetJson())
		}
		return objects
	}
	want := read(before)
	for _, entry := range entries {
		want[entry.Key] = string(entry.Object.GetJson())
	}
	if !maps.Equal(read(after), want) {
		return errEntangled
	}
	return nil
}

// edited is the document's text with those pending entries that it holds, which it takes off the map.
func (d *document) edited(pending map[Key]Entry) ([]byte, error) {
	value, err := d.decode()
	if err != nil {
		line, found := d.explain(err)
		return nil, fmt.Errorf("line %d: %s", line, found.message)
	}
	var changed []place
	eachObject(value, place{document: d}, func(value any, at place) {
		content, _ := value.(map[string]any)
		if message, _ := passOver(keyIn(content), content); message != "" {
			return
		}
		if entry, wanted := pending[keyIn(content)]; wanted {
			delete(pending, entry.Key)
			replaceContent(content, entry)
			changed = append(changed, at)
		}
	})
	switch {
	case len(changed) == 0:
		return d.text, nil
	case d.isJSON:
		indented, err := json.MarshalIndent(value, "", "  ")
		return append(leadingSpace(d.text), indented...), err
	}
	root := d.tree()
	for _, at := range changed {
		node := root.Content[0]
		for _, step := range at.within {
			if _, node = child(node, step); node == nil {
				return nil, errEntangled
			}
		}
		merge(node, toNode(valueAt(value, at.within)))
	}
	text, err := toYAML(root)
	if bytes.HasPrefix(d.text, []byte("---")) {
		text = append([]byte(marker), text...)
	}
	return text, err
}

func leadingSpace(text []byte) []byte {
	return bytes.Clone(text[:len(text)-len(bytes.TrimLeft(text, " \t\n"))])
}

// replaceContent keeps the namespace, which matters when the same file is applied to a cluster.
func replaceContent(content map[string]any, entry Entry) {
	namespace := valueAt(content, []string{"metadata", "namespace"})
	clear(content)
	maps.Copy(content, contentOf(&resourcesv1.Object{Json: entry.Declared}))
	if metadata, ok := content["metadata"].(map[string]any); ok && namespace != nil {
		metadata["namespace"] = namespace
	}
}

// merge gives node the wanted value, and keeps the comments, order and style of what stays.
func merge(node, wanted *yamlv3.Node) {
	if len(node.Content) == 0 && len(wanted.Content) > 0 && node.Kind == wanted.Kind {
		node.Style = wanted.Style // An empty {} or [] says nothing about the style to keep.
	}
	switch {
	case node.Kind == yamlv3.MappingNode && wanted.Kind == node.Kind:
		var kept []*yamlv3.Node
		for pair := range slices.Chunk(node.Content, 2) {
			if _, value := child(wanted, pair[0].Value); value != nil {
				merge(pair[1], value)
				kept = append(kept, pair...)
			}
		}
		for pair := range slices.Chunk(wanted.Content, 2) {
			if _, value := child(node, pair[0].Value); value == nil {
				kept = append(kept, pair...)
			}
		}
		node.Content = kept
	case node.Kind == yamlv3.SequenceNode && wanted.Kind == node.Kind:
		for i, item := range wanted.Content {
			if at := slices.IndexFunc(node.Content, func(old *yamlv3.Node) bool { return sameScalar(old, item) }); at >= 0 {
				merge(node.Content[at], item)
				wanted.Content[i] = node.Content[at]
			}
		}
		node.Content = wanted.Content
	case !sameScalar(node, wanted):
		node.Kind, node.Style, node.Tag, node.Value, node.Content, node.Alias = wanted.Kind, wanted.Style, wanted.Tag, wanted.Value, wanted.Content, nil
	case node.Style == 0:
		node.Style = wanted.Style // A bare "on" is text to this library, and true to kubectl's.
	}
}

func sameScalar(a, b *yamlv3.Node) bool {
	return a.Kind == yamlv3.ScalarNode && b.Kind == a.Kind && a.Value == b.Value && a.ShortTag() == b.ShortTag()
}
