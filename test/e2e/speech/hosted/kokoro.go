package hosted

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// KokoroFolder returns a folder that has Kokoro in one precision, and fetches it the first time.
func KokoroFolder(ctx context.Context, precision string) (string, error) {
	module, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("find the checkout: %w", err)
	}
	fetch := exec.CommandContext(ctx, filepath.Join(filepath.Dir(string(module)), "hack", "kokoro-folder"), precision)
	fetch.Stderr = os.Stderr
	folder, err := fetch.Output()
	if err != nil {
		return "", fmt.Errorf("fetch Kokoro: %w", err)
	}
	return strings.TrimSpace(string(folder)), nil
}
