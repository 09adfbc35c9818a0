package machine

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/mem"
)

// Inventory is what a machine has to offer. Its JSON is that of nova doctor --host.
type Inventory struct {
	Processor Processor `json:"processor"`
	MemoryMiB uint64    `json:"memoryMiB"`
	// Cards are the NVIDIA cards that the driver lists.
	Cards []Card `json:"cards"`
	// CardsWithoutDriver counts those that are on the bus, but not among Cards.
	CardsWithoutDriver int           `json:"cardsWithoutDriver"`
	SoundDevices       []SoundDevice `json:"soundDevices"`
	// Screens are the connectors that have one plugged in.
	Screens []string `json:"screens"`
}

// Processor describes them all.
type Processor struct {
	Model        string `json:"model"`
	Architecture string `json:"architecture"`
	Cores        int    `json:"cores"`
}

// Card is one NVIDIA card.
type Card struct {
	Model     string `json:"model"`
	MemoryMiB uint32 `json:"memoryMiB"`
	// ComputeCapability is zero with a driver that is too old to say.
	ComputeCapability float64 `json:"computeCapability"`
	Driver            string  `json:"driver"`
}

// SoundDevice is one of ALSA's.
type SoundDevice struct {
	Card        string `json:"card"`
	Name        string `json:"name"`
	Microphone  bool   `json:"microphone"`
	Loudspeaker bool   `json:"loudspeaker"`
}

var (
	processorModel = regexp.MustCompile(`(?m)^(?:model name|Model)\s*: (.+)$`)
	// A line of /proc/asound/pcm is "01-00: USB Audio : USB Audio : playback 1 : capture 1".
	pcmLine = regexp.MustCompile(`(?m)^(\d+)-\d+: .*? : (.*?)( : playback \d+)?( : capture \d+)?$`)
)

// Inspect reads what the kernel and the driver tell any user. What cannot be read is left out.
func (m Machine) Inspect(ctx context.Context) Inventory {
	found := Inventory{
		Processor: Processor{Architecture: runtime.GOARCH, Cores: runtime.NumCPU()},
		Cards:     m.describeCards(ctx), SoundDevices: []SoundDevice{}, Screens: []string{},
	}
	if model := processorModel.FindStringSubmatch(m.read("/proc/cpuinfo")); model != nil {
		found.Processor.Model = model[1]
	}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		found.MemoryMiB = memory.Total >> 20
	}
	const nvidia, displayClass = "0x10de", "0x03"
	onBus := 0
	for _, device := range m.list("/sys/bus/pci/devices") {
		if m.read(device, "vendor") == nvidia && strings.HasPrefix(m.read(device, "class"), displayClass) {
			onBus++
		}
	}
	found.CardsWithoutDriver = max(0, onBus-len(found.Cards))
	for _, pcm := range pcmLine.FindAllStringSubmatch(m.read("/proc/asound/pcm"), -1) {
		number, _ := strconv.Atoi(pcm[1])
		found.SoundDevices = append(found.SoundDevices, SoundDevice{
			Card: m.read("/proc/asound", "card"+strconv.Itoa(number), "id"), Name: pcm[2], Loudspeaker: pcm[3] != "", Microphone: pcm[4] != "",
		})
	}
	for _, connector := range m.list("/sys/class/drm") {
		if _, name, _ := strings.Cut(filepath.Base(connector), "-"); m.read(connector, "status") == "connected" {
			found.Screens = append(found.Screens, name)
		}
	}
	return found
}

func (m Machine) describeCards(ctx context.Context) []Card {
	cards := []Card{}
	gpus := m.Cards(ctx).GPUs()
	if len(gpus) == 0 {
		return cards
	}
	// An old driver refuses the whole question, so this one is asked apart.
	details, _ := askDriver(ctx, "compute_cap", "driver_version")
	for i, gpu := range gpus {
		card := Card{Model: gpu.GetModel(), MemoryMiB: gpu.GetMemory().GetTotalMib()}
		if i < len(details) {
			card.ComputeCapability, _ = strconv.ParseFloat(details[i][0], 64)
			card.Driver = details[i][1]
		}
		cards = append(cards, card)
	}
	return cards
}

func (m Machine) read(path ...string) string {
	content, _ := os.ReadFile(filepath.Join(m.Root, filepath.Join(path...)))
	return strings.TrimSpace(string(content))
}

func (m Machine) list(dir string) (paths []string) {
	entries, _ := os.ReadDir(filepath.Join(m.Root, dir))
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}
