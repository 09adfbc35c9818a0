package household

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/version"
	"nova.home.arpa/nova/workloads/home/config"
)

// voiceStaleAfter is three of turn's reports.
const voiceStaleAfter = 15 * time.Second

const turnSilent = "turn is not reporting"

type voiceReport struct {
	*householdv1.ReportVoiceRequest
	at time.Time
}

// health is everything that a verdict depends on, at one moment.
type health struct {
	compiled *config.Compiled
	house    *house.House
	// voice is nil while turn is silent.
	voice *householdv1.ReportVoiceRequest
	// stripProblem and recorded may be nil.
	recorded     func(voice string) string
	stripProblem func(satellite string) string
	judges       []func(*resourcesv1.Verdict)
}

func (s *Service) health(compiled *config.Compiled) health {
	h := health{compiled: compiled, house: s.State.House.Now(), stripProblem: s.StripProblem, recorded: s.Recorded, judges: s.Judges}
	if report := s.voice.Now(); time.Since(report.at) < voiceStaleAfter {
		h.voice = report.ReportVoiceRequest
	}
	return h
}

// verdicts adds what is live to what was compiled.
func (h health) verdicts() []*resourcesv1.Verdict {
	verdicts := make([]*resourcesv1.Verdict, len(h.compiled.Verdicts))
	link, voice := h.house.Link(), h.voiceStatus()
	for i, compiled := range h.compiled.Verdicts {
		verdict := proto.CloneOf(compiled)
		verdicts[i] = verdict
		switch kind := verdict.GetKind(); {
		case kind == v1.KindDevice && (verdict.GetReason() == config.NotOffered || house.IsAdapted(h.house.Device(verdict.GetName()))):
			if !h.house.Device(verdict.GetName()).GetAvailable() {
				config.Fail(verdict, "Unreachable", "its adapter cannot reach it; check its power, and that its DeviceAdapter is ready")
			}
		case !link.GetUp() && (kind == v1.KindHousehold || kind == v1.KindDevice):
			verdict.Ready, verdict.Reason, verdict.Message = false, "HomeAssistantAway", link.GetProblem()
		case kind == v1.KindDevice && !h.house.Device(verdict.GetName()).GetAvailable():
			config.Fail(verdict, "Unreachable", "Home Assistant cannot reach it; check its power and its integration")
		case kind == v1.KindHousehold && h.voice.GetWyomingProblem() != "":
			config.Fail(verdict, "WyomingNotServed", "%s", h.voice.GetWyomingProblem())
		case kind == v1.KindSatellite:
			h.judgeSatellite(verdict)
		case kind == v1.KindTTSEngine, kind == v1.KindInferenceEngine:
			h.judgeEngine(verdict)
		case kind == v1.KindVoiceProfile:
			h.judgeProfile(verdict)
		}
		h.judgeVoice(verdict, voice)
		for _, judge := range h.judges {
			judge(verdict)
		}
	}
	return verdicts
}

func (h health) judgeSatellite(verdict *resourcesv1.Verdict) {
	connected := h.voice.GetSatellites()
	i := slices.IndexFunc(connected, func(s *householdv1.SatelliteHealth) bool { return s.GetName() == verdict.GetName() })
	switch {
	case h.voice == nil:
		config.Fail(verdict, "Disconnected", turnSilent)
	case i < 0:
		config.Fail(verdict, "Disconnected", "it is not connected; check that nova-satellite runs and can reach Nova")
	case connected[i].GetProblem() != "":
		config.Fail(verdict, cmp.Or(connected[i].GetReason(), "SoundDeviceLost"), "%s", connected[i].GetProblem())
	}
	// A satellite works without its strip.
	if verdict.GetReady() && h.stripProblem != nil {
		verdict.Message = cmp.Or(h.stripProblem(verdict.GetName()), verdict.GetMessage())
	}
}

// engine returns nil when turn has said nothing of it.
func (h health) engine(kind, name string) *householdv1.EngineHealth {
	for _, engine := range h.voice.GetEngines() {
		if engine.GetKind() == kind && engine.GetName() == name {
			return engine
		}
	}
	return nil
}

func (h health) engineProblem(engine *householdv1.EngineHealth) string {
	if h.voice == nil {
		return turnSilent
	}
	return cmp.Or(engine.GetProblem(), "it is starting")
}

var voiceSources = map[enginev1.VoiceSource]v1.VoiceSource{
	enginev1.VoiceSource_VOICE_SOURCE_UNSPECIFIED: v1.VoicePreset,
	enginev1.VoiceSource_VOICE_SOURCE_CLONED:      v1.VoiceCloned,
	enginev1.VoiceSource_VOICE_SOURCE_TRAINED:     v1.VoiceTrained,
}

func (h health) judgeEngine(verdict *resourcesv1.Verdict) {
	engine := h.engine(verdict.GetKind(), verdict.GetName())
	if !engine.GetAnswering() {
		config.Fail(verdict, "NotAnswering", "%s", h.engineProblem(engine))
		return
	}
	verdict.Message = engine.GetProblem()
	var status v1.TTSEngineStatus
	for _, setting := range engine.GetDescription().GetSettings() {
		status.Settings = append(status.Settings, v1.EngineSetting{
			Name: setting.GetName(), Description: setting.GetDescription(), Default: setting.GetDefaultValue(),
			Min: setting.GetMin(), Max: setting.GetMax(), Choices: setting.GetChoices(),
		})
	}
	for _, voice := range engine.GetDescription().GetVoices() {
		status.Voices = append(status.Voices, v1.Voice{Name: voice.GetName(), Language: voice.GetLanguage(), Description: voice.GetDescription()})
	}
	if verdict.GetKind() == v1.KindTTSEngine {
		status.VoiceSource = voiceSources[engine.GetDescription().GetVoiceSource()]
	}
	verdict.StatusJson, _ = json.Marshal(status) // It holds only strings and numbers.
}

// judgeProfile checks a profile's voice and settings against what its engine offers.
func (h health) judgeProfile(verdict *resourcesv1.Verdict) {
	spec := h.compiled.Spec
	var engines []string
	for _, engine := range spec.TTSEngines {
		engines = append(engines, engine.Name)
	}
	for _, profile := range spec.VoiceProfiles {
		name := v1.Choose(profile.Spec.TTSEngine, v1.DefaultTTSEngine, engines)
		offered := h.engine(v1.KindTTSEngine, name).GetDescription()
		if profile.Name != verdict.GetName() || offered == nil {
			continue
		}
		switch voice := profile.Spec.Voice; {
		case voice == "" || slices.ContainsFunc(offered.GetVoices(), func(v *enginev1.Voice) bool { return v.GetName() == voice }):
		case offered.GetVoiceSource() != enginev1.VoiceSource_VOICE_SOURCE_CLONED:
			config.Fail(verdict, "VoiceMissing", "the TTSEngine %q has no voice %q; see its status.voices", name, voice)
		case h.recorded == nil || h.recorded(voice) == "":
			config.Fail(verdict, "VoiceMissing", "there is no recorded voice %q with a usable clip, so the TTSEngine %q speaks in its own; record one in the workspace", voice, name)
		}
		for setting := range profile.Spec.Settings {
			if !slices.ContainsFunc(offered.GetSettings(), func(s *enginev1.Setting) bool { return s.GetName() == setting }) {
				config.Fail(verdict, "SettingUnknown", "spec.settings has one that the TTSEngine %q does not honour; see its status.settings", name)
			}
		}
	}
}

// engineLosses says what the household has lost with each active engine that is not answering.
func (h health) engineLosses() (losses []string, speechReady bool) {
	cost := map[string]string{
		string(v1.RoleRecognition): "Nova cannot hear; typing and the controls work",
		config.RoleSynthesis:       "Nova cannot speak; commands work",
		string(v1.RoleSpeaker):     "Nova cannot tell voices apart; commands work",
		string(v1.RoleEmbedding):   "Facts and documents are found by their words alone",
		string(v1.RoleLanguage):    "The language model is away; commands work",
	}
	answering, voice := map[string]bool{}, h.voiceStatus()
	for _, engine := range h.compiled.Settings.GetEngines() {
		if !engine.GetActive() || voice != nil && engine.GetRole() == config.RoleSynthesis {
			continue
		}
		reported := h.engine(engine.GetKind(), engine.GetName())
		answering[engine.GetRole()] = reported.GetAnswering()
		if !reported.GetAnswering() && cost[engine.GetRole()] != "" {
			losses = append(losses, fmt.Sprintf("%s (%s: %s).", cost[engine.GetRole()], engine.GetName(), h.engineProblem(reported)))
		}
	}
	if voice != nil {
		answering[config.RoleSynthesis] = voice.Speaking != "" && voice.Speaking != v1.StandByVoice
		if loss := voiceLoss(voice); loss != "" {
			losses = append(losses, loss)
		}
	}
	return losses, answering[string(v1.RoleRecognition)] && answering[config.RoleSynthesis]
}

// Verdicts judge the live configuration. There are none before there is one.
func (s *Service) Verdicts() []*resourcesv1.Verdict {
	if compiled := s.State.Compiled.Now(); compiled != nil {
		return s.health(compiled).verdicts()
	}
	return nil
}

// EngineHealth is what turn last said of an engine, with the reason if it is not answering.
func (s *Service) EngineHealth(kind, name string) *householdv1.EngineHealth {
	h := s.health(nil)
	engine := h.engine(kind, name)
	if engine.GetAnswering() {
		return engine
	}
	return &householdv1.EngineHealth{Kind: kind, Name: name, Problem: h.engineProblem(engine), Description: engine.GetDescription()}
}

// GetStatus implements HouseholdService.
func (s *Service) GetStatus(context.Context, *householdv1.GetStatusRequest) (*householdv1.GetStatusResponse, error) {
	compiled, err := s.compiled()
	if err != nil {
		return nil, err
	}
	h := s.health(compiled)
	response := &householdv1.GetStatusResponse{
		Version: version.Version, HouseholdName: compiled.Settings.GetHouseholdName(),
		AssistantName: compiled.Settings.GetProfile().GetAssistantName(),
		Link:          h.house.Link(), Zones: uint32(len(h.house.Zones())), Devices: uint32(len(h.house.Devices())),
		Verdicts: h.verdicts(), Problems: compiled.Spec.Source.GetProblems(),
	}
	response.Losses, response.SpeechReady = h.engineLosses()
	if voice := h.voiceStatus(); voice != nil {
		response.Voice = voice.Message
	}
	if h.voice == nil {
		response.Losses = []string{"Nova cannot take spoken or typed requests, as " + turnSilent + "; the controls work."}
	}
	for _, verdict := range response.GetVerdicts() {
		if verdict.GetKind() == v1.KindDeviceAdapter && verdict.GetReason() == config.AdapterSilent {
			response.Losses = append(response.Losses, fmt.Sprintf("The adapter %s does not answer, so its devices cannot be reached.", verdict.GetName()))
		}
	}
	if s.resourcesError.Now() != nil {
		response.Losses = append(response.Losses, "Manifests cannot be read just now; the last good configuration stays live.")
	}
	for _, lost := range s.Losses {
		if loss := lost(); loss != "" {
			response.Losses = append(response.Losses, loss)
		}
	}
	if err := s.JournalError(); err != nil {
		response.Losses = append(response.Losses, fmt.Sprintf("The journal cannot be written, so sensitive actions are refused; free some disk space (%v).", err))
	}
	return response, nil
}
