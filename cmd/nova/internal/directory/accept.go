package directory

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// accept decides which version of each declared object is live: the one just read where it is good,
// and the last accepted one where it is bad or cannot be read.
func (s *Service) accept(read *manifest.Reader) ([]manifest.Entry, []*resourcesv1.Problem) {
	problems := read.Problems
	if errors.Is(s.found[0].Err, fs.ErrNotExist) {
		if len(s.state.Accepted) == 0 {
			return nil, nil
		}
		problems[0].Remedy = "bring it back, or make an empty directory there to drop what it declared"
	}
	live := make(map[manifest.Key]manifest.Entry, len(read.Entries))
	for _, entry := range read.Entries {
		live[entry.Key] = entry
	}
	for _, refused := range read.Refused {
		if last, known := s.state.Accepted[refused.String()]; known {
			last.File = refused.File
			live[refused.Key] = last.entry()
		}
	}
	present := map[string]bool{}
	for _, each := range s.found {
		present[each.Path] = true
	}
	for _, last := range s.state.Accepted {
		if _, declared := live[last.Key]; !declared {
			if last.File = s.state.hidingPlace(last.File, read.Unread, present); last.File != "" {
				live[last.Key] = last.entry()
			}
		}
	}
	return s.state.settle(live, problems)
}

// hidingPlace is the file that may still hold an object which was last seen in file and is not to be
// found now. It is empty when the object was surely removed.
func (s state) hidingPlace(file string, unread []string, present map[string]bool) string {
	for _, path := range unread {
		if file == path || strings.HasPrefix(file, path+string(filepath.Separator)) {
			return file
		}
	}
	// One file went as a broken one came: it may have been renamed.
	for _, path := range unread {
		if !present[file] && !s.Paths[path] {
			return path
		}
	}
	return ""
}

// settle ends each conflict by taking back as few changes as it can. Every round takes one back or
// drops an object, so it ends.
func (s state) settle(live map[manifest.Key]manifest.Entry, problems []*resourcesv1.Problem) ([]manifest.Entry, []*resourcesv1.Problem) {
	isChanged := func(entry manifest.Entry) bool {
		return !bytes.Equal(s.Accepted[entry.String()].JSON, entry.Object.GetJson())
	}
	for {
		entries := slices.SortedFunc(maps.Values(live), func(a, b manifest.Entry) int { return a.Compare(b.Key) })
		conflicts := manifest.Conflicts(entries)
		if len(conflicts) == 0 {
			return entries, problems
		}
		conflict := conflicts[0]
		// An edit to the field at fault is to blame first, then a new object, and last what has long worked.
		blame := func(entry manifest.Entry) int {
			switch last, known := s.Accepted[entry.String()]; {
			case known && conflict.Field != "" && manifest.Text(last.entry().Object, conflict.Field) != manifest.Text(entry.Object, conflict.Field):
				return 0
			case !known:
				return 1
			default:
				return 2
			}
		}
		slices.SortStableFunc(conflict.Involved, func(a, b manifest.Entry) int { return blame(a) - blame(b) })
		problems = append(problems, conflict.Blame(conflict.Involved[0]))
		for _, entry := range conflict.Involved[:conflict.Surplus] {
			if last, known := s.Accepted[entry.String()]; known && isChanged(entry) {
				last.File = entry.File
				live[entry.Key] = last.entry()
			} else {
				delete(live, entry.Key)
			}
		}
	}
}
