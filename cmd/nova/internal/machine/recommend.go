package machine

import (
	"fmt"
	"slices"

	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/runtimes"
)

// The roles that a machine can take.
const (
	RoleHome      = "home"
	RoleGPU       = "gpu"
	RoleSatellite = "satellite"
	RoleKiosk     = "kiosk"
)

const (
	// homeMiB is what the kernel leaves of 4 GiB, and homeCores keeps speech from starving the rest.
	homeMiB   = 3500
	homeCores = 2
	// spareMiB is for the system, and Nova's other workloads.
	spareMiB = 1024
	// oldestCapability is the lowest that CUDA 12 runs on.
	oldestCapability = 5.0
)

// Preset is a folder of config/samples, by what it asks of a machine.
type Preset struct {
	Name string
	// CardsMiB has the GPU memory for each card, the most first.
	CardsMiB []int32
	// MemoryMiB is what its engines and their stand-bys ask of the host.
	MemoryMiB uint64
}

// Presets lists them, the most demanding first.
var Presets = []Preset{
	{"two-gtx-1070", []int32{4500, 2300}, 6016},
	{"one-gtx-1070", []int32{5500}, 4736},
	{"cpu-only", nil, 1152},
}

// Advice is what a machine is good for.
type Advice struct {
	Preset string   `json:"preset"`
	Roles  []string `json:"roles"`
	// Notes say what stands in the way of more.
	Notes []string `json:"notes"`
}

// Recommend chooses the largest preset that fits, and every role that the machine can take.
func (i Inventory) Recommend() Advice {
	advice := Advice{Preset: Presets[len(Presets)-1].Name, Roles: []string{}, Notes: []string{}}
	note := func(format string, args ...any) { advice.Notes = append(advice.Notes, fmt.Sprintf(format, args...)) }
	if architecture := i.Processor.Architecture; architecture != "amd64" && architecture != "arm64" {
		note("Nova is built for amd64 and arm64, and this system is %s. Install a 64-bit one.", architecture)
		return advice
	}
	if i.Processor.Cores >= homeCores && i.MemoryMiB >= homeMiB {
		advice.Roles = append(advice.Roles, RoleHome)
	} else {
		note("The household with its speech should have %d cores and 4 GiB. Run it on another machine.", homeCores)
	}

	budgets := i.budgets(note)
	for _, preset := range Presets[:len(Presets)-1] {
		if !preset.fitsOn(budgets) {
			continue
		}
		if i.MemoryMiB < preset.MemoryMiB+spareMiB {
			note("The cards would hold %s, but it needs %d MiB of memory in the host.", preset.Name, preset.MemoryMiB+spareMiB)
			continue
		}
		advice.Preset, advice.Roles = preset.Name, append(advice.Roles, RoleGPU)
		break
	}
	if smallest := Presets[len(Presets)-2]; len(budgets) > 0 && !slices.ContainsFunc(Presets[:len(Presets)-1], func(p Preset) bool { return p.fitsOn(budgets) }) {
		note("The largest card has %d MiB for engines, and %s needs %d. It may hold recognition alone.", budgets[0], smallest.Name, smallest.CardsMiB[0])
	}

	hears := slices.ContainsFunc(i.SoundDevices, func(d SoundDevice) bool { return d.Microphone })
	speaks := slices.ContainsFunc(i.SoundDevices, func(d SoundDevice) bool { return d.Loudspeaker })
	if hears && speaks {
		advice.Roles = append(advice.Roles, RoleSatellite)
	} else {
		note("To be a satellite it needs a microphone and a loudspeaker.")
	}
	if len(i.Screens) > 0 {
		advice.Roles = append(advice.Roles, RoleKiosk)
	}
	return advice
}

// budgets gives the room on each card that engines can use, the most first.
func (i Inventory) budgets(note func(string, ...any)) (budgets []int32) {
	if i.CardsWithoutDriver > 0 {
		note("An NVIDIA card is fitted that no driver lists. %s Then run this again.", doctor.InstallDriver)
	}
	for _, card := range i.Cards {
		switch {
		case i.Processor.Architecture != "amd64":
			note("The %s cannot be used: Nova's engines use cards only on amd64.", card.Model)
		case card.ComputeCapability < oldestCapability:
			note("The %s, or its driver, is too old for CUDA 12.", card.Model)
		default:
			budgets = append(budgets, runtimes.CardBudgetMiB(int32(card.MemoryMiB)))
		}
	}
	slices.Sort(budgets)
	slices.Reverse(budgets)
	return budgets
}

func (p Preset) fitsOn(budgets []int32) bool {
	for i, needed := range p.CardsMiB {
		if i >= len(budgets) || budgets[i] < needed {
			return false
		}
	}
	return true
}
