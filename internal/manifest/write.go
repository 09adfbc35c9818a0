package manifest

import (
	"cmp"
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
	text, err := usualLayout.encode(toNode(content))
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
