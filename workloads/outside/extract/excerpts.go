package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const (
	// An excerpt ends with a paragraph once it has enoughBytes, so that it is about one thing.
	enoughBytes, mostBytes = 240, 640
	maxHeadingBytes        = 120
	// maxTextBytes is about 5,000 pages.
	maxTextBytes = 16 << 20
	maxExcerpts  = 50_000
	// A line this long that ends no sentence was wrapped.
	wrappedBytes = 60
)

var errTooLong = unfit("it has over %d MiB of text or %d passages, which is some 5,000 pages; split it", maxTextBytes>>20, maxExcerpts)

// excerpts cuts a document's text into pieces, and loses none of it.
type excerpts struct {
	*outsidev1.Extract
	err         error
	page        uint32
	heading     string
	text        strings.Builder
	onlyHeading bool
	total       int
}

func (e *excerpts) flush() {
	if e.text.Len() > 0 && e.err == nil {
		e.Excerpts = append(e.Excerpts, &outsidev1.Excerpt{Heading: e.heading, Page: e.page, Text: e.text.String()})
		if e.total += e.text.Len(); e.total > maxTextBytes || len(e.Excerpts) > maxExcerpts {
			e.err = errTooLong
		}
	}
	e.text.Reset()
}

func (e *excerpts) addHeading(heading string) {
	if heading = tidy(heading); heading == "" {
		return
	}
	if !e.onlyHeading {
		e.flush()
	}
	e.heading, _ = cut(heading, maxHeadingBytes)
	e.addLine(heading)
	e.onlyHeading = true
}

func (e *excerpts) endParagraph() {
	if e.text.Len() >= enoughBytes && !e.onlyHeading {
		e.flush()
	}
}

func (e *excerpts) addLine(line string) {
	for line = tidy(line); line != "" && e.err == nil; e.onlyHeading = false {
		if e.text.Len()+len(line) > mostBytes && e.text.Len() >= enoughBytes/2 {
			e.flush()
		}
		if e.text.Len() > 0 {
			e.text.WriteByte('\n')
		}
		var piece string
		piece, line = cut(line, mostBytes)
		e.text.WriteString(piece)
	}
}

// cut takes at most limit bytes off a line: whole sentences if it can, and otherwise whole words.
func cut(line string, limit int) (piece, rest string) {
	if len(line) <= limit {
		return line, ""
	}
	head := line[:limit]
	at := max(strings.LastIndex(head, ". "), strings.LastIndex(head, "? "), strings.LastIndex(head, "! ")) + 1
	if at < limit/3 {
		at = strings.LastIndex(head, " ")
	}
	if at < limit/3 {
		for at = limit; !utf8.RuneStart(line[at]); {
			at--
		}
	}
	return line[:at], strings.TrimLeft(line[at:], " ")
}

// tidy spells a line one way, however it was saved: single spaces, composed accents, no ligatures and nothing unseen.
func tidy(line string) string {
	var tidied strings.Builder
	space := false
	for _, r := range norm.NFC.String(line) {
		switch {
		case unicode.IsSpace(r):
			space = tidied.Len() > 0
		case unicode.IsControl(r), r == '\uFFFE', unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r):
		default:
			if space {
				tidied.WriteByte(' ')
			}
			if space = false; 'ﬀ' <= r && r <= 'ﬆ' {
				tidied.WriteString(norm.NFKC.String(string(r)))
			} else {
				tidied.WriteRune(r)
			}
		}
	}
	return tidied.String()
}

// unwrapper joins the lines of a paragraph that was wrapped to a width, and leaves those of a list apart.
type unwrapper struct {
	out     *excerpts
	pending strings.Builder
	last    string
}

func (u *unwrapper) add(line string) {
	line = tidy(line)
	first, _ := utf8.DecodeRuneInString(line)
	end, _ := utf8.DecodeLastRuneInString(u.last)
	// A page ends a paragraph with no empty line, but with a short one.
	if len(u.last) < wrappedBytes && strings.ContainsRune(".!?", end) || line == "" {
		u.end()
		u.out.endParagraph()
	} else if carriesOn := len(u.last) >= wrappedBytes && !strings.ContainsRune(".!?:", end) && !strings.ContainsRune("-*•–", first) ||
		len(u.last) >= wrappedBytes/2 && unicode.IsLower(first); !carriesOn || u.pending.Len() > maxTextBytes {
		u.end()
	}
	u.pending.WriteString(line + " ")
	u.last = line
}

func (u *unwrapper) end() {
	u.out.addLine(u.pending.String())
	u.pending.Reset()
	u.last = ""
}
