package directory

import (
	"context"
	"log/slog"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const gitTime = 3 * time.Second

// trackedByGit asks the git program, which whoever keeps a work tree has. Without it, or in a work
// tree that it does not trust, no file counts as tracked. A link counts as its target.
func trackedByGit(ctx context.Context, files []string) map[string]bool {
	ctx, cancel := context.WithTimeout(ctx, gitTime)
	defer cancel()
	byFolder := map[string]map[string]string{}
	for _, file := range files {
		if target, err := filepath.EvalSymlinks(file); err == nil {
			folder, name := filepath.Split(target)
			if byFolder[folder] == nil {
				byFolder[folder] = map[string]string{}
			}
			byFolder[folder][name] = file
		}
	}
	tracked := map[string]bool{}
	for folder, byName := range byFolder {
		// A work tree's own settings could otherwise start a program.
		arguments := []string{"-C", folder, "-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "-z", "--"}
		for name := range byName {
			arguments = append(arguments, name)
		}
		listed, err := exec.CommandContext(ctx, "git", arguments...).Output()
		if err != nil {
			slog.Debug("git lists no files", "folder", folder, "error", err)
		}
		for name := range strings.SplitSeq(string(listed), "\x00") {
			if file, asked := byName[name]; asked {
				tracked[file] = true
			}
		}
	}
	return tracked
}
