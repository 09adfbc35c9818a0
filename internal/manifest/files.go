package manifest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Found is a manifest file, a folder that was searched, or a path that could not be examined.
type Found struct {
	Path string
	// Info is nil when Err is set.
	Info fs.FileInfo
	Err  error
}

// Find lists the manifests at the paths, with the folders searched, in a fixed order. It follows
// links, and lists each file once. A file that is named outright counts whatever it is called.
func Find(paths ...string) []Found {
	finder := finder{seen: map[string]bool{}}
	for _, path := range paths {
		finder.visit(path, true)
	}
	return finder.found
}

type finder struct {
	found []Found
	seen  map[string]bool
}

func (f *finder) visit(path string, named bool) {
	info, err := os.Stat(path)
	wanted := named || IsManifestName(filepath.Base(path))
	switch {
	case err != nil:
		// A link to a folder that is gone may have led to manifests.
		if wanted || filepath.Ext(path) == "" {
			f.found = append(f.found, Found{Path: path, Err: err})
		}
	case info.IsDir():
		if f.isNew(path) {
			f.search(path, info)
		}
	case wanted && (named || info.Mode().IsRegular()) && f.isNew(path):
		f.found = append(f.found, Found{Path: path, Info: info})
	}
}

func (f *finder) search(dir string, info fs.FileInfo) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.found = append(f.found, Found{Path: dir, Err: err})
		return
	}
	f.found = append(f.found, Found{Path: dir, Info: info})
	for _, entry := range entries {
		// Editors, git and archivers keep their own files under such names.
		name := entry.Name()
		if strings.ContainsAny(name[:1], ".#~") || name == "__MACOSX" || name == "lost+found" {
			continue
		}
		if entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 || IsManifestName(name) {
			f.visit(filepath.Join(dir, name), false)
		}
	}
}

func (f *finder) isNew(path string) bool {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	isNew := !f.seen[path]
	f.seen[path] = true
	return isNew
}

// IsManifestName reports whether a file of that name is read when its folder is.
func IsManifestName(name string) bool {
	name = strings.ToLower(name)
	extension := filepath.Ext(name)
	return slices.Contains([]string{".yaml", ".yml", ".json"}, extension) && strings.TrimSuffix(name, extension) != "kustomization"
}
