package channel

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/time/rate"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

const (
	maxParts = 10
	maxTitle = 100
	// margin leaves room in each part for its number, and for saying that it is late.
	margin = 50
)

// manners are what one service puts up with.
type manners struct {
	kind outsidev1.Messenger_Kind
	// limit is one message's, in what size counts.
	limit int
	size  func(rune) int
	// titled says that a message has a title of its own.
	titled bool
	// Ordinary messages go at this pace, below the service's own, which leaves room for an urgent one.
	every time.Duration
	burst int
}

func mannersOf(spec v1.ChannelSpec) manners {
	switch {
	case spec.Ntfy != nil:
		// It takes 4,096 bytes, but pushes to Android only 4,000 with all the other fields.
		return manners{outsidev1.Messenger_KIND_NTFY, 3000, utf8.RuneLen, true, 6 * time.Second, 30}
	case spec.Telegram != nil:
		return manners{outsidev1.Messenger_KIND_TELEGRAM, 4096, utf16.RuneLen, false, time.Second, 5}
	case spec.Discord != nil:
		return manners{outsidev1.Messenger_KIND_DISCORD, 2000, escapedLen, false, time.Second, 4}
	default:
		// Apple and Google push 4 KB, with all that the app adds.
		return manners{limit: 2000, size: utf8.RuneLen, titled: true, every: time.Second, burst: 10}
	}
}

// escapedLen allows for the backslash that outside may put before a mark.
func escapedLen(r rune) int {
	if r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
		return 2
	}
	return utf16.RuneLen(r)
}

func (m manners) pace() *rate.Limiter { return rate.NewLimiter(rate.Every(m.every), m.burst) }

// compose returns no parts for a message with no words.
func (m manners) compose(title, text string) (heading string, parts []string) {
	title, text = fmt.Sprintf("%.*s", maxTitle, strings.Join(strings.Fields(clean(title)), " ")), clean(text)
	if !m.titled || text == "" {
		title, text = "", strings.TrimSpace(title+"\n"+text)
	}
	for text != "" && len(parts) < maxParts {
		at := m.cut(text)
		parts, text = append(parts, strings.TrimSpace(text[:at])), strings.TrimSpace(text[at:])
	}
	if text != "" {
		parts[maxParts-1] += "…"
	}
	for i := 0; len(parts) > 1 && i < len(parts); i++ {
		parts[i] += fmt.Sprintf(" (%d/%d)", i+1, len(parts))
	}
	return title, parts
}

// cut is where the first part ends: after a paragraph, a line, a sentence or a word, if one ends in its second half.
func (m manners) cut(text string) int {
	room := m.limit - margin
	for at, r := range text {
		if room -= m.size(r); room >= 0 {
			continue
		}
		for _, boundary := range []string{"\n\n", "\n", ". ", " "} {
			if found := strings.LastIndex(text[:at], boundary); found > at/2 {
				return found + len(boundary)
			}
		}
		return at
	}
	return len(text)
}

// clean drops what is not text, and the marks that make text read in another order than it has.
func clean(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || r == '\u202d' || r == '\u202e' {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text, "\ufffd")))
}
