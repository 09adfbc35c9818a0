package machine

import (
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/doctor"
)

// Check says whether the engines among the objects that ask for a card can have one.
func (c Cards) Check(objects []*resourcesv1.Object) *doctor.Check {
	about := doctor.Driver.Whole()
	switch {
	case !slices.ContainsFunc(hosted(objects), func(e engine) bool { return e.Accelerator != nil }):
		return about.Unused("No engine asks for a GPU.")
	case !c.driver:
		return about.Failed("An engine asks for a GPU, and this host has no NVIDIA driver.").Remedy("%s Or remove the engine's accelerator.", doctor.InstallDriver)
	case c.problem != "" || len(c.gpus) == 0:
		return about.Failed("The NVIDIA driver is loaded, but lists no card.").Remedy("Run nvidia-smi, which says why. After an update of the driver, restart the host.")
	}
	for _, seat := range c.Seats(objects) {
		if seat.GetRefusal() != "" {
			return about.Warning("The driver answers, but %s.", seat.GetRefusal()).Remedy("Choose smaller models, or move an engine to the CPU.")
		}
	}
	var models []string
	for _, gpu := range c.gpus {
		models = append(models, gpu.GetModel())
	}
	return about.Passed("The driver lists %s.", strings.Join(models, ", "))
}
