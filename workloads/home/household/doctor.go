package household

import (
	"cmp"
	"path/filepath"
	"slices"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/manifest"
)

// Examine checks the manifests, and what turn has said of the engines and satellites.
func (s *Service) Examine() []*doctor.Check {
	compiled := s.State.Compiled.Now()
	if compiled == nil {
		waiting := doctor.Manifests.Whole().Failed("Home has not been given any.").Remedy("Wait a moment. In a cluster, check that the operator runs.")
		return doctor.Complete([]*doctor.Check{waiting}, "It needs the manifests.", doctor.Engines, doctor.Satellites)
	}
	h := s.health(compiled)
	verdicts := h.verdicts()
	return slices.Concat(examineManifests(compiled.Spec.Source), h.examineEngines(verdicts), h.examineSatellites(verdicts))
}

func examineManifests(source *resourcesv1.WatchResponse) (checks []*doctor.Check) {
	for _, problem := range source.GetProblems() {
		checks = append(checks, doctor.Manifests.Of(cmp.Or(problem.GetName(), filepath.Base(problem.GetFile()))).Explained("Refused: "+manifest.Describe(problem), "correct it, and try it with nova validate"))
	}
	if len(checks) == 0 {
		return []*doctor.Check{doctor.Manifests.Whole().Passed("None is refused.")}
	}
	return checks
}

const turnSilentWhy = "It needs turn, which is not reporting."

func (h health) examineEngines(verdicts []*resourcesv1.Verdict) (checks []*doctor.Check) {
	for _, engine := range h.compiled.Settings.GetEngines() {
		about, reported := doctor.Engines.Of(engine.GetName()), h.engine(engine.GetKind(), engine.GetName())
		// The stand-by voice has no manifest, and so no verdict.
		ready, message := reported.GetAnswering(), reported.GetProblem()
		if i := slices.IndexFunc(verdicts, func(v *resourcesv1.Verdict) bool {
			return v.GetKind() == engine.GetKind() && v.GetName() == engine.GetName()
		}); i >= 0 && !verdicts[i].GetReady() {
			ready, message = false, verdicts[i].GetMessage()
		}
		const look = "If that lasts, look at Nova's log, or in a cluster at kubectl get nova -o wide."
		switch standsBy := engine.GetDuty() == householdv1.Duty_DUTY_STANDS_BY; {
		case !engine.GetActive() && !standsBy:
			checks = append(checks, about.Unused("It is not the household's choice for %s.", engine.GetRole()))
		case h.voice == nil:
			checks = append(checks, about.Unchecked(turnSilentWhy))
		case !ready && engine.GetActive():
			checks = append(checks, about.Explained("The "+engine.GetRole()+" engine is not ready: "+cmp.Or(message, "it is starting"), look))
		case !ready:
			checks = append(checks, about.Warning("It does not answer (%s), so no voice stands by.", cmp.Or(message, "it is starting")).Remedy(look))
		case message != "":
			checks = append(checks, about.Warning("It answers for %s, but: %s.", engine.GetRole(), message).Remedy(look))
		default:
			checks = append(checks, about.Passed("It answers for %s.", engine.GetRole()))
		}
	}
	if len(checks) == 0 {
		return []*doctor.Check{doctor.Engines.Whole().Unused("The household has none.")}
	}
	return checks
}

func (h health) examineSatellites(verdicts []*resourcesv1.Verdict) (checks []*doctor.Check) {
	for _, verdict := range verdicts {
		switch about := doctor.Satellites.Of(verdict.GetName()); {
		case verdict.GetKind() != v1.KindSatellite:
		case h.voice == nil:
			checks = append(checks, about.Unchecked(turnSilentWhy))
		case !verdict.GetReady():
			checks = append(checks, about.Explained(verdict.GetMessage(), "check its power, its network and its sound devices"))
		case verdict.GetMessage() != "":
			checks = append(checks, about.Warning("It is connected, but: %s.", verdict.GetMessage()).Remedy("Check the light strip that its manifest names."))
		default:
			checks = append(checks, about.Passed("It is connected, and reports no fault."))
		}
	}
	if len(checks) == 0 {
		return []*doctor.Check{doctor.Satellites.Whole().Unused("The household has none.")}
	}
	return checks
}
