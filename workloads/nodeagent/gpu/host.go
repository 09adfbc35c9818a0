package gpu

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	securejoin "github.com/cyphar/filepath-securejoin"
)

const libraryName = "libnvidia-ml.so.1"

// FindLibrary returns the path of NVML in the file system at root. Links resolve within root, since
// Debian's lead through /etc/alternatives.
func FindLibrary(root string) (string, error) {
	triplet := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + "-linux-gnu"
	for _, dir := range []string{
		"usr/lib/" + triplet, "usr/lib64", "usr/lib", "usr/local/nvidia/lib64", "usr/local/lib",
		"usr/lib/wsl/lib", "run/opengl-driver/lib",
	} {
		path, err := securejoin.SecureJoin(filepath.Clean(root), filepath.Join(dir, libraryName))
		if err == nil {
			_, err = os.Stat(path)
		}
		if err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("no NVIDIA driver is installed (%s is not under %s): install one if this host has a card", libraryName, root)
}

// podOf needs the host's process ids, in which the driver counts. A process that has ended has no pod.
func podOf(pid uint32) string {
	cgroups, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cgroup", pid))
	return podIn(string(cgroups))
}

// podCgroup matches the cgroupfs driver's "pod0a-1b" and the systemd driver's "pod0a_1b.slice".
var podCgroup = regexp.MustCompile(`[-/]pod([0-9a-f]{8}(?:[-_][0-9a-f]{4}){3}[-_][0-9a-f]{12})`)

func podIn(cgroups string) string {
	// Where a cluster runs inside another's pod, the innermost is ours.
	found := podCgroup.FindAllStringSubmatch(cgroups, -1)
	if len(found) == 0 {
		return ""
	}
	return strings.ReplaceAll(found[len(found)-1][1], "_", "-")
}
