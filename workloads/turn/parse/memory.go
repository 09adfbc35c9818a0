package parse

// Asks reports whether a text has the form of a question, whatever it is about.
func (p *Parser) Asks(text string) bool {
	r := reader{lang: p.lang}
	words := p.lang.Words(text)
	return p.lang.Is("question", r.trim(words))
}
