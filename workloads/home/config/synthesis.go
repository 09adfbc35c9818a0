package config

import (
	"encoding/json"
	"log/slog"
	"slices"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/handover"
)

// Voice is how far a change of the synthesis engine has come. It is nil where Nova hosts no speech.
func (s *Spec) Voice() *v1.VoiceStatus {
	encoded, status := s.Source.GetVoiceJson(), &v1.VoiceStatus{}
	if len(encoded) == 0 {
		return nil
	}
	if err := json.Unmarshal(encoded, status); err != nil {
		slog.Warn("the voice's status cannot be read, so the chosen engine speaks", "error", err)
		return nil
	}
	return status
}

// ChosenVoice names the TTSEngine that the profile in use asks for, which need not exist.
func (s *Spec) ChosenVoice() string {
	var names []string
	for _, engine := range s.TTSEngines {
		names = append(names, engine.Name)
	}
	return handover.Chosen(&s.Household, s.VoiceProfiles, names)
}

// Route is nil for an engine that is not hosted.
func (s *Spec) Route(kind, name string) *resourcesv1.EngineRoute {
	for _, route := range s.Source.GetRoutes() {
		if route.GetKind() == kind && route.GetName() == name {
			return route
		}
	}
	return nil
}

// assignDuties tells turn each synthesis engine's part. What runs need not be declared: the stand-by
// never is, and the resident engine may be one that the manifests have replaced.
func (c *Compiled) assignDuties() {
	status := c.Spec.Voice()
	if status == nil {
		return
	}
	for _, declared := range c.Spec.TTSEngines {
		engine := c.Settings.Engines[c.voiceIndex(declared.Name)]
		engine.Duty = householdv1.Duty_DUTY_RESTS
		if !engine.GetActive() && handover.OnCPU(declared.Spec.Hosted) != nil {
			// With a load, turn asks for it when someone wants to hear it.
			engine.Load = "on-demand"
		}
	}
	assign := func(running v1.VoiceEngine, duty householdv1.Duty, load string) {
		engine := c.engine(v1.KindTTSEngine, running.Name, RoleSynthesis, running.Spec)
		switch i := c.voiceIndex(running.Name); {
		case running.Spec.Hosted == nil && i < 0:
			return
		case running.Spec.Hosted == nil:
			// A server is called only as its manifest now says.
			engine = c.Settings.Engines[i]
		case i < 0:
			c.Settings.Engines = append(c.Settings.Engines, engine)
		default:
			engine.Active, c.Settings.Engines[i] = c.Settings.Engines[i].GetActive(), engine
		}
		engine.Duty, engine.Load = duty, load
	}
	if resident := handover.Loaded(*status); resident != nil {
		duty := householdv1.Duty_DUTY_SPEAKS
		if status.Phase == v1.VoiceDraining {
			duty = householdv1.Duty_DUTY_DRAINS
		}
		assign(*resident, duty, handover.Load(*status))
	}
	if status.StandBy {
		assign(v1.VoiceEngine{Name: v1.StandByVoice, Spec: handover.SmallVoice()}, householdv1.Duty_DUTY_STANDS_BY, v1.StandByVoice)
	}
}

func (c *Compiled) voiceIndex(name string) int {
	return slices.IndexFunc(c.Settings.GetEngines(), func(e *householdv1.Engine) bool { return e.GetRole() == RoleSynthesis && e.GetName() == name })
}
