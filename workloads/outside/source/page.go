package source

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

func (d document) part(selector string) ([]*outsidev1.SourceItem, error) {
	host := d.address.Hostname()
	matcher, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, fmt.Errorf("its selector is not CSS: %w", err)
	}
	content := d.content
	// The guess goes by the first kilobyte alone, and a page's first accent may come later.
	if encoding, _, certain := charset.DetermineEncoding(content, d.contentType); certain || !utf8.Valid(content) {
		content, err = encoding.NewDecoder().Bytes(content)
	}
	root, bad := html.Parse(bytes.NewReader(content))
	if err != nil || bad != nil {
		return nil, fmt.Errorf("%s sent something other than a web page", host)
	}
	var items []*outsidev1.SourceItem
	for _, node := range outermost(root, matcher) {
		for _, line := range lines(node) {
			items = append(items, &outsidev1.SourceItem{Id: digest(line), Text: shorten(line)})
		}
	}
	switch {
	case len(items) == 0:
		// A page that is down for repairs, or asks for consent, has not changed what was watched.
		return nil, fmt.Errorf("the page at %s has no text at %q; the page may have changed, or may fill that in by script", host, selector)
	case len(items) > maxItems:
		return nil, fmt.Errorf("the page at %s has more than %d lines at %q; choose a smaller part", host, maxItems, selector)
	}
	return items, nil
}

// outermost leaves out the matches within a match, whose text would count twice.
func outermost(node *html.Node, matcher cascadia.Matcher) (found []*html.Node) {
	if node.Type == html.ElementNode && matcher.Match(node) {
		return []*html.Node{node}
	}
	for child := range node.ChildNodes() {
		found = append(found, outermost(child, matcher)...)
	}
	return found
}

// lines is the text that a browser would show, with a line for each block.
func lines(root *html.Node) (all []string) {
	var text strings.Builder
	end := func() {
		words := strings.FieldsFunc(strings.ToValidUTF8(text.String(), ""), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' })
		if text.Reset(); len(words) > 0 {
			all = append(all, strings.Join(words, " "))
		}
	}
	var walk func(*html.Node)
	walk = func(node *html.Node) {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
		switch node.DataAtom {
		case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Svg, atom.Iframe:
			return
		case atom.Td, atom.Th:
			text.WriteByte(' ')
		case atom.P, atom.Div, atom.Li, atom.Tr, atom.Br, atom.Dt, atom.Dd, atom.Pre, atom.Blockquote, atom.Section, atom.Article, atom.Option,
			atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			end()
			defer end()
		default:
		}
		if !slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "hidden" }) {
			for child := range node.ChildNodes() {
				walk(child)
			}
		}
	}
	walk(root)
	end()
	return all
}
