package climate_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
)

const physicsStep = 15 * time.Second

// thermalHouse is a room of air and furnishings that exchanges heat with its walls and the outdoors.
// Temperatures are in °C, and the rest in SI units. Every trait is drawn from a seed.
type thermalHouse struct {
	rig *rig

	airCapacity, wallCapacity, toWalls, toOutdoors float64
	outdoorMean, outdoorSwing, sunshine            float64
	unitPower, heaterPower, thermistorBias         float64
	sensorLag                                      time.Duration
	// Commands take up to latency, and a share of them is lost. Reports wait for the next poll, but
	// an optimistic unit's commands are reported at once, whether they arrive or not.
	latency, poll time.Duration
	loss          float64
	optimistic    bool

	mu sync.Mutex
	// Each device has its own luck, so that the order of simultaneous commands changes nothing.
	chance                      *rand.Rand
	luck                        map[string]*rand.Rand
	air, walls, weather, sensed float64
	unitOutput, heaterOutput    float64
	mode                        string
	setpoint                    float64
	compressor, heaterOn        bool

	starts       []time.Time
	stopped      time.Time
	shortestRest time.Duration
	fought       bool
}

func newThermalHouse(r *rig, seed uint64, summer bool) *thermalHouse {
	chance := rand.New(rand.NewPCG(seed, 1))
	between := func(low, high float64) float64 { return low + chance.Float64()*(high-low) }
	h := &thermalHouse{
		rig: r, chance: chance, mode: "off", setpoint: r.degrees(20), shortestRest: math.MaxInt64,
		airCapacity: between(350e3, 900e3), wallCapacity: between(3e6, 9e6), toWalls: between(200, 450), toOutdoors: between(30, 70),
		outdoorMean: between(-2, 8), outdoorSwing: between(3, 6), sunshine: between(100, 350),
		thermistorBias: between(1, 3), sensorLag: time.Duration(between(60, 240)) * time.Second,
		latency: time.Duration(between(10, 40)) * time.Second, poll: physicsStep * time.Duration(2+chance.IntN(3)), loss: between(0.05, 0.2),
		optimistic: chance.IntN(3) == 0, air: 21, walls: 21, sensed: 21,
		luck: map[string]*rand.Rand{unit: rand.New(rand.NewPCG(seed, 2)), heater: rand.New(rand.NewPCG(seed, 3))},
	}
	// Equipment is sized as an installer would: for a cold night, with some to spare.
	h.unitPower, h.heaterPower = h.toOutdoors*30*between(1.1, 1.7), h.toOutdoors*30*between(1.1, 1.5)
	if summer {
		h.outdoorMean, h.sunshine = between(26, 31), between(200, 500)
	}
	r.delivering(h.deliver)
	return h
}

func (h *thermalHouse) deliver(command hass.Command) {
	if h.optimistic && command.EntityID == unit {
		h.rig.obey(command)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	luck := h.luck[command.EntityID]
	if luck.Float64() < h.loss {
		return
	}
	time.AfterFunc(time.Second+time.Duration(luck.Int64N(int64(h.latency))), func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		switch command.Capability {
		case house.Power:
			h.heaterOn = command.Value.GetOn()
		case house.Mode:
			h.mode = command.Value.GetText()
		default:
			h.setpoint = command.Value.GetNumber()
		}
	})
}

// step advances the physics, and has the devices report when they are polled.
func (h *thermalHouse) step(elapsed time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	seconds, hour := physicsStep.Seconds(), math.Mod(elapsed.Hours(), 24)
	h.weather += -h.weather*seconds/86400 + h.chance.NormFloat64()*0.035
	outdoors := h.outdoorMean + h.weather + h.outdoorSwing*math.Sin((hour-9)/24*2*math.Pi)
	gains := 60 + h.sunshine*max(math.Sin((hour-6)/12*math.Pi), 0)
	if hour > 18 && hour < 22 {
		gains += 150
	}

	// The unit's own thermostat works too, from a thermistor that its output misleads.
	thermistor := h.air + h.thermistorBias*h.unitOutput/h.unitPower
	way := map[string]float64{"heat": 1, "cool": -1}[h.mode]
	short := way * (h.setpoint - h.rig.degrees(thermistor)) / (h.rig.degrees(1) - h.rig.degrees(0))
	was := h.compressor
	h.compressor = way != 0 && (short > 0.5 || was && short > -0.5)
	switch now := time.Now(); {
	case h.compressor && !was:
		if now.Sub(h.stopped) < 10*time.Minute {
			h.rig.t.Logf("%v into the week the compressor restarted after %v, with the air at %.1f °C", elapsed, now.Sub(h.stopped), h.air)
		}
		h.starts, h.shortestRest = append(h.starts, now), min(h.shortestRest, now.Sub(h.stopped))
	case was && !h.compressor:
		h.stopped = now
	}
	var unitAim, heaterAim float64
	if h.compressor {
		unitAim = way * h.unitPower
	}
	if h.heaterOn {
		heaterAim = h.heaterPower
	}
	h.fought = h.fought || h.heaterOn && h.mode == "cool"
	h.unitOutput += (unitAim - h.unitOutput) * seconds / 90
	h.heaterOutput += (heaterAim - h.heaterOutput) * seconds / 300

	intoWalls := h.toWalls * (h.air - h.walls)
	h.air += (h.unitOutput + h.heaterOutput + gains - intoWalls - h.toOutdoors/2*(h.air-outdoors)) * seconds / h.airCapacity
	h.walls += (intoWalls - h.toOutdoors/2*(h.walls-outdoors)) * seconds / h.wallCapacity
	h.sensed += (h.air - h.sensed) * seconds / h.sensorLag.Seconds()

	if elapsed%time.Minute == 0 && h.chance.Float64() >= h.loss {
		h.rig.report(sensor, house.Reading, house.Number(math.Round(h.rig.degrees(h.sensed+h.chance.NormFloat64()*0.04)*10)/10))
	}
	if elapsed%h.poll == 0 {
		h.rig.report(heater, house.Power, house.On(h.heaterOn))
		h.rig.change(unit, func(device *housev1.Device) {
			house.Capability(device, house.Mode).Value = house.Text(h.mode)
			house.Capability(device, house.TargetTemperature).Value = house.Number(h.setpoint)
			house.Capability(device, house.Temperature).Value = house.Number(math.Round(h.rig.degrees(thermistor)))
		})
	}
}

// busiestHour is the most starts in any sixty minutes.
func (h *thermalHouse) busiestHour() (most int) {
	for i, start := range h.starts {
		end, _ := slices.BinarySearchFunc(h.starts, start.Add(time.Hour), time.Time.Compare)
		most = max(most, end-i)
	}
	return most
}
