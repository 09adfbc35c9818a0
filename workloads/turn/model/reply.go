package model

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"nova.home.arpa/nova/workloads/turn/plan"
)

const (
	kindAct    = "act"
	kindAnswer = "answer"
	kindIgnore = "ignore"
)

// replySchema is written out because servers generate properties in the order given, and the kind
// must come first for an answer to be spoken as it streams. Targets are free text: held to a list,
// a model that wants a device which does not exist would have to pick one that does.
var replySchema = json.RawMessage(`{
	"type": "object", "additionalProperties": false, "required": ["kind", "actions", "say"],
	"properties": {
		"kind": {"type": "string", "enum": ["act", "answer", "ignore"]},
		"actions": {"type": "array", "maxItems": 4, "items": {
			"type": "object", "additionalProperties": false, "required": ["device", "set", "to"],
			"properties": {
				"device": {"type": "string", "maxLength": 100},
				"set": {"type": "string", "maxLength": 40},
				"to": {"type": "string", "maxLength": 100},
				"in": {"type": "string", "maxLength": 100},
				"after": {"type": "integer"}
			}
		}},
		"say": {"type": "string"}
	}
}`)

// proposal is one action as the model wrote it.
type proposal struct {
	Device, Set, To, In string
	After               int64
}

type reply struct {
	kind    string
	actions []proposal
	// say is the text of an answer. It ends with io.EOF only when it is whole.
	say io.RuneReader
}

// readReply reads no further than it must: to the end of the actions, or to the start of an answer.
// Its errors quote nothing, because they are logged.
func readReply(content io.Reader) (reply, error) {
	var r reply
	decoder := json.NewDecoder(content)
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return r, errGarbled
	}
	for !r.enough() {
		key, err := decoder.Token()
		switch {
		case err != nil:
		case key == "kind":
			err = decoder.Decode(&r.kind)
		case key == "actions":
			err = decoder.Decode(&r.actions)
		case key == "say" && r.kind == kindAnswer:
			r.say, err = openString(bufio.NewReader(io.MultiReader(decoder.Buffered(), content)))
		case key == "say":
			var whole string
			err = decoder.Decode(&whole)
			r.say = strings.NewReader(whole)
		default:
			err = errGarbled
		}
		if err != nil || len(r.actions) > plan.MaxSteps {
			return r, errGarbled
		}
	}
	return r, nil
}

func (r reply) enough() bool {
	return r.kind == kindIgnore || r.kind == kindAct && r.actions != nil || r.kind == kindAnswer && r.say != nil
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
	escape := make([]byte, 1, 5)
	if next, _ := s.source.Peek(1); string(next) == "u" {
		escape = escape[:5]
	}
	var decoded string
	if _, err := io.ReadFull(s.source, escape); err != nil || json.Unmarshal([]byte(`"\`+string(escape)+`"`), &decoded) != nil {
		return 0, 0, errGarbled
	}
	return strings.NewReader(decoded).ReadRune()
}
