package manifest

import (
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
)

// merge gives node the wanted value, and keeps the comments, order and style of what stays. A field
// or an item that goes takes the comments above and beside it, and leaves those below it. They are
// returned if nothing is left in node to hold them.
func merge(node, wanted *yamlv3.Node) (stray string) {
	if len(node.Content) == 0 && len(wanted.Content) > 0 && node.Kind == wanted.Kind {
		node.Style = wanted.Style // An empty {} or [] says nothing about the style to keep.
	}
	switch {
	case node.Kind == yamlv3.MappingNode && wanted.Kind == node.Kind:
		return mergeFields(node, wanted)
	case node.Kind == yamlv3.SequenceNode && wanted.Kind == node.Kind:
		return mergeItems(node, wanted)
	case !sameScalar(node, wanted):
		node.Kind, node.Style, node.Tag, node.Value, node.Content, node.Alias = wanted.Kind, wanted.Style, wanted.Tag, wanted.Value, wanted.Content, nil
	case node.Style == 0:
		node.Style = wanted.Style // A bare "on" is text to this library, and true to kubectl's.
	}
	return ""
}

func mergeFields(node, wanted *yamlv3.Node) (stray string) {
	var kept []*yamlv3.Node
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		_, next := child(wanted, key.Value)
		if next == nil {
			stray = joinComments(stray, key.FootComment)
			continue
		}
		key.FootComment = joinComments(merge(value, next), key.FootComment)
		// The encoder looks for the comment of a line on the key when a block follows, and else on the value.
		from, to := key, value
		if len(value.Content) > 0 && value.Style&yamlv3.FlowStyle == 0 {
			from, to = value, key
		}
		if to.LineComment == "" {
			to.LineComment, from.LineComment = from.LineComment, ""
		}
		kept = append(kept, pair...)
	}
	for pair := range slices.Chunk(wanted.Content, 2) {
		if _, value := child(node, pair[0].Value); value == nil {
			kept = append(kept, pair...)
		}
	}
	if node.Content = kept; len(kept) == 0 {
		return stray
	}
	last := kept[len(kept)-2]
	last.FootComment = joinComments(last.FootComment, stray)
	return ""
}

func mergeItems(node, wanted *yamlv3.Node) (stray string) {
	left, items := node.Content, slices.Clone(wanted.Content)
	// The surest matches come first, so that a looser one takes no other item's comments.
	for _, matches := range []func(a, b *yamlv3.Node) bool{sameValue, sameItem, allButOneField} {
		for i, item := range wanted.Content {
			at := slices.IndexFunc(left, func(old *yamlv3.Node) bool { return items[i] == item && matches(old, item) })
			if at >= 0 {
				items[i], stray = left[at], joinComments(stray, merge(left[at], item))
				left = slices.Delete(left, at, at+1)
			}
		}
	}
	for _, gone := range left {
		stray = joinComments(stray, gone.FootComment)
	}
	if node.Content = items; len(items) == 0 {
		return stray
	}
	last := items[len(items)-1]
	last.FootComment = joinComments(last.FootComment, stray)
	return ""
}

func joinComments(above, below string) string { return strings.Trim(above+"\n"+below, "\n") }

func sameScalar(a, b *yamlv3.Node) bool {
	return a.Kind == yamlv3.ScalarNode && b.Kind == a.Kind && a.Value == b.Value && a.ShortTag() == b.ShortTag()
}

func sameValue(a, b *yamlv3.Node) bool {
	switch {
	case a.Kind != b.Kind || len(a.Content) != len(b.Content):
		return false
	case a.Kind == yamlv3.MappingNode:
		return differingFields(a, b) == 0
	case a.Kind == yamlv3.SequenceNode:
		return slices.EqualFunc(a.Content, b.Content, sameValue)
	default:
		return sameScalar(a, b)
	}
}

// differingFields counts the fields of a that b lacks, or has otherwise.
func differingFields(a, b *yamlv3.Node) (count int) {
	for pair := range slices.Chunk(a.Content, 2) {
		if _, value := child(b, pair[0].Value); value == nil || !sameValue(pair[1], value) {
			count++
		}
	}
	return count
}

// sameItem reports whether two items of a list are one thing, such as a preset before and after an edit.
func sameItem(a, b *yamlv3.Node) bool {
	return a.Kind == yamlv3.MappingNode && b.Kind == a.Kind && !slices.ContainsFunc([]string{"name", "device", "kind", "capability"}, func(field string) bool {
		_, x := child(a, field)
		_, y := child(b, field)
		return (x == nil) != (y == nil) || x != nil && !sameScalar(x, y)
	})
}

// allButOneField finds an item that was renamed, or turned on another device.
func allButOneField(a, b *yamlv3.Node) bool {
	return a.Kind == yamlv3.MappingNode && b.Kind == a.Kind && len(a.Content) > 2 && len(a.Content) == len(b.Content) && differingFields(a, b) == 1
}
