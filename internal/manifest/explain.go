package manifest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// otherWords are what people who know Home Assistant, or who guess, write for a field.
var otherWords = map[string][]string{
	"name": {"displayName", "assistantName"}, "friendlyname": {"displayName"},
	"area": {"zone"}, "areaid": {"zone"}, "room": {"zone"}, "floor": {"parent"},
	"address": {"url"}, "url": {"address"}, "hidden": {"shown"}, "exposed": {"spoken"},
}

func (r *rules) explainUnknown(path string) finding {
	found := finding{field: path, message: "unknown field"}
	all := steps(path)
	if len(all) == 0 {
		found.remedy = "remove the field that has no name"
		return found
	}
	name, parent := all[len(all)-1], all[:len(all)-1]
	var siblings []string
	if slices.Equal(parent, []string{"metadata"}) {
		siblings = []string{"annotations", "labels", "name", "namespace"}
	} else if around := r.at(parent); around != nil {
		siblings = slices.Sorted(maps.Keys(around.Properties))
	}
	meant := nearest(name, siblings)
	for _, word := range otherWords[fold(name)] {
		if slices.Contains(siblings, word) {
			meant = word
		}
	}
	home := homeOf(name, r.structural)
	switch {
	case name == "name" && len(parent) == 0:
		found.remedy = "indent it under metadata"
	case meant == "" && home != "":
		found.remedy = "it belongs at " + home + "; check its indentation"
	case meant != "":
		found.remedy = fmt.Sprintf("did you mean %q?", meant)
	case len(siblings) == 0:
		found.remedy = "remove it"
	default:
		found.remedy = "remove it, or use one of " + strings.Join(siblings, ", ")
	}
	return found
}

// homeOf is the path of the shallowest field with that name, or empty.
func homeOf(name string, within *schema.Structural) string {
	if _, here := within.Properties[name]; here {
		return name
	}
	best := ""
	for _, key := range slices.Sorted(maps.Keys(within.Properties)) {
		property := within.Properties[key]
		if rest := homeOf(name, &property); rest != "" && (best == "" || strings.Count(rest, ".")+1 < strings.Count(best, ".")) {
			best = key + "." + rest
		}
	}
	return best
}

func (r *rules) explainSchema(err *field.Error, content map[string]any) finding {
	path := err.Field
	// A number too large for its format is reported with no field, only as "... in PATH".
	if _, named, inDetail := strings.Cut(err.Detail, " in spec."); inDetail && len(steps(path)) < 2 {
		path = "spec." + named
	}
	wanted, value := r.at(steps(path)), valueAt(content, steps(path))
	if wanted == nil {
		return finding{path, err.ErrorBody(), "correct it"}
	}
	bounds := wanted.ValueValidation
	if bounds == nil {
		bounds = &schema.ValueValidation{}
	}
	switch got := typeOf(value); {
	case err.Type == field.ErrorTypeRequired:
		return finding{path, "missing", "add it. " + firstSentence(wanted.Description)}
	case err.Type == field.ErrorTypeDuplicate:
		return finding{path, quote(path, value) + " is listed twice", "remove one"}
	case err.Type == field.ErrorTypeTooLong && bounds.MaxLength != nil:
		return finding{path, "too long", fmt.Sprintf("shorten it to %d characters", *bounds.MaxLength)}
	case err.Type == field.ErrorTypeTooMany:
		return finding{path, err.Detail, "remove some"}
	case len(bounds.Enum) > 0:
		choices := make([]string, len(bounds.Enum))
		for i, choice := range bounds.Enum {
			choices[i] = fmt.Sprint(choice.Object)
		}
		return finding{path, quote(path, value) + " is not one of the choices", choose(fmt.Sprint(value), choices)}
	case wanted.XIntOrString:
		return finding{path, quote(path, value) + " is not an amount", "write an amount such as 500Mi or 5Gi"}
	case got != wanted.Type && (got != "integer" || wanted.Type != "number"):
		return finding{path, fmt.Sprintf("takes %s, not %s", typeWords[wanted.Type], typeWords[got]), typeRemedy(wanted, got)}
	case value == "":
		return finding{path, "empty", "fill it in or remove it"}
	case bounds.Minimum != nil && bounds.Maximum != nil:
		return finding{path, quote(path, value) + " is out of range", fmt.Sprintf("use a number from %.0f to %.0f", *bounds.Minimum, *bounds.Maximum)}
	case bounds.Minimum != nil:
		return finding{path, quote(path, value) + " is out of range", fmt.Sprintf("use a number from %.0f to 2147483647", *bounds.Minimum)}
	default:
		return finding{path, err.Detail, "correct it. " + firstSentence(wanted.Description)}
	}
}

var typeWords = map[string]string{
	"string": "text", "boolean": "true or false", "integer": "a whole number", "number": "a number",
	"array": "a list", "object": "fields", "null": "an empty value",
}

func typeOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		return "number"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	default:
		return "null"
	}
}

func typeRemedy(wanted *schema.Structural, got string) string {
	switch {
	case got == "null":
		return "fill it in or remove it"
	case wanted.Type == "array":
		return "put the items in brackets, as in [one, two]"
	case wanted.Type == "object" && len(wanted.Properties) > 0:
		return "write its fields indented beneath it: " + strings.Join(slices.Sorted(maps.Keys(wanted.Properties)), ", ")
	case wanted.Type == "object" && wanted.AdditionalProperties == nil:
		return "write it as {}"
	case wanted.Type == "object":
		return `write each entry as "name: value", indented beneath it`
	case got == "array":
		return "give one value, not a list"
	case wanted.Type == "string" && got == "boolean":
		return "put it in quotes: YAML reads yes, no, on and off as true and false"
	case wanted.Type == "string":
		return "put it in quotes"
	case wanted.Type == "boolean":
		return "write true or false, without quotes"
	case got == "number":
		return "round it"
	default:
		return "write only the number, with no quotes or unit"
	}
}

// explainRule puts a CEL rule's message where it belongs: each of them gives the fix.
func explainRule(err *field.Error, content map[string]any) finding {
	remedy := err.Detail
	if _, message, failed := strings.Cut(remedy, "evaluating rule: "); failed {
		remedy = message
	}
	path := err.Field
	// A rule on the whole object can only be about its name, which fieldPath cannot point to.
	if !strings.HasPrefix(path, "spec") {
		path = "metadata.name"
	}
	if text, isText := valueAt(content, steps(path)).(string); isText {
		return finding{path, quote(path, text) + " is not allowed", remedy}
	}
	return finding{path, "not allowed as written", remedy}
}

var notInNames = regexp.MustCompile(`[^a-z0-9.]+`)

func explainMetadata(err *field.Error, name string) finding {
	switch {
	case err.Field != "metadata.name":
		return finding{err.Field, err.ErrorBody(), "correct or remove it"}
	case name == "":
		return finding{err.Field, "missing", "add a name, such as living-room"}
	}
	remedy := "use at most 253 lowercase letters, digits, '-' and '.', with a letter or digit at each end"
	if usable := strings.Trim(notInNames.ReplaceAllString(strings.ToLower(name), "-"), "-."); usable != "" && usable != name {
		remedy = fmt.Sprintf("use lowercase letters, digits, '-' and '.', as in %q", usable)
	}
	return finding{err.Field, quote(err.Field, name) + " is not a valid name", remedy}
}

// quote repeats a value, unless it is long or could be a secret pasted in the wrong place: problems
// end up in logs.
func quote(path string, value any) string {
	text, isText := value.(string)
	switch {
	case !isText && typeOf(value) != "array" && typeOf(value) != "object":
		return string(encode(value))
	case !isText || len(text) > 64 || strings.ContainsAny(text, "@?") || strings.Contains(path, "SecretRef"):
		return "this value"
	default:
		return strconv.Quote(text)
	}
}

func firstSentence(description string) string {
	sentence, _, _ := strings.Cut(strings.Join(strings.Fields(description), " "), ". ")
	return strings.TrimSuffix(sentence, ".")
}

// valueAt is nil when there is nothing at the path.
func valueAt(value any, path []string) any {
	for _, step := range path {
		switch container := value.(type) {
		case map[string]any:
			value = container[step]
		case []any:
			index, err := strconv.Atoi(step)
			if err != nil || index < 0 || index >= len(container) {
				return nil
			}
			value = container[index]
		default:
			return nil
		}
	}
	return value
}
