package machine_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/machine"
)

func TestAMachineIsReadFromTheKernelAndTheDriver(t *testing.T) {
	host := withDriver(t, `case $1 in *compute_cap*) echo '6.1, 580.95.05';; *) echo '0, NVIDIA GeForce GTX 1070, 8192, 512';; esac`)
	for path, content := range map[string]string{
		"proc/cpuinfo":         "processor\t: 0\nmodel\t\t: 60\nmodel name\t: Intel(R) Core(TM) i5-4590\n",
		"proc/asound/pcm":      "00-03: HDMI 0 : HDMI 0 : playback 1\n10-00: USB Audio : USB Audio : capture 1\n",
		"proc/asound/card0/id": "NVidia\n", "proc/asound/card10/id": "Array\n",
		"sys/class/drm/card0-HDMI-A-1/status": "connected\n", "sys/class/drm/card0-DP-1/status": "disconnected\n",
		"sys/bus/pci/devices/a/vendor": "0x10de\n", "sys/bus/pci/devices/a/class": "0x030000\n",
		"sys/bus/pci/devices/b/vendor": "0x10de\n", "sys/bus/pci/devices/b/class": "0x030200\n",
		"sys/bus/pci/devices/its-sound/vendor": "0x10de\n", "sys/bus/pci/devices/its-sound/class": "0x040300\n",
	} {
		path = filepath.Join(host.Root, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	got := host.Inspect(t.Context())
	want := machine.Inventory{
		Processor: got.Processor, MemoryMiB: max(1, got.MemoryMiB), CardsWithoutDriver: 1, Screens: []string{"HDMI-A-1"},
		Cards:        []machine.Card{{Model: "NVIDIA GeForce GTX 1070", MemoryMiB: 8192, ComputeCapability: 6.1, Driver: "580.95.05"}},
		SoundDevices: []machine.SoundDevice{{Card: "NVidia", Name: "HDMI 0", Loudspeaker: true}, {Card: "Array", Name: "USB Audio", Microphone: true}},
	}
	if want.Processor.Model = "Intel(R) Core(TM) i5-4590"; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheLargestPresetThatFitsIsRecommended(t *testing.T) {
	card := func(memory uint32, capability float64) machine.Card {
		return machine.Card{MemoryMiB: memory, ComputeCapability: capability}
	}
	pc := func(memory uint64, cards ...machine.Card) machine.Inventory {
		return machine.Inventory{Processor: machine.Processor{Architecture: "amd64", Cores: 4}, MemoryMiB: memory, Cards: cards}
	}
	board := machine.Inventory{
		Processor: machine.Processor{Architecture: "arm64", Cores: 4}, MemoryMiB: 900,
		SoundDevices: []machine.SoundDevice{{Microphone: true}, {Loudspeaker: true}}, Screens: []string{"DSI-1"},
	}
	driverless := pc(16000)
	driverless.CardsWithoutDriver = 1
	for name, test := range map[string]struct {
		machine             machine.Inventory
		preset, roles, note string
	}{
		"no card":                 {pc(3800), "cpu-only", "home", "microphone"},
		"one card":                {pc(7800, card(8192, 6.1)), "one-gtx-1070", "home gpu", ""},
		"two, the smaller first":  {pc(16000, card(4096, 6.1), card(8192, 6.1)), "two-gtx-1070", "home gpu", ""},
		"a second that is little": {pc(16000, card(8192, 6.1), card(2048, 6.1)), "one-gtx-1070", "home gpu", ""},
		"a 6 GiB card":            {pc(16000, card(6144, 6.1)), "cpu-only", "home", "5376 MiB for engines"},
		"too little memory":       {pc(3800, card(8192, 6.1)), "cpu-only", "home", "5760 MiB of memory"},
		"too old a card":          {pc(16000, card(12288, 3.7)), "cpu-only", "home", "too old"},
		"no driver":               {driverless, "cpu-only", "home", "Install NVIDIA's driver"},
		"a small board":           {board, "cpu-only", "satellite kiosk", "another machine"},
		"32 bits":                 {machine.Inventory{Processor: machine.Processor{Architecture: "arm"}}, "cpu-only", "", "64-bit"},
	} {
		got := test.machine.Recommend()
		if got.Preset != test.preset || strings.Join(got.Roles, " ") != test.roles || !strings.Contains(strings.Join(got.Notes, " "), test.note) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestThePresetsAskForWhatTheSamplesDo(t *testing.T) {
	const samples = "../../../../config/samples"
	files, _ := filepath.Glob(filepath.Join(samples, "*", "engines.yaml"))
	if len(files) != len(machine.Presets) {
		t.Errorf("there are the presets %v, and %d are known", files, len(machine.Presets))
	}
	for _, preset := range machine.Presets {
		text, err := os.ReadFile(filepath.Join(samples, preset.Name, "engines.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		var memory, together int32
		var apart []int32
		for document := range strings.SplitSeq(string(text), "\n---\n") {
			var engine struct{ Spec v1.EngineSource }
			if err := yaml.Unmarshal([]byte(document), &engine); err != nil {
				t.Fatal(err)
			}
			hosted := engine.Spec.Hosted
			if memory += hosted.MemoryMiB; hosted.CPUFallback != nil {
				memory += hosted.CPUFallback.MemoryMiB
			}
			if hosted.Accelerator != nil {
				apart, together = append(apart, hosted.Accelerator.MemoryMiB), together+hosted.Accelerator.MemoryMiB
			}
		}
		slices.SortFunc(apart, func(a, b int32) int { return int(b - a) })
		if uint64(memory) != preset.MemoryMiB || !slices.Equal(preset.CardsMiB, apart) && !slices.Equal(preset.CardsMiB, []int32{together}) {
			t.Errorf("%s asks for %d MiB, and %v on cards; got %+v", preset.Name, memory, apart, preset)
		}
	}
}

func TestTheDriverIsCheckedOnlyForAnEngineThatWantsIt(t *testing.T) {
	const card = "echo '0, NVIDIA GeForce GTX 1070, 8192, 512'"
	for name, test := range map[string]struct {
		script  string
		objects []*resourcesv1.Object
		want    doctorv1.Verdict
	}{
		"unwanted":     {card, nil, doctorv1.Verdict_VERDICT_UNUSED},
		"with room":    {card, []*resourcesv1.Object{engine("a", 5000, false)}, doctorv1.Verdict_VERDICT_PASSED},
		"without room": {card, []*resourcesv1.Object{engine("a", 9000, false)}, doctorv1.Verdict_VERDICT_WARNING},
		"broken":       {"exit 9", []*resourcesv1.Object{engine("a", 5000, true)}, doctorv1.Verdict_VERDICT_FAILED},
	} {
		if got := withDriver(t, test.script).Cards(t.Context()).Check(test.objects); got.GetVerdict() != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
