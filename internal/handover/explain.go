package handover

import (
	"cmp"
	"fmt"

	v1 "nova.home.arpa/nova/api/v1"
)

// Explained adds who speaks, and why. The problem is the resident engine's, if it has one.
func Explained(status v1.VoiceStatus, speaking, problem string) v1.VoiceStatus {
	status.Speaking = speaking
	switch speaking {
	case "":
		status.Message = "no voice answers"
	case v1.StandByVoice:
		status.Message = "the stand-by voice answers"
	default:
		status.Message = speaking + " answers"
	}
	status.Message += because(status, problem)
	if status.RolledBack != nil {
		status.Message += "; " + Rollback(status)
	}
	return status
}

func because(status v1.VoiceStatus, problem string) string {
	if status.Resident == nil {
		return ": " + status.Failure
	}
	name, detail := status.Resident.Name, ""
	if problem != "" {
		detail = " (" + problem + ")"
	}
	switch phase := status.Phase; {
	case phase == v1.VoiceDraining && status.Speaking == name:
		return " until the stand-by voice can take over"
	case phase == v1.VoiceDraining:
		return fmt.Sprintf(" while %s finishes its replies", name)
	case phase == v1.VoiceUnloading:
		return fmt.Sprintf(" while %s unloads", name)
	case status.Speaking == name:
		return ""
	case phase == v1.VoiceLoading:
		return fmt.Sprintf(" while %s loads%s", name, detail)
	case phase == v1.VoiceWarming:
		return fmt.Sprintf(" while %s warms", name)
	case phase == v1.VoiceFailed:
		return fmt.Sprintf(": %s failed (%s)", name, status.Failure)
	default:
		return fmt.Sprintf(": %s cannot (%s)", name, cmp.Or(problem, "it is starting"))
	}
}

// Rollback words a status's rollback, with the remedy.
func Rollback(status v1.VoiceStatus) string {
	from, to := status.RolledBack.From.Name, "its earlier spec"
	if status.LastGood != nil && status.LastGood.Name != from {
		to = status.LastGood.Name
	}
	return fmt.Sprintf("%s was rolled back to %s (%s); change its spec, or choose it anew, to try again", from, to, status.RolledBack.Reason)
}

// Resting is the reason of an engine that is not chosen.
const Resting = "Resting"

// Standing is a declared engine's readiness where the change decides it. The reason is empty where
// the engine's own health does.
func Standing(status v1.VoiceStatus, engine v1.VoiceEngine) (ready bool, reason, message string) {
	switch {
	case status.RolledBack != nil && Same(&status.RolledBack.From, &engine):
		return false, "RolledBack", Rollback(status)
	case Same(Loaded(status), &engine), engine.Spec.Hosted == nil:
		return false, "", ""
	case engine.Name == status.Chosen:
		return false, "Starting", "it loads once the engine before it is gone"
	case status.Resident != nil && engine.Name == status.Resident.Name && status.RolledBack != nil:
		return false, "", ""
	default:
		return true, Resting, "it is not chosen, and holds no memory"
	}
}
