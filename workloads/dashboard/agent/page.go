package agent

import (
	"cmp"
	"slices"
	"strings"

	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	"nova.home.arpa/nova/internal/page"
)

const (
	cursorField    = "nextCursor"
	pageTokenField = "nextPageToken"
)

// inToolsWords rewords what a route says of its pages.
var inToolsWords = strings.NewReplacer(pageTokenField, cursorField, "pageToken", "cursor")

// Paging is among the arguments of each tool that lists.
type Paging struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"the most to return; 50 when left out"`
	Cursor string `json:"cursor,omitempty" jsonschema:"the last result's nextCursor, with the other arguments unchanged"`
}

func (p Paging) size() int { return cmp.Or(p.Limit, page.Usual) }

// pageOf is for a list that a tool filters or puts together itself. Any request that pages can carry its cursor.
func pageOf[T any](p Paging, all []T, key func(T) string) (items []T, next string, _ error) {
	request := &workspacev1.ListResourcesRequest{PageSize: uint32(p.Limit), PageToken: p.Cursor}
	return page.Of(request, page.Usual, append([]T{}, all...), func(item T) page.Key { return page.Key{Name: key(item)} })
}

// capped is for a list that has no cursor.
func capped[T any](all []T) []T { return all[:min(len(all), page.Most)] }

func mentions(search string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(search)) })
}
