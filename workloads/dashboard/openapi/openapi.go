// Package openapi describes the HTTP API in OpenAPI 3.0. It adds the routes that map to an RPC, from
// their generated Swagger 2.0, to the routes and the common parts in handwritten.yaml.
package openapi

import (
	"bytes"
	_ "embed" // For handwritten.yaml.
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"nova.home.arpa/nova/api"
	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	"nova.home.arpa/nova/internal/problem"
	"nova.home.arpa/nova/internal/version"
)

//go:embed handwritten.yaml
var handwritten []byte

type object = map[string]any

// Describe returns the description as JSON, for the routes under an address.
func Describe(serverURL string) ([]byte, error) {
	var generated, document object
	swagger := bytes.ReplaceAll(api.Swagger, []byte("#/definitions/"), []byte("#/components/schemas/"))
	if err := errors.Join(yaml.Unmarshal(swagger, &generated), yaml.Unmarshal(handwritten, &document)); err != nil {
		return nil, fmt.Errorf("describe the API: %w", err)
	}
	at(document, "info")["version"] = version.Version
	document["servers"] = []object{{"url": serverURL}}
	schemas := at(document, "components", "schemas")
	maps.Copy(schemas, at(generated, "definitions"))
	var reasons []string
	for _, reason := range problem.All() {
		reasons = append(reasons, reason.Name)
	}
	// As an enum it would make a generated client fail on a reason that is added later.
	at(schemas, "Error", "properties", "reason")["x-extensible-enum"] = reasons

	options := methodOptions()
	for path := range at(generated, "paths") {
		for method := range at(generated, "paths", path) {
			operation := at(generated, "paths", path, method)
			convert(operation)
			addAccess(operation, options[fmt.Sprint(operation["operationId"])])
			// What is written by hand has the last word.
			maps.Copy(operation, at(document, "paths", path, method))
			at(document, "paths", path)[method] = operation
		}
	}
	for path := range at(document, "paths") {
		for method := range at(document, "paths", path) {
			if responses := at(document, "paths", path, method, "responses"); responses["default"] == nil {
				responses["default"] = object{"$ref": "#/components/responses/Error"}
			}
		}
	}
	return json.Marshal(document)
}

// at returns the object under some keys, and makes any that is missing.
func at(parent object, keys ...string) object {
	for _, key := range keys {
		child, found := parent[key].(object)
		if !found {
			child = object{}
			parent[key] = child
		}
		parent = child
	}
	return parent
}

// convert moves an operation's schemas to where OpenAPI 3 has them.
func convert(operation object) {
	asJSON := func(schema any) object { return object{"application/json": object{"schema": schema}} }
	for status := range at(operation, "responses") {
		response := at(operation, "responses", status)
		response["content"] = asJSON(response["schema"])
		delete(response, "schema")
	}
	given, _ := operation["parameters"].([]any)
	parameters := []object{}
	for _, one := range given {
		parameter, _ := one.(object)
		if parameter["in"] == "body" {
			operation["requestBody"] = object{"required": true, "content": asJSON(parameter["schema"])}
			continue
		}
		// A list is the parameter repeated, which is the default now.
		delete(parameter, "collectionFormat")
		schema := object{}
		for key, value := range parameter {
			if !slices.Contains([]string{"name", "in", "description", "required"}, key) {
				schema[key] = value
				delete(parameter, key)
			}
		}
		parameter["schema"] = schema
		parameters = append(parameters, parameter)
	}
	operation["parameters"] = parameters
}

// methodOptions holds each RPC's options, by its operation id.
func methodOptions() map[string]proto.Message {
	options := map[string]proto.Message{}
	protoregistry.GlobalFiles.RangeFiles(func(file protoreflect.FileDescriptor) bool {
		if file.Package().Parent().Parent() != "nova" {
			return true
		}
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				method := service.Methods().Get(j)
				options[fmt.Sprintf("%s_%s", service.Name(), method.Name())] = method.Options()
			}
		}
		return true
	})
	return options
}

// addAccess tells what the workload enforces.
func addAccess(operation object, options proto.Message) {
	if options == nil {
		return
	}
	if right, _ := proto.GetExtension(options, accessv1.E_Needs).(accessv1.Right); right != accessv1.Right_RIGHT_UNSPECIFIED {
		operation["x-nova-right"] = right.Word()
	}
	switch proto.GetExtension(options, accessv1.E_Admits) {
	case accessv1.Audience_AUDIENCE_STRANGERS:
		operation["security"] = []object{}
	case accessv1.Audience_AUDIENCE_PEOPLE:
		operation["security"] = []object{{"session": []string{}}}
	}
}
