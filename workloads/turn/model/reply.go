package model

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"nova.home.arpa/nova/workloads/turn/plan"
)

// replySchema allows one of four objects, each with a single key. The key tells at once what is to
// follow, and an answer spends no tokens on actions. Targets are free text: held to a list, a model
// that wants a device which does not exist would have to pick one that does.
var replySchema = json.RawMessage(`{"type": "object", "anyOf": [
	{"type": "object", "additionalProperties": false, "required": ["act"], "properties": {
		"act": {"type": "array", "minItems": 1, "maxItems": 4, "items": {
			"type": "object", "additionalProperties": false, "required": ["device", "set", "to"],
			"properties": {
				"device": {"type": "string", "maxLength": 100},
				"set": {"type": "string", "maxLength": 40},
				"to": {"type": "string", "maxLength": 100},
				"in": {"type": "string", "maxLength": 100},
				"after": {"type": "integer"}
			}
		}}
	}},
	{"type": "object", "additionalProperties": false, "required": ["plain"], "properties": {"plain": {"type": "string", "minLength": 1, "maxLength": 200}}},
	{"type": "object", "additionalProperties": false, "required": ["say"], "properties": {"say": {"type": "string"}}},
	{"type": "object", "additionalProperties": false, "required": ["ignore"], "properties": {"ignore": {"enum": [true]}}}
]}`)

// proposal is one action as the model wrote it.
type proposal struct {
	Device, Set, To, In string
	After               int64
}

// reply is empty when the model takes the words to be meant for someone else.
type reply struct {
	actions []proposal
	// plain is the request in other words.
	plain string
	// say is the text of an answer. It ends with io.EOF only when it is whole.
	say io.RuneReader
}

// readReply reads no further than it must: to the end of the actions, or to the start of an answer.
// Its errors quote nothing, because they are logged.
func readReply(content io.Reader) (r reply, err error) {
	decoder := json.NewDecoder(content)
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return r, errGarbled
	}
	switch key, _ := decoder.Token(); key {
	case "act":
		if decoder.Decode(&r.actions) != nil || len(r.actions) == 0 || len(r.actions) > plan.MaxSteps {
			return r, errGarbled
		}
	case "plain":
		if decoder.Decode(&r.plain) != nil || r.plain == "" {
			return r, errGarbled
		}
	case "say":
		r.say, err = openString(bufio.NewReader(io.MultiReader(decoder.Buffered(), content)))
	case "ignore":
	default:
		err = errGarbled
	}
	return r, err
}

// jsonString decodes a JSON string while it is still arriving.
type jsonString struct {
	source *bufio.Reader
	closed bool
}

// openString skips from the end of a key to the first character of its value.
func openString(source *bufio.Reader) (*jsonString, error) {
	gap, err := source.ReadString('"')
	if err != nil || !slices.Equal(strings.Fields(strings.TrimSuffix(gap, `"`)), []string{":"}) {
		return nil, errGarbled
	}
	return &jsonString{source: source}, nil
}

func (s *jsonString) ReadRune() (rune, int, error) {
	if s.closed {
		return 0, 0, io.EOF
	}
	r, size, err := s.source.ReadRune()
	switch {
	case err != nil:
		return 0, 0, errGarbled
	case r == '"':
		s.closed = true
		return 0, 0, io.EOF
	case r != '\\':
		return r, size, nil
	}
	// Each half of a surrogate pair decodes as U+FFFD. The pair is an emoji, and would go anyway.
	escape := make([]byte, len("n"))
	if next, _ := s.source.Peek(1); string(next) == "u" {
		escape = make([]byte, len("u00e9"))
	}
	var decoded string
	if _, err := io.ReadFull(s.source, escape); err != nil || json.Unmarshal([]byte(`"\`+string(escape)+`"`), &decoded) != nil {
		return 0, 0, errGarbled
	}
	return strings.NewReader(decoded).ReadRune()
}
