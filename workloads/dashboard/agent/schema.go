package agent

import (
	"github.com/google/jsonschema-go/jsonschema"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// schemaFor panics for a type that JSON cannot hold, as adding its tool would.
func schemaFor[T any]() *jsonschema.Schema {
	var zero T
	if message, isMessage := any(zero).(proto.Message); isMessage {
		return messageSchema(message.ProtoReflect().Descriptor())
	}
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err)
	}
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	return schema
}

// messageSchema describes protobuf's JSON form, of a message that does not hold itself.
func messageSchema(message protoreflect.MessageDescriptor) *jsonschema.Schema {
	switch message.FullName() {
	case "google.protobuf.Timestamp":
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case "google.protobuf.Duration":
		return &jsonschema.Schema{Type: "string"}
	case "google.protobuf.Value":
		return &jsonschema.Schema{Description: "any JSON value"}
	}
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for i := range message.Fields().Len() {
		switch field := message.Fields().Get(i); {
		case field.JSONName() == pageTokenField:
			schema.Properties[cursorField] = &jsonschema.Schema{Type: "string"}
		case field.IsMap():
			schema.Properties[field.JSONName()] = &jsonschema.Schema{Type: "object", AdditionalProperties: valueSchema(field.MapValue())}
		case field.IsList():
			schema.Properties[field.JSONName()] = &jsonschema.Schema{Type: "array", Items: valueSchema(field)}
		default:
			schema.Properties[field.JSONName()] = valueSchema(field)
		}
	}
	return schema
}

func valueSchema(field protoreflect.FieldDescriptor) *jsonschema.Schema {
	switch field.Kind() {
	case protoreflect.MessageKind:
		return messageSchema(field.Message())
	case protoreflect.BoolKind:
		return &jsonschema.Schema{Type: "boolean"}
	case protoreflect.Int32Kind, protoreflect.Uint32Kind, protoreflect.Sint32Kind:
		return &jsonschema.Schema{Type: "integer"}
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		return &jsonschema.Schema{Type: "number"}
	case protoreflect.EnumKind:
		schema := &jsonschema.Schema{Type: "string"}
		for i := range field.Enum().Values().Len() {
			schema.Enum = append(schema.Enum, string(field.Enum().Values().Get(i).Name()))
		}
		return schema
	default:
		// Bytes and 64-bit integers are strings too.
		return &jsonschema.Schema{Type: "string"}
	}
}
