// Package machine describes the host that nova up runs on: its load, memory, disk and cards.
package machine

import (
	"context"
	"os"
	"runtime"

	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/load"
	"github.com/shirou/gopsutil/v4/mem"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
)

// Machine is this host. Its zero value is ready.
type Machine struct {
	// Root is where /dev lies, when not at the top.
	Root string
}

// Survey describes the host, the disk that holds dir, and where the engines among the objects run. What
// cannot be read is left out.
func (m Machine) Survey(ctx context.Context, dir string, objects []*resourcesv1.Object) *resourcesv1.SurveyResponse {
	cards := m.Cards(ctx)
	host := &resourcesv1.Machine{Cores: uint32(runtime.NumCPU()), Gpus: cards.promised(objects)}
	host.Name, _ = os.Hostname()
	if cards.problem != "" {
		host.Problems = append(host.Problems, cards.problem)
	}
	if average, err := load.AvgWithContext(ctx); err == nil {
		host.Load = &average.Load5
	}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		host.Memory = capacity(memory.Total, memory.Total-memory.Available)
	}
	// The blocks that are kept for root count for neither.
	if usage, err := disk.UsageWithContext(ctx, dir); err == nil {
		host.Disk = capacity(usage.Used+usage.Free, usage.Used)
	}
	return &resourcesv1.SurveyResponse{Machines: []*resourcesv1.Machine{host}, Seats: cards.Seats(objects)}
}

func capacity(totalBytes, usedBytes uint64) *resourcesv1.Capacity {
	return &resourcesv1.Capacity{TotalMib: uint32(totalBytes >> 20), UsedMib: new(uint32(usedBytes >> 20))}
}
