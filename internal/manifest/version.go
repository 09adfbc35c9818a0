package manifest

import (
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
)

// Digest is a short text that differs whenever the content does.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}

// Version differs whenever what the entry says does, be it valid or refused.
func (e Entry) Version() string {
	if e.Declared == nil && e.place.document != nil {
		return Digest(e.place.document.text)
	}
	return Digest(e.Declared)
}

// CheckVersions fails with ABORTED unless each object is at the version expected. An object with no
// manifest is at the empty version.
func CheckVersions(expected []*resourcesv1.Ref, versionOf func(Key) string) error {
	var stale []string
	for _, ref := range expected {
		switch key := KeyOf(ref); {
		case versionOf(key) == ref.GetVersion():
		case versionOf(key) == "":
			stale = append(stale, key.String()+" was removed")
		case ref.GetVersion() == "":
			stale = append(stale, key.String()+" was created")
		default:
			stale = append(stale, key.String()+" was changed")
		}
	}
	if len(stale) == 0 {
		return nil
	}
	if len(stale) > 3 {
		stale = append(stale[:3], "others were changed")
	}
	return Conflicted(strings.Join(stale, ", "))
}

// Conflicted is the error for a concurrent edit, given as "Zone loft was changed".
func Conflicted(what string) error {
	return status.Errorf(codes.Aborted, "%s by someone else meanwhile, so nothing was written; look at it again and repeat your change", what)
}

// AdmitRequest judges an Apply's objects, each by itself, and adds an entry with no Object for each removal.
func AdmitRequest(request *resourcesv1.ApplyRequest) ([]Entry, []*resourcesv1.Problem) {
	set, problems := AdmitAll(request.GetObjects())
	named := map[Key]bool{}
	for _, entry := range set.Entries {
		named[entry.Key] = true
	}
	for _, removal := range request.GetRemovals() {
		entry := Entry{Key: KeyOf(removal)}
		switch {
		case rulesByKind[entry.Kind] == nil:
			problems = append(problems, entry.Problem("kind", "is not a kind that a household declares", choose(entry.Kind, kindNames)))
		case named[entry.Key]:
			problems = append(problems, entry.Problem("", "is named twice", "either write it or remove it, once"))
		}
		named[entry.Key] = true
		set.Entries = append(set.Entries, entry)
	}
	return set.Entries, problems
}
