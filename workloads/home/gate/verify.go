package gate

import (
	"errors"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
)

const (
	// A device has verifyWindow and maxReads to show the wanted value.
	verifyWindow = 8 * time.Second
	maxReads     = 20
	// The first reads follow state events at once; the rest are spread over what remains of the
	// window, so that a chatty device cannot use them up before it arrives.
	eagerReads = 10
	// patience is how long a reply waits on a device that says it is moving, or gives no sign.
	patience = 400 * time.Millisecond
)

// check follows one sent outcome to its verdict.
type check struct {
	outcome *housev1.Outcome
	// seen is the device as it was last read.
	seen     *housev1.Device
	deadline time.Time
	reads    int
	nextRead time.Time
	// delivered is set once the call is known to have left: Home Assistant answered, or the device changed.
	delivered bool
	// mustRead asks for a read although the device has not changed.
	mustRead bool
	// giveUp is when to stop waiting for a device that is moving or signless; zero when it is neither.
	giveUp time.Time
}

func (c *check) open() bool { return c.outcome.GetVerdict() == pending }

func (c *check) end(verdict housev1.Verdict, reason string) {
	c.outcome.Verdict, c.outcome.Reason = verdict, reason
}

// answered takes Home Assistant's answer to the call. One that never came proves nothing either
// way, so reading goes on.
func (c *check) answered(err error) {
	if !c.open() {
		return
	}
	if refusal, refused := errors.AsType[*hass.RefusedError](err); refused {
		c.end(housev1.Verdict_VERDICT_REFUSED, refusal.Reason)
	} else if errors.Is(err, hass.ErrNotSent) && house.IsAdapted(c.seen) {
		c.end(housev1.Verdict_VERDICT_UNREACHABLE, adapterDown)
	} else if errors.Is(err, hass.ErrNotSent) {
		c.end(housev1.Verdict_VERDICT_UNREACHABLE, linkDown)
	}
	c.delivered, c.mustRead = true, true
}

// observe reads the device if a read is due, and ends the check if it can.
func (c *check) observe(view *house.House, now time.Time) {
	device := view.Device(c.outcome.GetDevice())
	changed := device != c.seen
	last := !now.Before(c.deadline) || !c.giveUp.IsZero() && !now.Before(c.giveUp)
	eager := (changed || c.mustRead) && !now.Before(c.nextRead) && c.reads < maxReads-1
	if !c.open() || !last && !eager {
		return
	}
	c.seen, c.mustRead, c.delivered = device, false, c.delivered || changed
	if c.reads++; c.reads >= eagerReads {
		c.nextRead = now.Add(c.deadline.Sub(now) / time.Duration(max(maxReads-c.reads, 1)))
	}
	capability := house.Capability(device, c.outcome.GetCapability())
	switch verdict, reason := read(view, c.outcome); {
	case last, device.GetAssumed(), verdict == housev1.Verdict_VERDICT_VERIFIED, verdict == housev1.Verdict_VERDICT_UNREACHABLE:
		c.end(verdict, reason)
	case !slowOrSignless(device, capability):
		c.giveUp = time.Time{}
	case c.giveUp.IsZero():
		c.giveUp = now.Add(patience)
	}
}

// slowOrSignless picks out what is not worth the whole window. A lock is: it takes seconds, and
// "locking" is not what someone going to bed wants to hear.
func slowOrSignless(device *housev1.Device, capability *housev1.Capability) bool {
	if capability.GetShape() == housev1.Shape_SHAPE_COMMAND {
		return capability.GetValue() == nil && capability.GetName() != house.Stop
	}
	return device.GetMoving() && capability.GetName() != house.Locked
}

// read gives the verdict that the present state supports, and notes the value.
func read(view *house.House, outcome *housev1.Outcome) (housev1.Verdict, string) {
	device := view.Device(outcome.GetDevice())
	if !view.Live(device) {
		return housev1.Verdict_VERDICT_UNVERIFIED, "the connection to Home Assistant was lost"
	}
	capability := house.Capability(device, outcome.GetCapability())
	outcome.After = capability.GetValue()
	var done bool
	switch {
	case !device.GetAvailable():
		return housev1.Verdict_VERDICT_UNREACHABLE, ""
	case device.GetAssumed():
		return housev1.Verdict_VERDICT_UNVERIFIED, "it does not report back"
	case capability.GetShape() != housev1.Shape_SHAPE_COMMAND:
		done = house.Holds(capability, outcome.GetWanted()) && !device.GetMoving()
	case capability.GetName() == house.Stop:
		done = !device.GetMoving()
	default:
		done = outcome.GetAfter() != nil && !proto.Equal(outcome.GetAfter(), outcome.GetBefore())
	}
	switch {
	case done:
		return housev1.Verdict_VERDICT_VERIFIED, ""
	case device.GetMoving():
		return housev1.Verdict_VERDICT_MOVING, ""
	default:
		return housev1.Verdict_VERDICT_UNVERIFIED, "it did not report the change"
	}
}

// verify returns once every check has a verdict, with the time at which the calls were first known
// to have arrived. It reads while the calls are still out, because a handler may answer long after
// its device has.
func (g *Gate) verify(checks []*check, answers <-chan []error) (delivered time.Time) {
	// The tick wakes reads that were put off, and deadlines.
	tick := time.NewTicker(patience / 8)
	defer tick.Stop()
	for {
		view, changed := g.house.Get()
		now := time.Now()
		for _, c := range checks {
			c.observe(view, now)
			if c.delivered && delivered.IsZero() {
				delivered = now
			}
		}
		if !slices.ContainsFunc(checks, (*check).open) {
			return delivered
		}
		select {
		case errs := <-answers:
			for i, c := range checks {
				c.answered(errs[i])
			}
		case <-changed:
		case <-tick.C:
		}
	}
}
