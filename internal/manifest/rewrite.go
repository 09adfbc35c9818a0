package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	yamlv3 "go.yaml.in/yaml/v3"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
)

var errEntangled = errors.New("the change would alter other objects in the file, as happens where they share YAML anchors")

// Rewrite returns a file's content with the entries in it: each in place of the object with its key,
// or else at the end. An entry with no Object is removed. Other documents stay as they are, and a
// changed one keeps its comments, its layout and the order of its fields.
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
		if _, isNew := pending[entry.Key]; isNew && entry.Object != nil {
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
		if want[entry.Key] = string(entry.Object.GetJson()); entry.Object == nil {
			delete(want, entry.Key)
		}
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
	var changed, removed []place
	eachObject(value, place{document: d}, func(value any, at place) {
		content, _ := value.(map[string]any)
		if message, _ := passOver(keyIn(content), content); message != "" {
			return
		}
		entry, wanted := pending[keyIn(content)]
		delete(pending, entry.Key)
		switch {
		case !wanted:
		case entry.Object == nil:
			removed = append(removed, at)
		default:
			replaceContent(content, entry)
			changed = append(changed, at)
		}
	})
	// The last item goes first, so that the others keep their indexes.
	slices.Reverse(removed)
	switch {
	case len(changed)+len(removed) == 0:
		return d.text, nil
	case len(removed) > 0 && len(removed[0].within) == 0:
		return d.heading(), nil
	case d.isJSON:
		for _, at := range removed {
			list, index := at.item()
			holder := valueAt(value, list[:len(list)-1]).(map[string]any)
			holder["items"] = slices.Delete(holder["items"].([]any), index, index+1)
		}
		indented, err := json.MarshalIndent(value, "", "  ")
		return append(leadingSpace(d.text), indented...), err
	}
	return d.editedYAML(value, changed, removed)
}

func (d *document) editedYAML(value any, changed, removed []place) ([]byte, error) {
	root := d.tree()
	layout := layoutOf(d.text, root)
	for _, at := range changed {
		node := descend(root.Content[0], at.within)
		if node == nil {
			return nil, errEntangled
		}
		merge(node, toNode(valueAt(value, at.within)))
	}
	for _, at := range removed {
		list, index := at.item()
		node := descend(root.Content[0], list)
		if node == nil || node.Kind != yamlv3.SequenceNode {
			return nil, errEntangled
		}
		node.Content = slices.Delete(node.Content, index, index+1)
	}
	text, err := layout.encode(root)
	if bytes.HasPrefix(d.text, []byte("---")) {
		text = append([]byte(marker), text...)
	}
	return keepSpacing(d.text, text), err
}

func descend(node *yamlv3.Node, path []string) *yamlv3.Node {
	for _, step := range path {
		if _, node = child(node, step); node == nil {
			return nil
		}
	}
	return node
}

// item gives the path to the list that holds the place, and its index there.
func (p place) item() (list []string, index int) {
	last := len(p.within) - 1
	index, _ = strconv.Atoi(p.within[last]) // eachObject wrote it.
	return p.within[:last], index
}

var standingComment = regexp.MustCompile(`\A(?:---[ \t]*\n)?(?:(?:[ \t]*#.*\n)+[ \t]*\n+)+`)

// heading is what stays of a document whose object is removed: the comments at its top that a blank
// line sets apart, since they speak of more than the object.
func (d *document) heading() []byte { return standingComment.Find(d.text) }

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
