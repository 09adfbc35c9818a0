package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	healthv1 "nova.home.arpa/nova/api/proto/nova/health/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

// roles have what people call each engine, and what is lost with it.
var roles = map[string]struct{ name, loss string }{
	string(v1.RoleRecognition): {"Hearing", "Nova cannot hear. Typing and the controls work."},
	config.RoleSynthesis:       {"Speaking", "Nova cannot speak. Commands work."},
	string(v1.RoleSpeaker):     {"Telling voices apart", "Every voice is unknown to Nova. Commands work."},
	string(v1.RoleEmbedding):   {"Searching by meaning", "Facts and documents are found by their words alone."},
	string(v1.RoleLanguage):    {"Language model", "Not answering, so Nova understands only plain commands."},
}

func satellites(verdicts []*resourcesv1.Verdict) []*healthv1.Check {
	var checks []*healthv1.Check
	for _, verdict := range verdicts {
		if verdict.GetKind() != v1.KindSatellite {
			continue
		}
		check := &healthv1.Check{Part: healthv1.Part_PART_SATELLITE, Name: house.Label(verdict.GetName()) + " satellite", Level: down}
		switch {
		case verdict.GetReady():
			check.Level, check.Summary = well, "Connected."
		case verdict.GetReason() == "Disconnected":
			check.Summary = "Not connected. Check its power and its network."
		case verdict.GetReason() == "SoundDeviceLost":
			check.Summary = "Its microphone or loudspeaker is missing. Check the plugs."
		default:
			check.Summary = "Not working. The workspace says why."
		}
		checks = append(checks, check)
	}
	return checks
}

func engines(all []*workspacev1.Engine) []*healthv1.Check {
	var checks []*healthv1.Check
	for _, engine := range all {
		if !engine.GetActive() {
			continue
		}
		role := roles[engine.GetRole()]
		check := &healthv1.Check{Part: healthv1.Part_PART_ENGINE, Name: cmp.Or(role.name, house.Label(engine.GetRole())+" engine"), Level: well, Summary: "Answering."}
		switch {
		case !engine.GetAnswering() && engine.GetRole() == config.RoleSynthesis && slices.ContainsFunc(all, standsIn):
			check.Level, check.Summary = strained, "Another voice answers in place of the chosen one. The workspace says why."
		case !engine.GetAnswering():
			check.Level, check.Summary = down, cmp.Or(role.loss, "Not answering.")
		case engine.GetProblem() != "":
			check.Level, check.Summary = strained, "Answering, but not as it was set up to. The workspace says why."
		}
		checks = append(checks, check)
	}
	return checks
}

// standsIn reports whether an engine speaks for the chosen one. Of those that answer, only a hosted
// one that is not chosen has no place.
func standsIn(engine *workspacev1.Engine) bool {
	return engine.GetRole() == config.RoleSynthesis && engine.GetAnswering() && engine.GetPlace() == ""
}

func hosts(all []*workspacev1.Host) []*healthv1.Check {
	var checks []*healthv1.Check
	for _, host := range all {
		check := &healthv1.Check{Part: healthv1.Part_PART_HOST, Name: host.GetName(), Level: well, Summary: "Running well."}
		if cores := float64(host.GetCores()); host.Load != nil && cores > 0 {
			share := host.GetLoad() / cores
			check.Figures = append(check.Figures, &healthv1.Figure{Label: "Load", Text: fmt.Sprintf("%.0f%%", share*100), Share: new(min(share, 1))})
		}
		check.Figures = slices.Concat(check.Figures, space("Memory", host.GetMemory()), space("Disk", host.GetDisk()))
		problems := slices.Clone(host.GetProblems())
		for _, card := range host.GetCards() {
			check.Figures = append(check.Figures, space("Graphics memory", card.GetMemory())...)
			if problem := card.GetProblem(); problem != "" && !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
		if len(problems) > 0 {
			check.Level, check.Summary = strained, strings.Join(problems, " ")
			if host.GetCores() == 0 {
				check.Level = unknown
			}
		}
		checks = append(checks, check)
	}
	return checks
}

// space gives no figure for what is not known.
func space(label string, of *workspacev1.Space) []*healthv1.Figure {
	if of.GetTotalMib() == 0 {
		return nil
	}
	size := func(mib uint32) string { return humanize.IBytes(uint64(mib) << 20) }
	figure := &healthv1.Figure{Label: label, Text: size(of.GetTotalMib())}
	if of.UsedMib != nil {
		figure.Text = size(of.GetUsedMib()) + " of " + figure.GetText()
		figure.Share = new(min(float64(of.GetUsedMib())/float64(of.GetTotalMib()), 1))
	}
	return []*healthv1.Figure{figure}
}
