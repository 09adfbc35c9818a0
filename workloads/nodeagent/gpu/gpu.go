// Package gpu reads a host's NVIDIA cards through NVML.
package gpu

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// Reading is what the driver said at one moment.
type Reading struct {
	DriverVersion string `json:"driverVersion,omitempty"`
	Cards         []Card `json:"cards"`
	// Problem is why no card could be read, with its remedy.
	Problem string `json:"problem,omitempty"`
}

// Card is one GPU. With a Problem, all but its Index may be unknown.
type Card struct {
	Index             int       `json:"index"`
	UUID              string    `json:"uuid,omitempty"`
	Product           string    `json:"product,omitempty"`
	ComputeCapability string    `json:"computeCapability,omitempty"`
	MemoryMiB         int32     `json:"memoryMiB"`
	UsedMiB           int32     `json:"usedMiB"`
	Processes         []Process `json:"processes,omitempty"`
	Problem           string    `json:"problem,omitempty"`
}

// Process is one program's use of a card.
type Process struct {
	PID     uint32 `json:"pid"`
	UsedMiB int32  `json:"usedMiB"`
	// Pod is the UID of the pod that it runs in, if any.
	Pod string `json:"pod,omitempty"`
}

// Faulty reports whether the driver or any card has a problem.
func (r Reading) Faulty() bool {
	return r.Problem != "" || slices.ContainsFunc(r.Cards, func(card Card) bool { return card.Problem != "" })
}

// Driver is NVML, loaded. It stays loaded for as long as the process lives.
type Driver struct {
	library nvml.Interface
}

// Load loads and starts the NVML that is installed under root.
func Load(root string) (*Driver, error) {
	path, err := FindLibrary(root)
	if err != nil {
		return nil, err
	}
	library := nvml.New(nvml.WithLibraryPath(path))
	switch result := library.Init(); result {
	case nvml.SUCCESS:
		return &Driver{library: library}, nil
	case nvml.ERROR_LIBRARY_NOT_FOUND:
		return nil, fmt.Errorf("%s could not be loaded: reinstall the NVIDIA driver", path)
	default:
		return nil, fmt.Errorf("the NVIDIA driver does not start (%w): restart the host if the driver is new, and check nvidia-smi", result)
	}
}

// Read asks the driver about every card.
func (d *Driver) Read() Reading {
	reading := Reading{Cards: []Card{}}
	count, result := d.library.DeviceGetCount()
	if result == nvml.SUCCESS {
		reading.DriverVersion, result = d.library.SystemGetDriverVersion()
	}
	if result != nvml.SUCCESS {
		reading.Problem = fmt.Sprintf("the NVIDIA driver does not answer (%s): check nvidia-smi and dmesg", result)
		return reading
	}
	for index := range count {
		card := Card{Index: index}
		switch result := d.fill(&card); result {
		case nvml.SUCCESS:
		case nvml.ERROR_GPU_IS_LOST:
			card.Problem = "the card has fallen off the bus: check its power and seating, and restart the host"
		default:
			card.Problem = fmt.Sprintf("the card does not answer (%s): check nvidia-smi and dmesg", result)
		}
		reading.Cards = append(reading.Cards, card)
	}
	return reading
}

func (d *Driver) fill(card *Card) nvml.Return {
	device, result := d.library.DeviceGetHandleByIndex(card.Index)
	if result != nvml.SUCCESS {
		return result
	}
	if card.UUID, result = device.GetUUID(); result != nvml.SUCCESS {
		return result
	}
	if card.Product, result = device.GetName(); result != nvml.SUCCESS {
		return result
	}
	major, minor, result := device.GetCudaComputeCapability()
	if result != nvml.SUCCESS {
		return result
	}
	card.ComputeCapability = fmt.Sprintf("%d.%d", major, minor)

	// Memory is read on both sides of the processes, so that what an engine takes or frees meanwhile
	// is not put down to another program.
	before, result := device.GetMemoryInfo_v2()
	if result != nvml.SUCCESS {
		return result
	}
	if card.Processes, result = processes(device); result != nvml.SUCCESS {
		return result
	}
	after, result := device.GetMemoryInfo_v2()
	card.MemoryMiB, card.UsedMiB = mebibytes(before.Total), mebibytes(min(before.Used, after.Used))
	return result
}

// processes includes those that draw, as which a Vulkan engine counts.
func processes(device nvml.Device) ([]Process, nvml.Return) {
	used := map[uint32]uint64{}
	for _, list := range []func() ([]nvml.ProcessInfo, nvml.Return){device.GetComputeRunningProcesses, device.GetGraphicsRunningProcesses} {
		running, result := list()
		if result != nvml.SUCCESS && result != nvml.ERROR_NOT_SUPPORTED && result != nvml.ERROR_NO_PERMISSION {
			return nil, result
		}
		for _, process := range running {
			// The largest number stands for "not known".
			if process.UsedGpuMemory != math.MaxUint64 {
				used[process.Pid] = max(used[process.Pid], process.UsedGpuMemory)
			}
		}
	}
	var all []Process
	for _, pid := range slices.Sorted(maps.Keys(used)) {
		all = append(all, Process{PID: pid, UsedMiB: mebibytes(used[pid]), Pod: podOf(pid)})
	}
	return all, nvml.SUCCESS
}

func mebibytes(bytes uint64) int32 { return int32(bytes >> 20) }
