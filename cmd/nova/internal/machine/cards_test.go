package machine_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/cmd/nova/internal/machine"
	"nova.home.arpa/nova/internal/manifest"
)

// withDriver simulates the driver by its device file, and by a script in place of nvidia-smi.
func withDriver(t *testing.T, script string) machine.Machine {
	t.Helper()
	root := t.TempDir()
	t.Setenv("PATH", root)
	if err := errors.Join(os.Mkdir(filepath.Join(root, "dev"), 0o755), os.WriteFile(filepath.Join(root, "dev", "nvidiactl"), nil, 0o644),
		os.WriteFile(filepath.Join(root, "nvidia-smi"), []byte("#!/bin/sh\n"+script), 0o755)); err != nil {
		t.Fatal(err)
	}
	return machine.Machine{Root: root}
}

func engine(name string, memoryMiB int, standBy bool) *resourcesv1.Object {
	hosted := map[string]any{"accelerator": map[string]any{"memoryMiB": memoryMiB}}
	if standBy {
		hosted["cpuFallback"] = map[string]any{}
	}
	return manifest.New(manifest.Key{Kind: "InferenceEngine", Name: name}, map[string]any{"hosted": hosted})
}

func TestACardShowsItsMemoryAndWhatEnginesAskOfIt(t *testing.T) {
	host, objects := withDriver(t, "echo '0, NVIDIA GeForce GTX 1070, 8192, 512'"), []*resourcesv1.Object{engine("a", 5000, false)}
	survey := host.Survey(t.Context(), t.TempDir(), objects)
	gpus := survey.GetMachines()[0].GetGpus()
	if len(gpus) != 1 || gpus[0].GetMemory().GetUsedMib() != 512 || gpus[0].GetPromises()[0].GetMib() != 5000 || survey.GetSeats()[0].GetRefusal() != "" {
		t.Errorf("got %v", survey)
	}
	if seat := host.Cards(t.Context()).Seats(append(objects, engine("b", 4000, false)))[0]; !strings.Contains(seat.GetRefusal(), "ask for 9,000 MiB") {
		t.Errorf("got %v, want too little room", seat)
	}
}

func TestADriverThatFailsIsAProblemAndTheRestIsStillRead(t *testing.T) {
	got := withDriver(t, "exit 9").Survey(t.Context(), t.TempDir(), nil).GetMachines()[0]
	if len(got.GetProblems()) != 1 || got.GetMemory().GetTotalMib() == 0 {
		t.Errorf("got %v", got)
	}
}

func TestWithoutADriverOnlyAStandByRuns(t *testing.T) {
	seats := machine.Machine{Root: t.TempDir()}.Cards(t.Context()).Seats([]*resourcesv1.Object{engine("a", 1000, true), engine("b", 1000, false)})
	if seats[0].GetPlace() != "the CPU" || seats[1].GetPlace() != "" || seats[1].GetRefusal() == "" {
		t.Errorf("got %v", seats)
	}
}
