package host_test

import (
	"mime"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"nova.home.arpa/nova/cmd/nova/internal/host"
)

var documentRoutes = map[string]string{
	"POST search":           signedIn,
	"GET documents":         signedIn,
	"GET documents/text":    signedIn,
	"GET documents/export":  signedIn,
	"POST documents":        ownAdults + " child agent",
	"POST documents/forget": controllers,
	"POST documents/reread": controllers,
}

func TestAnUploadIsFoundExportedReplacedAndForgotten(t *testing.T) {
	h := start(t, host.Options{})
	adult, child := h.person("adult"), h.person("child")
	id := func(a answer) string { return regexp.MustCompile(`"id":\s*"(\w+)"`).FindStringSubmatch(a.body)[1] }
	// It is larger than any other route's body, and has more passages than are read at once.
	notes := "<h1>Boiler</h1><p>The pressure is 1.5 bar.<!--" + strings.Repeat("x", 2<<20) + "-->" + strings.Repeat("<h2>More</h2>words", 510) + "<p>The end."
	uploaded := id(adult.want(`POST documents?household=true&name=C:\Users\Zo%C3%AB+%22notes%22.html`, notes, http.StatusOK, `Zoë \"notes\".html`))
	child.want("POST search", `{"query":"what should the boiler's pressure be?"}`, http.StatusOK, "1.5 bar")
	exported := child.want("GET documents/export?id="+uploaded, "", http.StatusOK, "words\nThe end.")
	if _, named, _ := mime.ParseMediaType(exported.header.Get("Content-Disposition")); named["filename"] != `Zoë "notes".txt` || strings.Count(exported.body, "More") != 510 {
		t.Errorf("the export is called %q, and has %d of 510 sections", named["filename"], strings.Count(exported.body, "More"))
	}
	child.want("POST documents/forget", `{"id":"`+uploaded+`"}`, http.StatusForbidden, "adult")
	child.want("POST documents?household=true&name=a.txt", "words", http.StatusForbidden, "adult")
	h.person("guest").want("GET documents/text?id="+uploaded, "", http.StatusNotFound, "no such document")

	adult.want("POST documents?name=a.docx", notes, http.StatusBadRequest, ".txt, .md, .html or .pdf")
	adult.want("POST documents?name=a.txt", "", http.StatusBadRequest, "a.txt was not kept: it is empty")
	adult.want("POST documents?name=a.txt", "The shed is green", http.StatusOK, "")
	replaced := id(adult.want("POST documents?name=a.txt", "The shed is blue", http.StatusOK, ""))
	if found := adult.want("POST search", `{"query":"shed"}`, http.StatusOK, "blue"); strings.Contains(found.body, "green") {
		t.Errorf("the version before is still found: %s", found.body)
	}
	cursor := adult.want("GET documents?pageSize=1", "", http.StatusOK, `"a.txt"`).field("nextPageToken")
	if last := adult.want("GET documents?pageSize=1&pageToken="+cursor, "", http.StatusOK, uploaded); last.field("nextPageToken") != "" {
		t.Errorf("the last page has a cursor: %s", last.body)
	}
	adult.want("POST documents/forget", `{"id":"`+replaced+`"}`, http.StatusOK, "")
	if found := adult.want("POST search", `{"query":"shed"}`, http.StatusOK, ""); strings.Contains(found.body, "shed") {
		t.Errorf("a forgotten document is still found: %s", found.body)
	}
}
