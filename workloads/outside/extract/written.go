package extract

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

const (
	// maxLineBytes leaves room for a picture that is saved within a page.
	maxLineBytes = 32 << 20
	// Markdown is parsed a piece at a time, since its parser cannot be stopped and builds a tree.
	pieceBytes = 16 << 10
)

// readWritten reads the formats that are text.
func readWritten(ctx context.Context, format string, file *io.SectionReader, out *excerpts) error {
	// The library goes by a file's first kilobyte, where UTF-8 may have no accent yet.
	contentType := "text/plain; charset=utf-8"
	if _, err := io.Copy(io.Discard, transform.NewReader(io.NewSectionReader(file, 0, file.Size()), encoding.UTF8Validator)); err != nil {
		contentType = ""
	}
	decoded, err := charset.NewReader(file, contentType)
	if err != nil {
		return err
	}
	text := bufio.NewReader(decoded)
	if opening, _ := text.Peek(1024); bytes.IndexByte(opening, 0) >= 0 || bytes.HasPrefix(opening, []byte("%PDF-")) || bytes.HasPrefix(opening, []byte(`{\rtf`)) {
		return unfit("it is not the %s that its name says; give it its own ending, or save it as plain text", format)
	}
	if first, _, _ := text.ReadRune(); first != '\uFEFF' {
		_ = text.UnreadRune() // It fails only for a file with nothing in it.
	}
	if format == formatHTML {
		return readHTML(ctx, text, out)
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxLineBytes)
	lines.Split(anyLines)
	if format == formatMarkdown {
		err = readMarkdown(ctx, lines, out)
	} else {
		paragraphs := unwrapper{out: out}
		for lines.Scan() && ctx.Err() == nil && out.err == nil {
			paragraphs.add(lines.Text())
		}
		paragraphs.end()
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLong
	}
	return errors.Join(err, lines.Err(), ctx.Err())
}

// anyLines also takes a carriage return alone for the end of a line.
func anyLines(data []byte, atEOF bool) (int, []byte, error) {
	if at := bytes.IndexAny(data, "\r\n"); at >= 0 && at+1 < len(data) && data[at] == '\r' && data[at+1] != '\n' {
		return at + 1, data[:at], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func readMarkdown(ctx context.Context, lines *bufio.Scanner, out *excerpts) error {
	// What it writes is only ever read for its text.
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.TaskList), goldmark.WithRendererOptions(markup.WithUnsafe()))
	picture := regexp.MustCompile(`data:[\w/+.-]+;base64,[A-Za-z0-9+/=]+`)
	var piece bytes.Buffer
	convert := func() error {
		var page bytes.Buffer
		err := markdown.Convert(piece.Bytes(), &page)
		piece.Reset()
		return errors.Join(err, readHTML(ctx, &page, out))
	}
	fenced, front := false, false
	for number := 0; lines.Scan() && out.err == nil; number++ {
		line := picture.ReplaceAllString(lines.Text(), "")
		// Front matter is a list of facts, which Markdown would take for a heading.
		if rule := strings.TrimSpace(line) == "---"; rule && (number == 0 || front) {
			front, line = number == 0, ""
		}
		if opening := strings.TrimSpace(line); strings.HasPrefix(opening, "```") || strings.HasPrefix(opening, "~~~") {
			fenced = !fenced
		}
		for more := true; more; more = line != "" {
			var part string
			part, line = cut(line, pieceBytes)
			piece.WriteString(part + "\n")
			if piece.Len() > 2*pieceBytes || piece.Len() > pieceBytes && part == "" && !fenced {
				if err := convert(); err != nil {
					return err
				}
			}
		}
	}
	return convert()
}
