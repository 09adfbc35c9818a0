package messenger

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

func TestASetbackSaysWhatToDoAndHoldsNoToken(t *testing.T) {
	const ntfy, telegram, discord = outsidev1.Messenger_KIND_NTFY, outsidev1.Messenger_KIND_TELEGRAM, outsidev1.Messenger_KIND_DISCORD
	for _, c := range []struct {
		kind              outsidev1.Messenger_Kind
		token             string
		code              int
		answer, complaint string
		final             bool
		wait              time.Duration
	}{
		{telegram, "1:hush", 429, `{"description": "Too Many Requests", "parameters": {"retry_after": 7}}`, "429", false, 7 * time.Second},
		{telegram, "1:hush", 403, `{"description": "Forbidden: bot was blocked by the user"}`, "press Start", true, 0},
		{telegram, "1:hush", 404, `{"description": "no /bot1%3Ahush/sendMessage"}`, "BotFather", false, 0},
		{telegram, "1:hush", 0, "", "cannot be reached", false, 0},
		{telegram, "1:hush", 302, "", "302", false, 0},
		{telegram, "token: 1:hush", 200, "", "save the token alone", false, 0},
		{telegram, "", 200, "", "missing or empty", false, 0},
		{discord, "hush", 429, `{"message": "You are being rate limited.", "retry_after": 1.5}`, "rate limited", false, 1500 * time.Millisecond},
		{ntfy, "hush", 429, `{"error": "limit reached"}`, "limit reached", false, 10 * time.Second},
		{ntfy, "hush", 200, "<html>Sign in", "check the url", false, 0},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if c.code == 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.code)
			fmt.Fprint(w, c.answer)
		}))
		s := &Service{SecretsDir: t.TempDir()}
		if err := os.WriteFile(filepath.Join(s.SecretsDir, "token"), []byte(c.token), 0o600); err != nil {
			t.Fatal(err)
		}
		response, _ := s.Deliver(t.Context(), &outsidev1.DeliverRequest{Messenger: &outsidev1.Messenger{Kind: c.kind, Url: server.URL, TokenSecret: "token", AllowedAddresses: []string{"127.0.0.1"}}})
		server.Close()
		got := response.GetSetback()
		if !strings.Contains(got.GetProblem(), c.complaint) || strings.Contains(got.GetProblem(), "hush") || got.GetFinal() != c.final || got.GetWait().AsDuration() != c.wait {
			t.Errorf("got %v, want %+v", got, c)
		}
	}
}

func TestDiscordIsSentNoMarkup(t *testing.T) {
	text := "# A\n1. *b* <@1> `c` ||d||\n> e - f https://example.org/g_h_"
	want := "\\# A\n1\\. \\*b\\* \\<\\@1> \\`c\\` \\|\\|d\\|\\|\n\\> e - f https://example.org/g_h_"
	if got := withoutMarkdown(text); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyTheSendersOwnWordsComeFromDiscord(t *testing.T) {
	for content, want := range map[string]string{
		"heat if it is > 5": "heat if it is > 5", "> theirs\nmine": "mine", "mine\n>>> theirs\nand more": "mine", "```\ntheirs\n``` mine": "mine",
	} {
		if got := (discordMessage{Content: content}).chat(); got.GetText() != want || got.GetQuotes() != (content != want) {
			t.Errorf("%q gave %v, want %q", content, got, want)
		}
	}
	forwarded := discordMessage{Content: "theirs"}
	forwarded.Reference.Type = forwardReference
	if got := forwarded.chat(); got.GetText() != "" || !got.GetQuotes() {
		t.Errorf("a forwarded message gave %v", got)
	}
}
