// Package manifest reads a household's manifests and judges them as the Kubernetes API server
// would, with the generated CRDs' own defaults, schema and CEL rules.
package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
)

// The limits past which manifests are refused. Those for zones and devices are in package house.
const (
	MaxFileBytes   = 32 << 20
	MaxObjectBytes = 1 << 20
	MaxSatellites  = 64
)

// Key identifies an object within a household.
type Key struct{ Kind, Name string }

// KeyOf is the key of an object, a problem or a verdict.
func KeyOf(named interface {
	GetKind() string
	GetName() string
}) Key {
	return Key{named.GetKind(), named.GetName()}
}

func (k Key) String() string { return strings.TrimSpace(k.Kind + " " + k.Name) }

// Compare orders keys by kind, as a reader would want them, and then by name.
func (k Key) Compare(other Key) int {
	rank := func(key Key) int { return slices.Index(kindNames, key.Kind) }
	return cmp.Or(cmp.Compare(rank(k), rank(other)), cmp.Compare(k.Name, other.Name))
}

// Entry is one object and where it was written.
type Entry struct {
	Key
	// File is empty for an object that came from no file.
	File string
	// Object is defaulted and valid by the schema. It is nil for a refused entry.
	Object *resourcesv1.Object
	// Declared is the object as written, in JSON: no defaults, no status, no server's metadata.
	Declared []byte

	place place
}

// Problem describes something wrong with one of the entry's fields, at that field's line.
func (e Entry) Problem(field, message, remedy string) *resourcesv1.Problem {
	return &resourcesv1.Problem{
		File: e.File, Line: uint32(e.place.line(field)),
		Kind: e.Kind, Name: e.Name, Field: field, Message: message, Remedy: remedy,
	}
}

// Set is what some files hold.
type Set struct {
	// Entries are the objects that are valid each by itself, in the order read. Of duplicates, only
	// the first is here.
	Entries []Entry
	// Refused are the invalid objects whose kind and name could be read, and later duplicates.
	Refused []Entry
	// Unread are the files and folders that may hold objects which are in neither list.
	Unread []string
	// Notes are about documents that were passed over, such as Secrets. They are not failures.
	Notes []*resourcesv1.Problem
}

// Objects lists the valid objects.
func (s Set) Objects() []*resourcesv1.Object {
	objects := make([]*resourcesv1.Object, len(s.Entries))
	for i, entry := range s.Entries {
		objects[i] = entry.Object
	}
	return objects
}

// Declared lists the valid objects as they were written, without defaults.
func (s Set) Declared() []*resourcesv1.Object {
	objects := make([]*resourcesv1.Object, len(s.Entries))
	for i, entry := range s.Entries {
		objects[i] = &resourcesv1.Object{Kind: entry.Kind, Name: entry.Name, Json: entry.Declared}
	}
	return objects
}

// Locate gives a service's problems with these objects their file and line, which only the sender knows.
func (s Set) Locate(problems []*resourcesv1.Problem) []*resourcesv1.Problem {
	sent := make(map[Key]Entry, len(s.Entries))
	for _, entry := range s.Entries {
		sent[entry.Key] = entry
	}
	for i, problem := range problems {
		if entry, ours := sent[KeyOf(problem)]; ours && problem.GetFile() == "" {
			problems[i] = entry.Problem(problem.GetField(), problem.GetMessage(), problem.GetRemedy())
		}
	}
	return problems
}

// ByKey indexes objects.
func ByKey(objects []*resourcesv1.Object) map[Key]*resourcesv1.Object {
	found := make(map[Key]*resourcesv1.Object, len(objects))
	for _, object := range objects {
		found[KeyOf(object)] = object
	}
	return found
}

// Describe puts a problem on one line, starting with FILE:LINE as compilers do.
func Describe(problem *resourcesv1.Problem) string {
	where := problem.GetFile()
	if problem.GetLine() > 0 {
		where = fmt.Sprintf("%s:%d", where, problem.GetLine())
	}
	parts := []string{where, KeyOf(problem).String(), problem.GetField(), problem.GetMessage()}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
	if problem.GetRemedy() != "" {
		text += "; " + problem.GetRemedy()
	}
	return text
}

// SortProblems orders problems by file and line.
func SortProblems(problems []*resourcesv1.Problem) {
	slices.SortStableFunc(problems, func(a, b *resourcesv1.Problem) int {
		return cmp.Or(cmp.Compare(a.GetFile(), b.GetFile()), cmp.Compare(a.GetLine(), b.GetLine()))
	})
}
