package config

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// These stand in while no manifest, and so no schema default, applies.
const (
	defaultAssistantName   = "Nova"
	defaultTranscriptHours = 24
	defaultFollowUpSeconds = 10
	defaultDuckPercent     = 30
	defaultJournalDays     = 90
)

// RoleSynthesis is the role of every TTSEngine.
const RoleSynthesis = "synthesis"

func (c *Compiled) compileSettings() {
	household := &c.Spec.Household
	verdict := &resourcesv1.Verdict{}
	if household.Name != "" {
		verdict = c.judge(v1.KindHousehold, household, "Connected")
		verdict.StatusJson = statusJSON(v1.HouseholdStatus{Zones: int32(len(c.Zones)), Devices: int32(len(c.Imports))})
	}
	var err error
	if c.Location, err = time.LoadLocation(cmp.Or(household.Spec.TimeZone, c.Learned.TimeZone)); err != nil {
		Fail(verdict, "BadTimeZone", "%v; set spec.timeZone to an IANA name such as Europe/Lisbon", err)
		if c.Location, err = time.LoadLocation(c.Learned.TimeZone); err != nil {
			c.Location = time.UTC
		}
	}
	c.requireTheme(verdict, "spec.panels.theme", household.Spec.Panels.Theme)
	retention := household.Spec.Retention
	c.Settings = &householdv1.Settings{
		HouseholdName:       cmp.Or(household.Spec.DisplayName, c.Learned.Name, "Home"),
		TimeZone:            c.Location.String(),
		TemperatureUnit:     cmp.Or(household.Spec.Units.Temperature.Symbol(), c.Learned.TemperatureUnit, v1.Celsius.Symbol()),
		TranscriptRetention: durationpb.New(time.Duration(*cmp.Or(retention.TranscriptHours, new(int32(defaultTranscriptHours)))) * time.Hour),
		JournalRetention:    durationpb.New(time.Duration(cmp.Or(retention.JournalDays, defaultJournalDays)) * 24 * time.Hour),
	}
	if server := household.Spec.WyomingServer; server != nil {
		c.Settings.WyomingServer = &householdv1.WyomingServer{Port: uint32(server.Port), AllowFrom: server.AllowFrom}
		if c.requireZone(verdict, "spec.wyomingServer.zone", server.Zone) {
			c.Settings.WyomingServer.Zone = server.Zone
		}
	}
	c.Settings.Wakeless = map[string]string{}
	for _, zone := range c.Spec.Zones {
		if zone.Spec.Wakeless != "" {
			c.Settings.Wakeless[zone.Name] = string(zone.Spec.Wakeless)
		}
	}
	c.compileSatellites()
	c.compileTrainings()
	c.compileInferenceEngines(verdict)
	c.compileVoice(verdict)
}

// maxSatellites bounds the audio streams that turn is asked to serve.
const maxSatellites = 64

func (c *Compiled) compileSatellites() {
	for i := range c.Spec.Satellites {
		satellite := &c.Spec.Satellites[i]
		verdict := c.judge(v1.KindSatellite, satellite, "Connected")
		if i >= maxSatellites {
			Fail(verdict, "TooManySatellites", "a household has at most %d satellites; delete another first", maxSatellites)
			continue
		}
		c.requireZone(verdict, "spec.zone", satellite.Spec.Zone)
		c.Settings.Satellites = append(c.Settings.Satellites, &householdv1.Satellite{Name: satellite.Name, Zone: satellite.Spec.Zone, Dial: dialOf(satellite.Spec)})
	}
}

func dialOf(spec v1.SatelliteSpec) *householdv1.Dial {
	dial := &householdv1.Dial{}
	if dial.Protocol, dial.Address = spec.Dial(); dial.GetProtocol() == "" {
		return nil
	}
	if device := spec.ESPHome; device != nil {
		dial.Secret, dial.ReplyAddress = device.EncryptionKeySecretRef.Path(), device.ReplyAddress
	}
	return dial
}

func (c *Compiled) compileInferenceEngines(household *resourcesv1.Verdict) {
	for i := range c.Spec.InferenceEngines {
		engine := &c.Spec.InferenceEngines[i]
		c.addEngine(v1.KindInferenceEngine, engine, string(engine.Spec.Role), engine.Spec.EngineSource)
	}
	for _, role := range []v1.EngineRole{v1.RoleRecognition, v1.RoleLanguage, v1.RoleSpeaker, v1.RoleEmbedding} {
		if named := c.Spec.Household.Spec.Engines.For(role); !c.activate(string(role), named, string(role)) && named != "" {
			Fail(household, "EngineMissing", "spec.engines.%s is %q, and no InferenceEngine with that role has that name", role, named)
		}
	}
}

func (c *Compiled) compileVoice(household *resourcesv1.Verdict) {
	var engines, profiles []string
	for i := range c.Spec.TTSEngines {
		engine := &c.Spec.TTSEngines[i]
		c.addEngine(v1.KindTTSEngine, engine, RoleSynthesis, engine.Spec.EngineSource)
		engines = append(engines, engine.Name)
	}
	for i := range c.Spec.VoiceProfiles {
		profile := &c.Spec.VoiceProfiles[i]
		verdict := c.judge(v1.KindVoiceProfile, profile, "Usable")
		if named := profile.Spec.TTSEngine; named != "" && !slices.Contains(engines, named) {
			Fail(verdict, "EngineMissing", "spec.ttsEngine is %q, and there is no such TTSEngine", named)
		}
		profiles = append(profiles, profile.Name)
	}
	var active v1.VoiceProfileSpec
	named := c.Spec.Household.Spec.VoiceProfile
	if i := slices.Index(profiles, v1.Choose(named, v1.DefaultVoiceProfile, profiles)); i >= 0 {
		active = c.Spec.VoiceProfiles[i].Spec
	} else if named != "" {
		Fail(household, "ProfileMissing", "spec.voiceProfile is %q, and there is no such VoiceProfile", named)
	}
	c.activate(RoleSynthesis, active.TTSEngine, v1.DefaultTTSEngine)
	c.assignDuties()
	c.Settings.Profile = &householdv1.Profile{
		AssistantName: cmp.Or(active.AssistantName, defaultAssistantName), WakeWords: active.WakeWords,
		Pronouns: active.Pronouns, Style: active.Style, Voice: active.Voice, VoiceSettings: active.Settings,
		Vocabulary: active.Recognition.Vocabulary, SuppressNoise: active.Recognition.SuppressNoise, Shadow: active.Shadow,
		DuckBy:   1 - float64(*cmp.Or(active.DuckPercent, new(int32(defaultDuckPercent))))/100,
		FollowUp: durationpb.New(time.Duration(*cmp.Or(active.FollowUpSeconds, new(int32(defaultFollowUpSeconds)))) * time.Second),
	}
	if len(active.WakeWords) == 0 {
		c.Settings.Profile.WakeWords = []string{c.Settings.GetProfile().GetAssistantName()}
	}
}

func (c *Compiled) addEngine(kind string, object v1.Object, role string, source v1.EngineSource) {
	c.judge(kind, object, "Answering")
	c.Settings.Engines = append(c.Settings.Engines, c.engine(kind, object.GetName(), role, source))
}

func (c *Compiled) engine(kind, name, role string, source v1.EngineSource) *householdv1.Engine {
	engine := &householdv1.Engine{Kind: kind, Name: name, Role: role, Protocol: string(v1.ProtocolNova)}
	if external := source.External; external != nil {
		engine.Protocol, engine.Addresses = string(external.Protocol), []string{external.Address}
		engine.Model, engine.Secret = external.Model, external.APIKeySecretRef.Path()
	}
	if source.Hosted == nil {
		return engine
	}
	route := c.Spec.Route(kind, name)
	engine.Model, engine.Addresses, engine.Problem = source.Hosted.Model, slices.Clone(route.GetAddresses()), route.GetProblem()
	if source.Hosted.Runtime == v1.RuntimeLlamaServer {
		engine.Protocol = string(v1.ProtocolOpenAI)
		for i, address := range engine.GetAddresses() {
			engine.Addresses[i] = "http://" + address + "/v1"
		}
	}
	return engine
}

// activate marks the engine that a role uses, and reports whether there is one.
func (c *Compiled) activate(role, named, customary string) bool {
	var names []string
	var candidates []*householdv1.Engine
	for _, engine := range c.Settings.GetEngines() {
		if engine.GetRole() == role {
			names, candidates = append(names, engine.GetName()), append(candidates, engine)
		}
	}
	i := slices.Index(names, v1.Choose(named, customary, names))
	if i >= 0 {
		candidates[i].Active = true
	}
	return i >= 0
}
