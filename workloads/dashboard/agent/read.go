package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

func readingTools() []tool {
	kinds := map[string][]string{"kind": v1.HouseholdKinds()}
	return []tool{
		define(spec{
			name: "discover", title: "Discover zones and devices", needs: configure,
			description: "Lists the zones and devices that Nova imported from Home Assistant and its adapters, as manifests, and what it left out and why. " +
				"All of them work with no manifest, and a field that is applied stops following Home Assistant: apply only what you change.",
		}, discover),
		define(spec{
			name: "schema", title: "Read a kind's schema", needs: configure, choices: kinds,
			description: "Gives the OpenAPI schema of a kind's spec, with every field's meaning and default. Read it before writing a manifest of that kind.",
		}, schema),
		define(spec{
			name: "get", title: "Get manifests", needs: configure, choices: kinds,
			description: "Lists the household's declared objects, each with its manifest and whether it works. Asked by name, it also gives an import that has no manifest yet. " +
				"Manifests refer to secrets and hold none.",
		}, get),
	}
}

func (h Household) workspace() workspacev1.WorkspaceServiceClient {
	return workspacev1.NewWorkspaceServiceClient(h.Home)
}

type discoverInput struct {
	Search string `json:"search,omitempty" jsonschema:"only what has this text in its id, name, zone or entity"`
	Paging
}

type discovered struct {
	Manifest map[string]any `json:"manifest,omitempty"`
	LeftOut  string         `json:"leftOut,omitempty" jsonschema:"Home Assistant's id for something that was left out, wholly or in part"`
	Reason   string         `json:"reason,omitempty"`

	key string
}

type discoverOutput struct {
	Found      []discovered `json:"found" jsonschema:"zones, then devices, then what was left out"`
	NextCursor string       `json:"nextCursor,omitempty"`
}

func discover(ctx context.Context, h Household, in discoverInput) (out discoverOutput, _ error) {
	response, err := householdv1.NewHouseholdServiceClient(h.Home).Discover(ctx, &householdv1.DiscoverRequest{})
	if err != nil {
		return out, err
	}
	var all []discovered
	for _, object := range response.GetObjects() {
		spec, _ := manifest.Value(object, "spec").(map[string]any)
		if mentions(in.Search, object.GetName(), text(spec["displayName"]), text(spec["zone"]), text(spec["entity"])) {
			all = append(all, discovered{Manifest: manifestOf(manifest.KeyOf(object), spec), key: order(manifest.KeyOf(object))})
		}
	}
	for _, left := range response.GetLeftOut() {
		if mentions(in.Search, left.GetSourceId()) {
			all = append(all, discovered{LeftOut: left.GetSourceId(), Reason: left.GetReason(), key: "~" + left.GetSourceId() + " " + left.GetReason()})
		}
	}
	out.Found, out.NextCursor, err = pageOf(in.Paging, all, func(d discovered) string { return d.key })
	return out, err
}

func text(value any) string {
	found, _ := value.(string)
	return found
}

// order sorts objects as a reader would want them.
func order(key manifest.Key) string {
	return fmt.Sprintf("%03d %s", slices.Index(v1.HouseholdKinds(), key.Kind), key.Name)
}

func manifestOf(key manifest.Key, spec map[string]any) map[string]any {
	return map[string]any{"apiVersion": v1.APIVersion, "kind": key.Kind, "metadata": map[string]any{"name": key.Name}, "spec": spec}
}

type schemaInput struct {
	Kind  string `json:"kind"`
	Field string `json:"field,omitempty" jsonschema:"only this part of the spec, such as mqtt.devices"`
}

type schemaOutput struct {
	Schema map[string]any `json:"schema"`
}

func schema(_ context.Context, _ Household, in schemaInput) (out schemaOutput, _ error) {
	encoded, err := manifest.SpecSchema(in.Kind)
	if err == nil {
		err = json.Unmarshal(encoded, &out.Schema)
	}
	if err != nil {
		return out, err
	}
	for _, name := range strings.FieldsFunc(strings.TrimPrefix(in.Field, "spec."), func(r rune) bool { return r == '.' }) {
		if items, isList := out.Schema["items"].(map[string]any); isList {
			out.Schema = items
		}
		fields, _ := out.Schema["properties"].(map[string]any)
		if out.Schema, _ = fields[name].(map[string]any); out.Schema == nil {
			return out, fmt.Errorf("a %s has no field %q; leave field out to see them all", in.Kind, in.Field)
		}
	}
	return out, nil
}

type getInput struct {
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty" jsonschema:"a metadata.name, such as light.desk-lamp"`
	Paging
}

type object struct {
	Manifest  map[string]any    `json:"manifest" jsonschema:"edit this and apply it whole: a field that is left out is unset"`
	Inherited map[string]any    `json:"inherited,omitempty" jsonschema:"what holds for the fields that the spec leaves out"`
	Ready     *bool             `json:"ready,omitempty"`
	Message   string            `json:"message,omitempty" jsonschema:"why it is not ready, and what to do"`
	Managed   map[string]string `json:"managed,omitempty" jsonschema:"fields that apply cannot change, or that something else may change back, with what to do"`
	File      string            `json:"file,omitempty" jsonschema:"its file in the manifests' folder, on one host"`
}

type getOutput struct {
	Objects    []object `json:"objects"`
	Refused    []string `json:"refused,omitempty" jsonschema:"files or objects that Nova could not accept"`
	NextCursor string   `json:"nextCursor,omitempty"`
}

func get(ctx context.Context, h Household, in getInput) (getOutput, error) {
	listed, err := h.workspace().ListResources(ctx, &workspacev1.ListResourcesRequest{})
	if err != nil {
		return getOutput{}, err
	}
	wanted := slices.DeleteFunc(listed.GetResources(), func(r *workspacev1.Resource) bool {
		imported := r.GetVersion() == "" && (r.GetKind() == v1.KindZone || r.GetKind() == v1.KindDevice)
		return in.Kind != "" && r.GetKind() != in.Kind || in.Name != "" && r.GetName() != in.Name || in.Name == "" && imported
	})
	if in.Name != "" && len(wanted) == 0 {
		return getOutput{}, fmt.Errorf("there is no %s; leave name out to list what is declared, or use discover", manifest.Key{Kind: in.Kind, Name: in.Name})
	}
	resources, next, err := pageOf(in.Paging, wanted, func(r *workspacev1.Resource) string { return order(manifest.KeyOf(r)) })
	out := getOutput{Objects: []object{}, Refused: described(listed.GetProblems()), NextCursor: next}
	for _, r := range resources {
		one := object{Manifest: manifestOf(manifest.KeyOf(r), r.GetSpec().AsMap()), Inherited: r.GetInherited().AsMap(), File: r.GetFile(), Managed: map[string]string{}}
		if verdict := r.GetVerdict(); verdict != nil {
			one.Ready, one.Message = new(verdict.GetReady()), verdict.GetMessage()
		}
		for _, hold := range slices.Backward(r.GetHolds()) {
			one.Managed[hold.GetField()] = hold.GetAdvice()
		}
		out.Objects = append(out.Objects, one)
	}
	return out, err
}

func described(problems []*resourcesv1.Problem) (lines []string) {
	for _, problem := range capped(problems) {
		lines = append(lines, manifest.Describe(problem))
	}
	if rest := len(problems) - len(lines); rest > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", rest))
	}
	return lines
}
