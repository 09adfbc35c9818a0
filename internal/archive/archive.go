// Package archive reads and writes backups: a gzipped tar with checksums, which age may wrap.
package archive

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// Format rises when an older Nova would misread a backup.
const Format = 1

// The names in an archive.
const (
	descriptionName = "backup.json"
	databaseName    = "nova.db"
	checksumsName   = "SHA256SUMS"

	Manifests = "manifests"
	Secrets   = "secrets"
	Authority = "tls/authority"
	Paired    = "tls/paired"
)

// Description is backup.json.
type Description struct {
	Format int       `json:"format"`
	Nova   string    `json:"nova"`
	Taken  time.Time `json:"taken"`
	// Secrets is false when they were left out, with the hashes of passwords and PINs.
	Secrets bool `json:"secrets"`
	// Demo is set for the database of nova up --demo.
	Demo bool `json:"demo,omitempty"`
}

// Backup is what an archive holds.
type Backup struct {
	Description
	// Database is the path of a file.
	Database string
	// Files are the rest, by their names in the archive, which are their places in a data directory.
	Files map[string][]byte
}

// Under returns the files within a folder of the archive.
func (b *Backup) Under(folder string) map[string][]byte {
	within := map[string][]byte{}
	for name, content := range b.Files {
		if strings.HasPrefix(name, folder+"/") {
			within[name] = content
		}
	}
	return within
}

// Holds reports whether a name may be among a Backup's Files. No such name leads out of its folder.
func Holds(name string) bool {
	if !fs.ValidPath(name) || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '\\' }) {
		return false
	}
	return strings.HasPrefix(name, Manifests+"/") || slices.ContainsFunc([]string{Secrets + "/*/*", Authority + "/*", Paired + "/*"}, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // The patterns are well formed.
		return matched
	})
}

// StampLayout writes a time in UTC for a file's name.
const StampLayout = "20060102T150405Z"

// FileName names a backup so that names sort by time.
func FileName(prefix string, taken time.Time, encrypted bool) string {
	name := prefix + taken.UTC().Format(StampLayout) + ".tar.gz"
	if encrypted {
		name += ".age"
	}
	return name
}
