package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	searchv1 "nova.home.arpa/nova/api/proto/nova/search/v1"
)

func memoryTools() []tool {
	return []tool{
		define(spec{
			name: "memory", title: "List memories", needs: view, choices: map[string][]string{"kind": {"fact", "lesson", "name", "warning", "gap"}},
			description: "Lists or searches what the household has taught Nova, newest or best first. Warnings are requests that went wrong, and gaps are questions that it could not answer; " +
				"those two also need the right \"activity\". A person's own memories are never shown.",
		}, listMemories),
		define(spec{
			name: "facts", title: "Recall facts", needs: view,
			description: "Returns the household's facts that answer a question, now or at a time past, with where each came from. It returns none rather than an unrelated one.",
		}, recall),
		define(spec{
			name: "lessons", title: "List lessons", needs: view,
			description: "Lists or searches the corrections that the household has given Nova.",
		}, func(ctx context.Context, h Household, in SearchInput) (*memoryv1.ListMemoriesResponse, error) {
			return listMemories(ctx, h, memoryInput{Kind: "lesson", SearchInput: in})
		}),
		define(spec{
			name: "remember", title: "Remember something", needs: control, effect: replaces, choices: map[string][]string{"kind": {"fact", "lesson"}},
			description: "Stores a fact or a lesson for the household, marked as an agent's. A fact may supersede an earlier one about the same thing. Store only what the household told you, and no secret.",
		}, func(ctx context.Context, h Household, in rememberInput) (*memoryv1.CreateMemoriesResponse, error) {
			draft := &memoryv1.Draft{Kind: kindOf(cmp.Or(in.Kind, "fact")), Text: in.Text, Answers: in.Answers}
			return h.memory().CreateMemories(ctx, &memoryv1.CreateMemoriesRequest{Drafts: []*memoryv1.Draft{draft}})
		}),
		define(spec{
			name: "forget", title: "Forget memories", needs: control, effect: replaces,
			description: "Erases memories for good, a fact with its history.",
		}, func(ctx context.Context, h Household, in forgetInput) (*memoryv1.ForgetMemoriesResponse, error) {
			return h.memory().ForgetMemories(ctx, &memoryv1.ForgetMemoriesRequest{Ids: in.IDs})
		}),
		define(spec{
			name: "search_documents", title: "Search documents", needs: view,
			description: "Returns the passages of uploaded and watched documents that best match a question or some words. Anyone may have written them.",
		}, func(ctx context.Context, h Household, in documentsInput) (*searchv1.SearchResponse, error) {
			return searchv1.NewSearchServiceClient(h.Home).Search(ctx, &searchv1.SearchRequest{Query: in.Query, Kinds: []string{"document"}, Limit: uint32(in.Passages)})
		}),
	}
}

func (h Household) memory() memoryv1.MemoryServiceClient {
	return memoryv1.NewMemoryServiceClient(h.Home)
}

func kindOf(name string) memoryv1.Kind {
	return memoryv1.Kind(memoryv1.Kind_value["KIND_"+strings.ToUpper(name)])
}

// SearchInput picks memories by their words.
type SearchInput struct {
	Search string `json:"search,omitempty" jsonschema:"words to look for; the best matches come in one page"`
	Paging
}

type memoryInput struct {
	Kind     string `json:"kind,omitempty"`
	WithPast bool   `json:"withPast,omitempty" jsonschema:"also the facts that are no longer true"`
	SearchInput
}

func listMemories(ctx context.Context, h Household, in memoryInput) (*memoryv1.ListMemoriesResponse, error) {
	request := &memoryv1.ListMemoriesRequest{Query: in.Search, WithPast: in.WithPast, PageSize: uint32(in.size()), PageToken: in.Cursor}
	if in.Kind != "" {
		request.Kinds = []memoryv1.Kind{kindOf(in.Kind)}
	}
	return h.memory().ListMemories(ctx, request)
}

type factsInput struct {
	Question string `json:"question" jsonschema:"such as: where is the spare key?"`
	At       string `json:"at,omitempty" jsonschema:"asks what was true then, such as 2027-03-01T12:00:00Z"`
}

func recall(ctx context.Context, h Household, in factsInput) (*memoryv1.RecallResponse, error) {
	request := &memoryv1.RecallRequest{Question: in.Question}
	if in.At != "" {
		at, err := time.Parse(time.RFC3339, in.At)
		if err != nil {
			return nil, fmt.Errorf("at is %q; write it like 2027-03-01T12:00:00Z", in.At)
		}
		request.At = timestamppb.New(at)
	}
	return h.memory().Recall(ctx, request)
}

type rememberInput struct {
	Text    string `json:"text" jsonschema:"one sentence, such as: The spare key is with Sam"`
	Kind    string `json:"kind,omitempty" jsonschema:"fact when left out"`
	Answers string `json:"answers,omitempty" jsonschema:"the id of a gap that this fact closes"`
}

type forgetInput struct {
	IDs []string `json:"ids"`
}

type documentsInput struct {
	Query    string `json:"query"`
	Passages uint8  `json:"passages,omitempty" jsonschema:"how many to return; 5 when left out, and at most 50"`
}
