package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// Load reads files and folders. It reports all that is wrong with them apart from references to
// objects that they do not declare, which Set.Unresolved does.
func Load(paths ...string) (Set, []*resourcesv1.Problem) {
	var reader Reader
	reader.ReadFound(Find(paths...))
	return reader.Finish()
}

// Reader gathers a Set from several sources. Its zero value is ready.
type Reader struct {
	Set
	// Problems are those of single objects and files, and duplicates.
	Problems []*resourcesv1.Problem

	first map[Key]Entry
}

// Finish returns what was read, and adds the conflicts among its objects to the problems.
func (r *Reader) Finish() (Set, []*resourcesv1.Problem) {
	problems := slices.Concat(r.Problems, conflictProblems(r.Entries))
	SortProblems(problems)
	return r.Set, problems
}

// ReadFound reads the files that Find found.
func (r *Reader) ReadFound(found []Found) {
	for _, each := range found {
		switch {
		case each.Err != nil:
			r.unreadable(each.Path, each.Err)
		case !each.Info.IsDir():
			r.readFile(each.Path)
		}
	}
}

func (r *Reader) readFile(path string) {
	file, err := os.Open(path)
	if err != nil {
		r.unreadable(path, err)
		return
	}
	defer file.Close()
	r.Read(path, file)
}

// Read reads one file's content, which problems will know by that name.
func (r *Reader) Read(name string, content io.Reader) {
	saved, err := io.ReadAll(io.LimitReader(content, MaxFileBytes+1))
	if err != nil {
		r.unreadable(name, err)
		return
	}
	if len(saved) > MaxFileBytes {
		r.unread(name, 0, finding{"", "larger than 32 MiB, the limit for a manifest file", "split it into several files"})
		return
	}
	text, err := plainText(saved)
	if err != nil {
		r.unread(name, 0, finding{"", err.Error(), "save it as UTF-8"})
		return
	}
	for _, document := range split(text) {
		value, err := document.decode()
		if err != nil {
			line, found := document.explain(err)
			r.unread(name, line, found)
		} else if value != nil {
			eachObject(value, place{document: document}, func(value any, at place) { r.readObject(name, value, at) })
		}
	}
}

func (r *Reader) readObject(file string, value any, at place) {
	content, isObject := value.(map[string]any)
	if !isObject {
		r.unread(file, at.line(""), finding{
			"", "holds " + typeWords[typeOf(value)] + " where an object should be",
			`write each object with apiVersion, kind, metadata and spec, and put a line with "---" between objects`,
		})
		return
	}
	entry := Entry{Key: keyIn(content), File: file, place: at}
	if message, remedy := passOver(entry.Key, content); message != "" {
		r.Notes = append(r.Notes, entry.Problem("", message, remedy))
		return
	}
	problems := entry.admit(content)
	r.add(entry, problems)
}

// passOver says why an object is not the household's, if it is not. Manifests that also serve a
// cluster hold such objects.
func passOver(key Key, content map[string]any) (message, remedy string) {
	version, _ := content["apiVersion"].(string)
	switch {
	case version == "v1" && key.Kind == "Secret":
		return "skipped, since Nova reads no secret from a manifest",
			"on one host, put each value in the file secrets/" + key.Name + "/KEY of Nova's data directory; in a cluster, use kubectl apply"
	case version == v1.APIVersion && key.Kind == v1.KindAccelerator:
		return "skipped, since only a cluster has Accelerators", ""
	case version == "" || key.Kind == "" || strings.HasPrefix(version, "nova") || rulesByKind[key.Kind] != nil:
		return "", ""
	default:
		return "skipped, since it is not one of Nova's kinds", ""
	}
}

func (r *Reader) add(entry Entry, problems []*resourcesv1.Problem) {
	r.Problems = append(r.Problems, problems...)
	// With its kind or name mistyped, there is no telling which object was meant.
	if slices.ContainsFunc(problems, func(p *resourcesv1.Problem) bool {
		return slices.Contains([]string{"kind", "metadata", "metadata.name"}, p.GetField())
	}) || entry.Name == "" {
		r.markUnread(entry.File)
		return
	}
	if first, repeated := r.first[entry.Key]; repeated {
		r.Problems = append(r.Problems, duplicate(entry, first))
		entry.Object = nil
	} else {
		if r.first == nil {
			r.first = map[Key]Entry{}
		}
		r.first[entry.Key] = entry
	}
	if entry.Object == nil {
		r.Refused = append(r.Refused, entry)
	} else {
		r.Entries = append(r.Entries, entry)
	}
}

func duplicate(entry, first Entry) *resourcesv1.Problem {
	message := "a duplicate"
	if first.File != "" {
		message += fmt.Sprintf(" of the one at %s:%d", first.File, first.place.line("metadata.name"))
	}
	return entry.Problem("metadata.name", message, "merge the two, or rename one")
}

func (r *Reader) unreadable(path string, err error) {
	remedy := "check that the user who runs Nova may read it"
	if errors.Is(err, fs.ErrNotExist) {
		remedy = "check the path, or the target if it is a link"
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	r.unread(path, 0, finding{"", "cannot be read: " + err.Error(), remedy})
}

func (r *Reader) unread(file string, line int, found finding) {
	r.markUnread(file)
	r.Problems = append(r.Problems, &resourcesv1.Problem{File: file, Line: uint32(line), Message: found.message, Remedy: found.remedy})
}

func (r *Reader) markUnread(file string) {
	if !slices.Contains(r.Unread, file) {
		r.Unread = append(r.Unread, file)
	}
}
