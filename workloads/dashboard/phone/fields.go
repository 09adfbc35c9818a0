package phone

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nova.home.arpa/nova/internal/problem"
)

const (
	maxBodyBytes = 64 << 10
	// requestID is a field of every route, as fold writes it.
	requestID = "requestid"
)

var (
	// Tasker sends a variable's own name when it has no value.
	unsetVariable = regexp.MustCompile(`^%[A-Za-z]\w{2,}$`)
	formStart     = regexp.MustCompile(`^[\w-]+=`)
	straighten    = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`)
)

type field struct{ name, value string }

// readFields gathers the query, the body and the path. An empty value is one that was not given.
// It refuses a field that it does not know, since a misspelt one would change what is asked.
func readFields(r *http.Request, known []string, subject string) (map[string]string, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBodyBytes+1))
	switch {
	case err != nil:
		return nil, unclear("The request broke off, so nothing was done.")
	case len(body) > maxBodyBytes:
		return nil, refusal{problem.BodyTooLarge, "That request is too long, so nothing was done."}
	}
	inBody, err := bodyFields(body, r.Header.Get("Content-Type"), known[0])
	if err != nil {
		return nil, err
	}
	fields := map[string]string{}
	for _, given := range slices.Concat(formFields(r.URL.RawQuery), inBody, []field{{known[0], subject}}) {
		name, value := fold(given.name), tidy(given.value)
		switch {
		case value == "":
			continue
		case name != requestID && !slices.Contains(known, name):
			return nil, unclear("I don't know the field %.40s. This shortcut takes %s.", tidy(given.name), list(slices.Concat(known, []string{"request id"}), "and"))
		case unsetVariable.MatchString(value):
			return nil, unclear("The variable %.40s has no value, so nothing was done.", value[1:])
		case fields[name] != "" && fields[name] != value:
			return nil, unclear("The field %.40s has two different values, so nothing was done.", tidy(given.name))
		}
		fields[name] = value
	}
	return fields, nil
}

// bodyFields goes by the body's look, since both apps will send JSON labelled as a form or as text.
func bodyFields(body []byte, contentType, bare string) ([]field, error) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	switch text := strings.TrimFunc(string(body), blank); {
	case text == "":
		return nil, nil
	case mediaType == "multipart/form-data":
		return partFields(multipart.NewReader(bytes.NewReader(body), parameters["boundary"]))
	case text[0] == '{' || text[0] == '[':
		return jsonFields(text)
	case formStart.MatchString(text):
		return formFields(text), nil
	default:
		return []field{{bare, text}}, nil
	}
}

func jsonFields(text string) ([]field, error) {
	// Curly quotes within valid JSON are part of a value.
	if !json.Valid([]byte(text)) {
		text = straighten.Replace(text)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var object map[string]any
	if !json.Valid([]byte(text)) || decoder.Decode(&object) != nil {
		return nil, unclear("I can't read that request. Check its quotes, commas and braces.")
	}
	var fields []field
	for name, value := range object {
		switch value.(type) {
		case nil:
		case string, json.Number, bool:
			fields = append(fields, field{name, fmt.Sprint(value)})
		default:
			return nil, unclear("The field %.40s should be text or a number.", name)
		}
	}
	return fields, nil
}

// formFields takes a value as it stands when it was not escaped, as with "50%".
func formFields(form string) []field {
	unescape := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil && strings.ToValidUTF8(plain, "") == plain {
			return plain
		}
		return text
	}
	var fields []field
	for pair := range strings.SplitSeq(form, "&") {
		name, value, _ := strings.Cut(pair, "=")
		fields = append(fields, field{unescape(name), unescape(value)})
	}
	return fields
}

func partFields(parts *multipart.Reader) ([]field, error) {
	form, err := parts.ReadForm(2 * maxBodyBytes)
	if err != nil || len(form.File) > 0 {
		return nil, unclear("I can't read that form. Its fields should all be text.")
	}
	var fields []field
	for name, values := range form.Value {
		for _, value := range values {
			fields = append(fields, field{name, value})
		}
	}
	return fields, nil
}

func blank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// tidy undoes what a phone's keyboard and clipboard do to a value.
func tidy(value string) string {
	value = strings.TrimFunc(strings.ToValidUTF8(value, ""), blank)
	if inner := strings.Trim(straighten.Replace(value), `"`); `"`+inner+`"` == straighten.Replace(value) && !strings.Contains(inner, `"`) {
		value = inner
	}
	return strings.NewReplacer("’", "'", "‘", "'", "\u00a0", " ").Replace(value)
}

// fold keeps only the letters and digits of a name, in lower case.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
