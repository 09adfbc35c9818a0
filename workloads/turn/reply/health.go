package reply

import (
	"slices"
	"strconv"
	"strings"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	healthv1 "nova.home.arpa/nova/api/proto/nova/health/v1"
)

// Cameras says whether each records, and what is wrong with one that should.
func (w Writer) Cameras(cameras []*camerav1.Camera) []string {
	var sentences []string
	for _, camera := range cameras[:min(len(cameras), maxNames)] {
		name, health := camera.GetName(), camera.GetHealth()
		if !w.Lang.Mentions(name, w.Lang.Say("one.camera")) {
			name = w.Lang.Say("camera.named", name)
		}
		key := "camera." + strings.ToLower(strings.TrimPrefix(health.GetState().String(), "STATE_"))
		if health.GetState() == camerav1.State_STATE_READY && !camera.GetRecords() {
			key = "camera.live"
		}
		state := w.Lang.Say(w.first(key, "camera.failed"), w.the(name))
		if health.GetProblem() == "" {
			sentences = append(sentences, w.Say("camera.state", state))
		} else {
			sentences = append(sentences, w.Say("camera.problem", state, health.GetProblem()))
		}
	}
	return w.withRest(sentences, len(cameras))
}

func (w Writer) withRest(sentences []string, total int) []string {
	if more := total - len(sentences); more > 0 {
		return append(sentences, w.Say("timer.others", strconv.Itoa(more)))
	}
	return sentences
}

// Checks reads out the first few.
func (w Writer) Checks(checks []*healthv1.Check) []string {
	sentences := make([]string, min(len(checks), fewNames))
	for i := range sentences {
		sentences[i] = w.Say("health.check", checks[i].GetName(), checks[i].GetSummary())
	}
	return w.withRest(sentences, len(checks))
}

// Hosts says how each of the first few is, and how much of it is taken.
func (w Writer) Hosts(hosts []*healthv1.Check) []string {
	sentences := w.Checks(hosts)
	for i, host := range hosts[:min(len(hosts), fewNames)] {
		var shares []string
		for _, figure := range host.GetFigures() {
			if figure.Share != nil {
				shares = append(shares, w.Lang.Say("health.share", strings.ToLower(figure.GetLabel()), w.measure(100*figure.GetShare(), 0, "%")))
			}
		}
		if shares != nil {
			sentences[i] += " " + w.Say("health.shares", w.list(shares, "and", maxNames))
		}
	}
	return sentences
}

// Health tells what is wrong, and does not vouch for what Nova cannot see.
func (w Writer) Health(checks []*healthv1.Check) []string {
	troubled := slices.DeleteFunc(slices.Clone(checks), func(check *healthv1.Check) bool { return check.GetLevel() < healthv1.Level_LEVEL_STRAINED })
	if len(troubled) > 0 {
		return append([]string{w.Say("health.troubled")}, w.Checks(troubled)...)
	}
	var unknown []string
	for _, check := range checks {
		if check.GetLevel() != healthv1.Level_LEVEL_WELL {
			unknown = append(unknown, check.GetName())
		}
	}
	if unknown == nil {
		return []string{w.Say("health.well")}
	}
	return []string{w.Say("health.well"), w.Say("health.unknown", w.list(unknown, "or", fewNames))}
}
