package extract

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// readHTML takes the text that a reader would see. It builds no tree, so nesting costs nothing.
func readHTML(ctx context.Context, page io.Reader, out *excerpts) error {
	tokens := html.NewTokenizer(page)
	tokens.SetMaxBuf(maxLineBytes)
	r := htmlReader{out: out}
	for ctx.Err() == nil && out.err == nil {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			r.endLine()
			if errors.Is(tokens.Err(), html.ErrBufferExceeded) {
				return unfit("it has a part of over %d MiB; save it without its pictures", maxLineBytes>>20)
			} else if !errors.Is(tokens.Err(), io.EOF) {
				return tokens.Err()
			}
			return nil
		case html.TextToken:
			r.text(string(tokens.Text()))
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			name, _ := tokens.TagName()
			if kind == html.SelfClosingTagToken {
				tokens.NextIsNotRawText()
			}
			r.tag(atom.Lookup(name), kind)
		default:
		}
	}
	return ctx.Err()
}

type htmlReader struct {
	out  *excerpts
	line []byte
	// unseen is the element that is being passed over, and depth counts those like it that are open.
	unseen                 atom.Atom
	depth                  int
	heading, preset, inRow bool
	// joint comes before the next text.
	joint string
}

func (r *htmlReader) text(text string) {
	if r.depth > 0 {
		return
	}
	for line := range strings.Lines(text) {
		if (r.joint != "" || len(r.line) == 0) && strings.TrimSpace(line) == "" {
			continue
		}
		r.line = append(append(r.line, r.joint...), line...)
		if r.joint = ""; r.preset && strings.HasSuffix(line, "\n") || len(r.line) > maxTextBytes {
			r.endLine()
		}
	}
}

func (r *htmlReader) endLine() {
	if r.heading {
		r.out.addHeading(string(r.line))
	} else {
		r.out.addLine(string(r.line))
	}
	r.line, r.joint = r.line[:0], ""
}

func (r *htmlReader) tag(name atom.Atom, kind html.TokenType) {
	opens := kind == html.StartTagToken
	if r.depth > 0 {
		if name == r.unseen && opens {
			r.depth++
		} else if name == r.unseen && kind == html.EndTagToken {
			r.depth--
		}
		return
	}
	switch name {
	case atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Nav, atom.Iframe, atom.Select, atom.Noembed, atom.Noframes:
		if opens {
			r.unseen, r.depth = name, 1
		}
	case atom.Title, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		r.endLine()
		r.heading = opens
	case atom.Td, atom.Th:
		if opens && len(r.line) > 0 {
			r.line, r.joint = bytes.TrimRight(r.line, " \t\r\n:"), ": "
		}
	case atom.Tr:
		r.endLine()
		r.inRow = opens
	case atom.Br, atom.Li, atom.Dt, atom.Dd, atom.Div, atom.Caption, atom.Figcaption, atom.Summary:
		r.endLine()
	case atom.P, atom.Pre, atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Blockquote, atom.Section, atom.Article, atom.Header, atom.Footer, atom.Aside, atom.Main, atom.Hr, atom.Address:
		// Word processors put a paragraph in each cell.
		if r.inRow = r.inRow && name != atom.Table; r.inRow && name == atom.P {
			r.text(" ")
			return
		}
		r.endLine()
		r.out.endParagraph()
		r.heading, r.preset = false, name == atom.Pre && opens
	default:
	}
}
