package search

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

// ask returns the results a line each, or else the error.
func ask(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	defer server.Close()
	results, err := Query(t.Context(), &outsidev1.SearchRequest{
		Url: server.URL + "/", Query: "!!g :de how tall is\nK2 & more?", Language: "en", Strict: true, AllowedAddresses: []string{server.Listener.Addr().String()},
	})
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, r := range results {
		lines = append(lines, strings.Join([]string{r.GetSource(), r.GetTitle(), r.GetText(), r.GetUrl()}, "|"))
	}
	return strings.Join(lines, "\n")
}

func TestAnswersComeBeforeSummariesAndPages(t *testing.T) {
	got := ask(t, func(w http.ResponseWriter, r *http.Request) {
		if _ = r.ParseForm(); r.URL.String() != "/search" || r.PostForm.Encode() != "format=json&language=en&q=g+de+how+tall+is+K2+%26+more%3F&safesearch=2" {
			t.Errorf("it asked %s for %v", r.URL, r.PostForm)
		}
		fmt.Fprint(w, `{"query": "", "results": [
			{"url": "https://www.example.org/k2", "title": "K2", "content": "Very\n tall.", "engine": "brave", "publishedDate": null},
			{"url": "javascript:alert(1)", "title": "Odd", "content": null, "id": 7, "engine": "odd"}],
			"answers": [{"url": null, "engine": "plugin: unit_converter", "answer": "8611 m"}, {"template": "answer/weather.html", "current": {}}],
			"infoboxes": [{"infobox": "K2", "id": "https://example.net/wiki/K2", "content": "A mountain.", "url": null, "title": ""}],
			"unresponsive_engines": [["slow", "timeout"]]}`)
	})
	if want := "unit_converter||8611 m|\nexample.net|K2|A mountain.|https://example.net/wiki/K2\nexample.org|K2|Very tall.|https://www.example.org/k2\nodd|Odd||"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTroubleNamesItsCause(t *testing.T) {
	sending := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
	}
	for want, handler := range map[string]http.HandlerFunc{
		"add json to search.formats": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"answered 302":               http.RedirectHandler("/elsewhere", http.StatusFound).ServeHTTP,
		"other than SearXNG's":       sending("<html>"),
		"are not answering":          sending(`{"results": [], "unresponsive_engines": [["slow", "timeout"]]}`),
	} {
		if got := ask(t, handler); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
