package gpu

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/test/e2e/satellite/fakenvml"
)

// TestMain lets the test program be the Watcher's child.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "stream" {
		if Stream(context.Background(), os.Args[2], os.Stdout) != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// watch returns a function that waits for a reading that matches.
func watch(t *testing.T, root string, command ...string) func(func(Reading) bool) Reading {
	t.Parallel()
	if command == nil {
		command = []string{os.Args[0], "stream", root}
	}
	var readings latest.Value[Reading]
	var running sync.WaitGroup
	running.Go(func() { Watcher{Root: root, Command: command}.Run(t.Context(), readings.Set) })
	t.Cleanup(running.Wait)
	return func(matches func(Reading) bool) Reading {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		for reading := range readings.All(ctx) {
			if matches(reading) {
				return reading
			}
		}
		t.Fatalf("the last reading was %+v", readings.Now())
		return Reading{}
	}
}

func problem(text string) func(Reading) bool {
	return func(r Reading) bool { return strings.Contains(r.Problem, text) }
}

func sound(cards int) func(Reading) bool {
	return func(r Reading) bool { return !r.Faulty() && len(r.Cards) == cards }
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestADriverInstalledLaterIsPickedUp(t *testing.T) {
	root := t.TempDir()
	await := watch(t, root)
	await(problem("no NVIDIA driver"))

	card := fakenvml.GTX1070(1)
	// No process has such ids.
	card.UsedMiB, card.Processes = 3300, map[int]int{1 << 30: 3000, 1<<30 + 1: 200}
	_, err := fakenvml.Install(root, card)
	must(t, err)
	want := Reading{DriverVersion: "580.0-simulated", Cards: []Card{{
		UUID: card.UUID, Product: "NVIDIA GeForce GTX 1070", ComputeCapability: "6.1", MemoryMiB: 8192, UsedMiB: 3300,
		Processes: []Process{{PID: 1 << 30, UsedMiB: 3000}, {PID: 1<<30 + 1, UsedMiB: 200}},
	}}}
	if got := await(sound(1)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestALostCardLeavesTheOtherReadable(t *testing.T) {
	root, first, second := t.TempDir(), fakenvml.GTX1070(1), fakenvml.GTX1070(2)
	driver, err := fakenvml.Install(root, first, second)
	must(t, err)
	await := watch(t, root)
	await(sound(2))

	first.Lost = true
	must(t, driver.SetCards(first, second))
	if got := await(Reading.Faulty).Cards; !strings.Contains(got[0].Problem, "off the bus") || got[1].Problem != "" || got[1].UUID != second.UUID {
		t.Errorf("got %+v, want only the first card lost", got)
	}
	must(t, driver.SetCards(second))
	await(sound(1))
}

func TestADriverWithoutItsModuleIsTriedAgain(t *testing.T) {
	root := t.TempDir()
	driver, err := fakenvml.Install(root)
	must(t, err)
	must(t, driver.Unload())
	await := watch(t, root)
	await(problem("Driver Not Loaded"))
	must(t, driver.SetCards(fakenvml.GTX1070(1)))
	await(sound(1))
}

func TestACrashInTheDriverIsAReading(t *testing.T) {
	root := t.TempDir()
	_, err := fakenvml.Install(root)
	must(t, err)
	watch(t, root, "false")(problem("crashed"))
}

func TestAbsoluteLinksResolveWithinTheHostsRoot(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{"usr/lib64", "etc/alternatives", "opt"} {
		must(t, os.MkdirAll(filepath.Join(root, dir), 0o755))
	}
	want := filepath.Join(root, "opt", "nvml.580")
	must(t, os.WriteFile(want, nil, 0o644))
	must(t, os.Symlink("/opt/nvml.580", filepath.Join(root, "etc/alternatives/nvml")))
	must(t, os.Symlink("/etc/alternatives/nvml", filepath.Join(root, "usr/lib64", libraryName)))
	if got, err := FindLibrary(root); got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAPodIsFoundUnderEitherCgroupDriver(t *testing.T) {
	const uid = "0b1c2d3e-4f50-4a61-8b72-9c8d7e6f5a4b"
	slice := "kubepods-burstable-pod" + strings.ReplaceAll(uid, "-", "_") + ".slice"
	for cgroups, want := range map[string]string{
		"0::/kubepods.slice/kubepods-burstable.slice/" + slice + "/cri-containerd-ab12.scope\n":  uid,
		"0::/../../" + slice + "/cri-containerd-ab12.scope\n":                                    uid,
		"9:memory:/kubepods/besteffort/pod" + uid + "/ab12\n1:name=systemd:/\n":                  uid,
		"0::/kubepods/pod11111111-1111-4111-8111-111111111111/node/kubepods/pod" + uid + "/ab\n": uid,
		"0::/user.slice/user-1000.slice/session-2.scope\n":                                       "",
		"0::/machine.slice/libpod-0b1c2d3e4f50.scope\n":                                          "",
	} {
		if got := podIn(cgroups); got != want {
			t.Errorf("%q: got %q, want %q", cgroups, got, want)
		}
	}
}
