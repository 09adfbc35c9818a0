package machine

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"google.golang.org/protobuf/proto"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/workloads/home/config"
)

// driverTime bounds the wait for a driver that hangs.
const driverTime = 3 * time.Second

// Cards are the host's GPUs at one moment.
type Cards struct {
	driver  bool
	gpus    []*resourcesv1.Gpu
	problem string
}

// HasDriver reports whether the NVIDIA driver is loaded, which is all that an engine needs to be
// started on a card.
func (m Machine) HasDriver() bool {
	_, err := os.Stat(filepath.Join(m.Root, "/dev/nvidiactl"))
	return err == nil
}

// Cards asks nvidia-smi, since the driver's library would need cgo.
func (m Machine) Cards(ctx context.Context) Cards {
	cards := Cards{driver: m.HasDriver()}
	if !cards.driver {
		return cards
	}
	rows, err := askDriver(ctx, "index", "name", "memory.total", "memory.used")
	if err != nil {
		cards.problem = fmt.Sprintf("The cards cannot be read (%v); check nvidia-smi.", err)
	}
	for _, row := range rows {
		gpu := &resourcesv1.Gpu{Name: "gpu-" + row[0], Model: row[1]}
		// A card that shares the host's memory gives "[N/A]".
		total, totalErr := strconv.ParseUint(row[2], 10, 32)
		used, usedErr := strconv.ParseUint(row[3], 10, 32)
		if totalErr == nil && usedErr == nil {
			gpu.Memory = capacity(total<<20, used<<20)
		}
		cards.gpus = append(cards.gpus, gpu)
	}
	return cards
}

// askDriver returns a row of those fields for each card.
func askDriver(ctx context.Context, fields ...string) ([][]string, error) {
	ctx, cancel := context.WithTimeout(ctx, driverTime)
	defer cancel()
	command := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu="+strings.Join(fields, ","), "--format=csv,noheader,nounits")
	command.WaitDelay = time.Second
	listing, err := command.Output()
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(listing))
	reader.TrimLeadingSpace, reader.FieldsPerRecord = true, len(fields)
	return reader.ReadAll()
}

// GPUs lists them by their index. Readers must not change them.
func (c Cards) GPUs() []*resourcesv1.Gpu { return c.gpus }

type engine struct {
	manifest.Key
	*v1.HostedEngine
}

// hosted leaves out the synthesis engines that are not chosen, which do not run.
func hosted(objects []*resourcesv1.Object) (engines []engine) {
	chosen := config.Read(&resourcesv1.WatchResponse{Objects: objects}).ChosenVoice()
	for _, object := range objects {
		if object.GetKind() != v1.KindTTSEngine && object.GetKind() != v1.KindInferenceEngine {
			continue
		}
		found := engine{Key: manifest.KeyOf(object)}
		switch typed, _ := manifest.Decode(object); typed := typed.(type) {
		case *v1.TTSEngine:
			if found.Name == chosen {
				found.HostedEngine = typed.Spec.Hosted
			}
		case *v1.InferenceEngine:
			found.HostedEngine = typed.Spec.Hosted
		}
		if found.HostedEngine != nil {
			engines = append(engines, found)
		}
	}
	return engines
}

// Seats says where the hosted engines among the objects run. One host does not place engines: each
// that asks for a card is started, whether or not there is room.
func (c Cards) Seats(objects []*resourcesv1.Object) (seats []*resourcesv1.Seat) {
	var asked, room int64
	engines := hosted(objects)
	for _, engine := range engines {
		if engine.Accelerator != nil {
			asked += int64(runtimes.CardMiB(string(engine.Runtime), engine.Accelerator.MemoryMiB))
		}
	}
	for _, gpu := range c.gpus {
		room += int64(gpu.GetMemory().GetTotalMib())
	}
	for _, engine := range engines {
		seat := &resourcesv1.Seat{Kind: engine.Kind, Name: engine.Name, Place: "the CPU"}
		switch {
		case engine.Accelerator == nil:
		case !c.driver:
			if seat.Refusal = "this host has no NVIDIA driver"; engine.CPUFallback == nil {
				seat.Place = ""
			}
		default:
			if seat.Place = "the GPU"; room > 0 && asked > room {
				seat.Refusal = fmt.Sprintf("the engines ask for %s MiB in all, and this host's cards have %s", humanize.Comma(asked), humanize.Comma(room))
			}
		}
		seats = append(seats, seat)
	}
	return seats
}

// promised gives the cards with their engines. With several cards the driver chooses, so none are named.
func (c Cards) promised(objects []*resourcesv1.Object) []*resourcesv1.Gpu {
	if len(c.gpus) != 1 {
		return c.gpus
	}
	gpu := proto.CloneOf(c.gpus[0])
	for _, engine := range hosted(objects) {
		if engine.Accelerator != nil {
			gpu.Promises = append(gpu.Promises, &resourcesv1.Promise{Engine: engine.Name, Mib: uint32(runtimes.CardMiB(string(engine.Runtime), engine.Accelerator.MemoryMiB))})
		}
	}
	return []*resourcesv1.Gpu{gpu}
}
