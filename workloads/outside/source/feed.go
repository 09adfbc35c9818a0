package source

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"
	"golang.org/x/net/html"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

func (d document) entries() ([]*outsidev1.SourceItem, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), d.content)
	if err == nil && len(content) != len(d.content) {
		// It is UTF-8 now, whatever it declares.
		if declaration, rest, found := bytes.Cut(content, []byte("?>")); found && bytes.HasPrefix(declaration, []byte("<?xml")) {
			content = rest
		}
	}
	feed, err := gofeed.NewParser().Parse(bytes.NewReader(content))
	// Any JSON passes for a feed with no entries, and an error's would too.
	if err != nil || feed.FeedType == "json" && !strings.Contains(feed.FeedVersion, "jsonfeed.org") {
		return nil, fmt.Errorf("%s sent something other than an RSS, Atom or JSON feed; for a web page, use page", d.address.Hostname())
	}
	entries := slices.DeleteFunc(feed.Items, func(entry *gofeed.Item) bool { return entry == nil })
	date := func(entry *gofeed.Item) time.Time {
		return *cmp.Or(entry.PublishedParsed, entry.UpdatedParsed, &time.Time{})
	}
	slices.SortStableFunc(entries, func(a, b *gofeed.Item) int { return date(b).Compare(date(a)) })
	var items []*outsidev1.SourceItem
	for _, entry := range entries[:min(len(entries), maxItems)] {
		detail := withoutTags(cmp.Or(entry.Description, entry.Content))
		if text := cmp.Or(withoutTags(entry.Title), detail); text != "" {
			// Some feeds have no ids, and give every entry the same link.
			id := digest(cmp.Or(entry.GUID, entry.Link+" "+text))
			items = append(items, &outsidev1.SourceItem{Id: id, Text: shorten(text), Detail: shorten(detail), Link: d.link(strings.TrimSpace(entry.Link))})
		}
	}
	return items, nil
}

func withoutTags(markup string) string {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return ""
	}
	return strings.Join(lines(root), " ")
}
