package eval

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// tolerances allow for rounding between percentages and Home Assistant's own scales.
var tolerances = map[string]float64{"brightness": 3, "volume_level": 0.01, "rgb_color": 30}

// companions are attributes that describe one setting, so that expecting one lets the rest change.
var companions = [][]string{
	{"rgb_color", "rgbw_color", "rgbww_color", "hs_color", "xy_color", "color_temp_kelvin", "color_temp", "color_mode"},
	{"percentage", "preset_mode"},
	{"media_track", "media_title", "media_artist", "media_content_id", "media_content_type", "media_position"},
	{"temperature", "hvac_action"},
}

// misses says how a result falls short of its case. Before is the house as it was set up.
func misses(c *Case, before map[string]State, result *Result) []string {
	found := stateMisses(c, c.Expect, before, result)
	for _, alternative := range c.AlsoOK {
		if len(stateMisses(c, alternative, before, result)) == 0 {
			found = nil
		}
	}
	found = append(found, taskMisses(c, result.Task)...)
	if len(c.ExpectAnswerAny) > 0 {
		found = append(found, answerMisses(c.ExpectAnswerAny, result.Reply)...)
	}
	return found
}

func stateMisses(c *Case, expect, before map[string]State, result *Result) []string {
	var found []string
	for _, id := range slices.Sorted(maps.Keys(before)) {
		was, want := before[id], expect[id]
		is, changed := result.States[id]
		if !changed {
			is = was
		}
		if want.State != "" && want.State != is.State {
			found = append(found, fmt.Sprintf("%s is %s, want %s", id, is.State, want.State))
		}
		for _, name := range slices.Sorted(maps.Keys(want.Attributes)) {
			if !attributeMatches(name, is.Attributes[name], want.Attributes[name]) {
				found = append(found, fmt.Sprintf("%s has %s %s, want %s", id, name, compact(is.Attributes[name]), compact(want.Attributes[name])))
			}
		}
		// Whether a list or a scene should have been touched is judged with the task.
		if changed && !slices.Contains(c.Ignore[id], "*") && !result.Task.concerns(id) {
			found = append(found, strayChanges(id, was, is, want, c.Ignore[id])...)
		}
	}
	return found
}

// strayChanges lists what changed without being expected. A new state brings its own attributes.
func strayChanges(id string, was, is, want State, ignored Ignored) []string {
	if was.State != is.State {
		if want.State == "" && !slices.Contains(ignored, "state") {
			return []string{fmt.Sprintf("%s went from %s to %s, want no change", id, was.State, is.State)}
		}
		return nil
	}
	allowed := slices.AppendSeq(slices.Clone(ignored), maps.Keys(want.Attributes))
	for _, group := range companions {
		if slices.ContainsFunc(group, func(name string) bool { _, expected := want.Attributes[name]; return expected }) {
			allowed = append(allowed, group...)
		}
	}
	var found []string
	for _, name := range changedAttributes(was, is) {
		if !slices.Contains(allowed, name) {
			found = append(found, fmt.Sprintf("%s's %s went from %s to %s, want no change", id, name, compact(was.Attributes[name]), compact(is.Attributes[name])))
		}
	}
	return found
}

// changedAttributes takes a missing attribute for a null one.
func changedAttributes(was, is State) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(was.Attributes)), maps.Keys(is.Attributes))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return reflect.DeepEqual(was.Attributes[name], is.Attributes[name]) })
}

func attributeMatches(name string, got, want any) bool {
	number, isNumber := got.(float64)
	switch want := want.(type) {
	case float64:
		return isNumber && math.Abs(number-want) <= tolerances[name]+1e-9
	case map[string]any:
		above, hasAbove := want["gt"].(float64)
		below, hasBelow := want["lt"].(float64)
		if hasAbove || hasBelow {
			return isNumber && (!hasAbove || number > above) && (!hasBelow || number < below)
		}
	case []any:
		if channels, isList := got.([]any); isList && name == "rgb_color" {
			return slices.EqualFunc(scaled(channels), scaled(want), func(a, b float64) bool { return math.Abs(a-b) <= tolerances[name] })
		}
	}
	return reflect.DeepEqual(got, want)
}

// scaled brings a colour's largest channel to 255.
func scaled(color []any) []float64 {
	channels, largest := make([]float64, len(color)), 1.0
	for i, channel := range color {
		channels[i], _ = channel.(float64)
		largest = max(largest, channels[i])
	}
	for i := range channels {
		channels[i] *= 255 / largest
	}
	return channels
}

func taskMisses(c *Case, got Task) []string {
	if c.ExpectTask != nil && !covers(map[string]any(got), map[string]any(c.ExpectTask)) {
		return []string{fmt.Sprintf("the task is %s, want %s", compact(got), compact(c.ExpectTask))}
	}
	var found []string
	for _, kind := range slices.Sorted(maps.Keys(got)) {
		stray := Task{kind: got[kind]}
		_, expected := c.ExpectTask[kind]
		// An expected end state may well be reached through a list or a scene.
		explained := kind == "activate" && len(c.Expect) > 0 || slices.ContainsFunc(slices.Collect(maps.Keys(c.Expect)), stray.concerns)
		if !expected && !explained && !stray.onlyAsks() {
			found = append(found, fmt.Sprintf("did %s, want no such task", compact(stray)))
		}
	}
	return found
}

// covers compares JSON values, ignoring letter case, extra keys and a delayed command's wording.
func covers(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, isObject := got.(map[string]any)
		for key, value := range want {
			if key != "command" && !covers(fields[key], value) {
				return false
			}
		}
		return isObject
	case string:
		text, isText := got.(string)
		return isText && strings.EqualFold(text, want)
	default:
		return reflect.DeepEqual(got, want)
	}
}

func answerMisses(wanted []string, reply string) []string {
	holds := func(phrase string) bool { return strings.Contains(wholeWords(reply), wholeWords(phrase)) }
	yesOrNo := slices.ContainsFunc(wanted, func(phrase string) bool { return strings.EqualFold(phrase, "yes") || strings.EqualFold(phrase, "no") })
	switch {
	case !slices.ContainsFunc(wanted, holds):
		return []string{"the reply holds none of " + compact(wanted)}
	case yesOrNo && holds("yes") && holds("no"):
		return []string{"the reply holds both yes and no"}
	default:
		return nil
	}
}

// wholeWords puts a space around each word. A number keeps its point, so that 21.5 is not 21.
func wholeWords(text string) string {
	runes := []rune(" " + strings.ToLower(text) + " ")
	for i := 1; i < len(runes)-1; i++ {
		point := runes[i] == '.' && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
		if !point && !unicode.IsLetter(runes[i]) && !unicode.IsDigit(runes[i]) {
			runes[i] = ' '
		}
	}
	return " " + strings.Join(strings.Fields(string(runes)), " ") + " "
}

func compact(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// asJSON gives a value the types that it would have if read from JSON, so that values compare.
func asJSON[T any](value T) T {
	var decoded T
	_ = json.Unmarshal([]byte(compact(value)), &decoded)
	return decoded
}
