package model

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const (
	maxSources        = 4
	sourceBudget      = 500
	maxGroundedTokens = 120
	// groundedSentences is as much of a stranger's text as is read out.
	groundedSentences = 2
)

// groundedSchema has no room for an action.
var groundedSchema = json.RawMessage(`{"type": "object", "additionalProperties": false, "required": ["source", "say"],
	"properties": {"source": {"enum": [0, 1, 2, 3, 4]}, "say": {"type": "string", "maxLength": 400}}}`)

var figure = regexp.MustCompile(`\d+(?:[.,]\d+)*`)

// Finding is what a search had to say. It is zero when no result answers the question.
type Finding struct {
	Sentences []string
	Source    string
	// Quoted says that the sentences are the source's own.
	Quoted bool
}

// Ground answers a question from one search result, with at most one call. Without a model, or where
// the model's answer does not hold up, it quotes.
func (c *Client) Ground(ctx context.Context, settings *householdv1.Settings, question string, results []*outsidev1.SearchResult) Finding {
	results = slices.DeleteFunc(slices.Clone(results), func(r *outsidev1.SearchResult) bool { return r.GetText() == "" })
	results = results[:min(len(results), maxSources)]
	engine := activeEngine(settings)
	if engine == nil || len(results) == 0 {
		return quoteBest(question, results)
	}
	var prompt strings.Builder
	for i, result := range results {
		fmt.Fprintf(&prompt, "%d. %s %s\n", i+1, quote(result.GetTitle(), 2*nameBudget), quote(result.GetText(), sourceBudget))
	}
	ctx, cancel := context.WithTimeout(ctx, c.Deadline)
	defer cancel()
	var reply struct {
		Source *int
		Say    string
	}
	text, err := c.whole(ctx, engine, groundingRules, prompt.String()+"Question: "+quote(question, saidBudget), groundedSchema, maxGroundedTokens)
	if err != nil {
		slog.Warn("the language model gave no answer from a search", "error", err)
	}
	switch {
	case json.Unmarshal(text, &reply) != nil || reply.Source == nil || *reply.Source < 0 || *reply.Source > len(results):
		return quoteBest(question, results)
	case *reply.Source == 0:
		return Finding{}
	}
	source, said := results[*reply.Source-1], Speakable(reply.Say, groundedSentences)
	known := figuresOf(question + " " + source.GetTitle() + " " + source.GetText())
	invented := slices.ContainsFunc(figuresOf(reply.Say), func(number string) bool { return !slices.Contains(known, number) })
	if len(said) == 0 || invented || slices.ContainsFunc(said, claimsAction) {
		return quoteBest(question, []*outsidev1.SearchResult{source})
	}
	return Finding{Sentences: said, Source: source.GetSource()}
}

func figuresOf(text string) []string {
	return figure.FindAllString(strings.ReplaceAll(text, ",", ""), -1)
}

// quoteBest takes the first direct answer, or the first result that has half of the question's words.
func quoteBest(question string, results []*outsidev1.SearchResult) Finding {
	asked := focusOf(Request{Text: question})
	for word := range asked.said {
		if questionWords[word] {
			delete(asked.said, word)
		}
	}
	for _, result := range results {
		relevant := result.GetTitle() == "" || 2*len(asked.heardOf(result.GetTitle()+" "+result.GetText(), nil)) >= len(asked.said)
		if said := Speakable(result.GetText(), groundedSentences); relevant && len(said) > 0 {
			return Finding{Sentences: said, Source: result.GetSource(), Quoted: true}
		}
	}
	return Finding{}
}

// Speakable cuts the first sentences out of a text, without their markup.
func Speakable(text string, most int) (said []string) {
	for source := (sentences{runes: strings.NewReader(text)}); len(said) < most; {
		sentence, err := source.next()
		if err != nil {
			if len(said) == 0 && speakable(text) != "" {
				// It runs on without a full stop.
				return []string{speakable(clip(text, maxSentenceBytes/2)) + withheld}
			}
			break
		}
		said = append(said, sentence)
	}
	return said
}
