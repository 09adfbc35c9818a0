package agent

import (
	"cmp"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
)

const (
	usualPage   = 50
	longestPage = 200

	cursorField    = "nextCursor"
	pageTokenField = "nextPageToken" //nolint:gosec // It is a field's name.
	// cursorMark tells a cursor from any other text that happens to be base64.
	cursorMark = "after "
)

// Paging is among the arguments of each tool that lists.
type Paging struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"the most to return; 50 when left out"`
	Cursor string `json:"cursor,omitempty" jsonschema:"the last result's nextCursor, with the other arguments unchanged"`
}

func (p Paging) size() int { return cmp.Or(p.Limit, usualPage) }

// page goes by key and not by position, so nothing is skipped or repeated when the list changes between calls.
func page[T any](p Paging, all []T, key func(T) string) (items []T, next string, _ error) {
	decoded, _ := base64.RawURLEncoding.DecodeString(p.Cursor)
	after, marked := strings.CutPrefix(string(decoded), cursorMark)
	if p.Cursor != "" && !marked {
		return nil, "", errors.New("that is no cursor; pass the last result's nextCursor as it is, or none to begin again")
	}
	items = slices.DeleteFunc(append([]T{}, all...), func(item T) bool { return marked && key(item) <= after })
	slices.SortFunc(items, func(a, b T) int { return strings.Compare(key(a), key(b)) })
	if len(items) <= p.size() {
		return items, "", nil
	}
	return items[:p.size()], base64.RawURLEncoding.EncodeToString([]byte(cursorMark + key(items[p.size()-1]))), nil
}

// capped is for a list that has no cursor.
func capped[T any](all []T) []T { return all[:min(len(all), longestPage)] }

func mentions(search string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(search)) })
}
