package source

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

func TestASourceBecomesPlainTextOrAClearError(t *testing.T) {
	const rss = `<rss version="2.0"><channel><item><title>Café</title><link>https://example.org/a</link></item></channel></rss>`
	const cafe = "Café https://example.org/a"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + rss)
	for name, c := range map[string]struct{ body, selector, want string }{
		"RSS":           {rss, "", cafe},
		"with a mark":   {"\ufeff<?xml version=\"1.0\"?>\r\n" + rss, "", cafe},
		"in UTF-16":     {wide, "", cafe},
		"in Latin-1":    {`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.Replace(rss, "é", "\xe9", 1), "", cafe},
		"JSON Feed":     {`{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "1", "content_html": "<p>Caf&eacute;</p>", "url": "https://example.org/a"}]}`, "", cafe},
		"other JSON":    {`{"error": "busy"}`, "", "127.0.0.1 sent something other than an RSS, Atom or JSON feed; for a web page, use page"},
		"too much":      {strings.Repeat(" ", maxBytes+1), "", "127.0.0.1 sends more than 8 MiB, which is Nova's limit"},
		"a table":       {`<div><table><tr><td>Mon<td>9&nbsp;to <b>5</b><tr hidden><td>No</table><div>Shut<script>x()</script></div></div>`, "div", "Mon 9 to 5|Shut"},
		"a late accent": {strings.Repeat(" ", 2000) + "<p>Café", "p", "Café"},
		"an old page":   {"<p>Caf\xe9", "p", "Café"},
		"no match":      {"<p>Back soon", "#state", `the page at 127.0.0.1 has no text at "#state"; the page may have changed, or may fill that in by script`},
		"Atom, oldest first": {`<feed xmlns="http://www.w3.org/2005/Atom">
			<entry><id>1</id><title type="html">&lt;b>Old&lt;/b></title><link href="javascript:x()"/><updated>2026-01-01T00:00:00Z</updated></entry>
			<entry><id>2</id><title>New</title><updated>2026-02-01T00:00:00Z</updated></entry></feed>`, "", "New|Old"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, c.body)
		}))
		response, err := (&Service{}).ReadSource(t.Context(), &outsidev1.ReadSourceRequest{Url: server.URL, Selector: c.selector, AllowedAddresses: []string{"127.0.0.1"}})
		server.Close()
		var texts []string
		for _, item := range response.GetItems() {
			texts = append(texts, strings.TrimSpace(item.GetText()+" "+item.GetLink()))
		}
		if got := strings.Join(texts, "|") + status.Convert(err).Message(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
