// Package figures prints and stores what a benchmark measured.
package figures

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Write prints a group's figures and stores them in bin/bench/NAME.json, under the working directory.
func Write(name string, figures map[string]float64) error {
	for _, key := range slices.Sorted(maps.Keys(figures)) {
		fmt.Printf("%-40s %.6g\n", key, figures[key])
	}
	encoded, err := json.MarshalIndent(figures, "", "  ")
	if err != nil {
		return fmt.Errorf("encode the figures of %s: %w", name, err)
	}
	dir := filepath.Join("bin", "bench")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name+".json"), append(encoded, '\n'), 0o644)
}

// Percentile is the nearest-rank percentile, from 0 to 100, of at least one sample.
func Percentile(samples []float64, percent float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[max(0, int(math.Ceil(percent/100*float64(len(sorted))))-1)]
}

// ResidentMiB is a Linux process's resident memory, shared pages included.
func ResidentMiB(pid int) (float64, error) {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		return 0, err
	}
	pages, err := strconv.ParseFloat(strings.Fields(string(statm))[1], 64)
	return pages * float64(os.Getpagesize()) / (1 << 20), err
}
