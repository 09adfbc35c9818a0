package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// sentAs names the argument in problems.
const sentAs = "manifests"

func changingTools() []tool {
	return []tool{
		define(spec{
			name: "validate", title: "Validate manifests", needs: configure,
			description: "Checks manifests as a cluster would, and gives the line, field and remedy of each mistake. It suits files for git or kubectl too, which may set fields that apply cannot.",
		}, validate),
		define(spec{
			name: "plan", title: "Plan a change", needs: configure,
			description: "Says what apply would change, in the manifests and in how the house behaves, and whether that needs the owner. It writes nothing.",
		}, func(ctx context.Context, h Household, in PlanInput) (changeOutput, error) {
			return change(ctx, h, in, &workspacev1.ImportRequest{DryRun: true})
		}),
		define(spec{
			name: "apply", title: "Apply a change", needs: configure, effect: replaces,
			description: "Writes manifests and removes objects: all of it, or nothing. Each object replaces its namesake whole, so get it first. " +
				"A change that needs the owner is not written, and comes back with a proposal for them to answer on Nova's page. " +
				"Secret references and the addresses that secrets go to cannot be set here. A Person or an App also needs the right \"administer\".",
		}, func(ctx context.Context, h Household, in applyInput) (changeOutput, error) {
			return change(ctx, h, in.PlanInput, &workspacev1.ImportRequest{Digest: in.Digest})
		}),
		define(spec{
			name: "proposal", title: "Follow a proposal", needs: configure,
			description: "Says whether the owner has answered a proposal that apply returned, and can wait for that. No tool approves one.",
		}, follow),
	}
}

type validateInput struct {
	Manifests string `json:"manifests" jsonschema:"YAML documents, or JSON"`
}

type validateOutput struct {
	Valid    bool     `json:"valid"`
	Objects  int      `json:"objects"`
	Problems []string `json:"problems,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

func validate(ctx context.Context, h Household, in validateInput) (validateOutput, error) {
	listed, err := h.workspace().ListResources(ctx, &workspacev1.ListResourcesRequest{})
	if err != nil {
		return validateOutput{}, err
	}
	var known []manifest.Key
	for _, resource := range listed.GetResources() {
		known = append(known, manifest.KeyOf(resource))
	}
	var reader manifest.Reader
	reader.Read(sentAs, strings.NewReader(in.Manifests))
	set, problems := reader.Finish()
	if len(set.Entries)+len(problems) == 0 {
		problems = append(problems, &resourcesv1.Problem{File: sentAs, Message: "holds no Nova manifests", Remedy: "give each an apiVersion, a kind and a metadata.name"})
	}
	missing, waiting := set.Unresolved(known)
	problems = append(problems, missing...)
	manifest.SortProblems(problems)
	return validateOutput{len(problems) == 0, len(set.Entries), described(problems), described(slices.Concat(set.Notes, waiting))}, nil
}

// PlanInput is a change to the manifests.
type PlanInput struct {
	Manifests string `json:"manifests,omitempty" jsonschema:"YAML documents, or JSON"`
	Remove    []ref  `json:"remove,omitempty" jsonschema:"objects to remove; an import goes back to how Home Assistant has it"`
}

type ref struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

type applyInput struct {
	PlanInput
	Digest string `json:"digest,omitempty" jsonschema:"from plan; nothing is written if the plan is now another"`
}

type changeOutput struct {
	Written    bool           `json:"written" jsonschema:"the household now has these manifests"`
	Proposal   *proposal      `json:"proposal,omitempty" jsonschema:"set when nothing was written because the owner must answer first"`
	NeedsOwner []string       `json:"needsOwner,omitempty" jsonschema:"why the owner must approve it"`
	Warnings   []string       `json:"warnings,omitempty" jsonschema:"what will work worse, or is less guarded"`
	Notes      []string       `json:"notes,omitempty" jsonschema:"what else the house will do differently"`
	Changes    []objectChange `json:"changes" jsonschema:"the first 200 objects that change"`
	Changed    int            `json:"changed"`
	Unchanged  int            `json:"unchanged"`
	Digest     string         `json:"digest"`
}

type objectChange struct {
	Kind   string        `json:"kind"`
	Name   string        `json:"name"`
	Effect string        `json:"effect" jsonschema:"created, changed or removed"`
	Fields []fieldChange `json:"fields,omitempty"`
}

type fieldChange struct {
	Field  string `json:"field"`
	Before any    `json:"before,omitempty" jsonschema:"absent when it was not set"`
	After  any    `json:"after,omitempty" jsonschema:"absent when it is unset"`
}

func change(ctx context.Context, h Household, in PlanInput, request *workspacev1.ImportRequest) (changeOutput, error) {
	request.File, request.Content = sentAs, []byte(in.Manifests)
	for _, removed := range in.Remove {
		request.Removals = append(request.Removals, &resourcesv1.Ref{Kind: removed.Kind, Name: removed.Name})
	}
	response, err := h.workspace().Import(ctx, request)
	if err != nil {
		return changeOutput{}, err
	}
	if problems := response.GetProblems(); len(problems) > 0 {
		return changeOutput{}, errors.New("nothing was written, because of these problems:\n" + strings.Join(described(problems), "\n"))
	}
	planned := response.GetPlan()
	changed := slices.DeleteFunc(slices.Clone(planned.GetChanges()), func(c *workspacev1.ResourceChange) bool { return c.GetEffect() == "unchanged" })
	out := changeOutput{
		Written: !request.GetDryRun() && response.GetProposal() == nil, NeedsOwner: capped(planned.GetNeedsOwner()), Digest: planned.GetDigest(),
		Changes: []objectChange{}, Changed: len(changed), Unchanged: len(planned.GetChanges()) - len(changed),
	}
	if proposed := response.GetProposal(); proposed != nil {
		out.Proposal = new(proposalOf(proposed))
	}
	for _, consequence := range planned.GetConsequences() {
		if consequence.GetWarning() {
			out.Warnings = append(out.Warnings, consequence.GetText())
		} else {
			out.Notes = append(out.Notes, consequence.GetText())
		}
	}
	for _, c := range capped(changed) {
		one := objectChange{Kind: c.GetKind(), Name: c.GetName(), Effect: c.GetEffect()}
		for _, field := range c.GetFields() {
			one.Fields = append(one.Fields, fieldChange{field.GetField(), field.GetBefore().AsInterface(), field.GetAfter().AsInterface()})
		}
		out.Changes = append(out.Changes, one)
	}
	return out, nil
}

type followInput struct {
	ID          string `json:"id"`
	WaitSeconds uint32 `json:"waitSeconds,omitempty" jsonschema:"how long to wait for an answer, up to 50"`
}

type proposal struct {
	ID        string `json:"id"`
	State     string `json:"state" jsonschema:"waiting, applied, declined, expired or outdated"`
	ExpiresAt string `json:"expiresAt"`
	Next      string `json:"next" jsonschema:"what to do now"`
}

var nextSteps = map[workspacev1.ProposalState]string{
	workspacev1.ProposalState_PROPOSAL_STATE_WAITING:  "Nothing is written yet. Ask the owner to open Nova on their own device and answer under Workspace, Proposals. Then call proposal with waitSeconds.",
	workspacev1.ProposalState_PROPOSAL_STATE_APPLIED:  "It is written. Check it with get.",
	workspacev1.ProposalState_PROPOSAL_STATE_DECLINED: "Nothing was written. Ask the owner what they want before you propose it again.",
	workspacev1.ProposalState_PROPOSAL_STATE_EXPIRED:  "Nothing was written. Apply it again when the owner is there to answer.",
	workspacev1.ProposalState_PROPOSAL_STATE_OUTDATED: "Nothing was written, as the household had changed. Get the objects again, and apply afresh.",
}

func proposalOf(p *workspacev1.Proposal) proposal {
	return proposal{p.GetId(), strings.TrimPrefix(word(p.GetState()), "state_"), p.GetExpiresAt().AsTime().Format(time.RFC3339), nextSteps[p.GetState()]}
}

func follow(ctx context.Context, h Household, in followInput) (proposal, error) {
	response, err := h.workspace().GetProposal(ctx, &workspacev1.GetProposalRequest{Id: in.ID, WaitSeconds: in.WaitSeconds})
	return proposalOf(response.GetProposal()), err
}
