// Package cache names the folder that holds models and their runtimes.
package cache

import (
	"fmt"
	"os"
	"path/filepath"
)

// Dir is $NOVA_CACHE, or else the nova folder in the user's cache.
func Dir() (string, error) {
	if dir := os.Getenv("NOVA_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a folder for models: %w; set NOVA_CACHE", err)
	}
	return filepath.Join(dir, "nova"), nil
}
