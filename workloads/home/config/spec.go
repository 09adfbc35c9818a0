// Package config compiles manifests and what Home Assistant holds into the house.
package config

import (
	"cmp"
	"encoding/json"
	"slices"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// Spec is a household's manifests, each kind in order of name.
type Spec struct {
	// Source is what the spec was read from.
	Source *resourcesv1.WatchResponse
	// Household is the zero value when none is declared.
	Household        v1.Household
	Zones            []v1.Zone
	Devices          []v1.Device
	Satellites       []v1.Satellite
	VoiceProfiles    []v1.VoiceProfile
	TTSEngines       []v1.TTSEngine
	VoiceTrainings   []v1.VoiceTraining
	InferenceEngines []v1.InferenceEngine
	People           []v1.Person
	Apps             []v1.App
	Panels           []v1.Panel
	Themes           []v1.Theme
	Routines         []v1.Routine
	Calendars        []v1.Calendar
	ToolServers      []v1.ToolServer
	Channels         []v1.Channel
	Monitors         []v1.Monitor
	Webhooks         []v1.Webhook
	Tariffs          []v1.Tariff
	Cameras          []v1.Camera
	DeviceAdapters   []v1.DeviceAdapter

	unreadable []*resourcesv1.Verdict
}

// Read decodes resources. It passes over kinds that home has no part in.
func Read(source *resourcesv1.WatchResponse) *Spec {
	spec := &Spec{Source: source}
	byName := func(a, b *resourcesv1.Object) int { return cmp.Compare(a.GetName(), b.GetName()) }
	for _, object := range slices.SortedFunc(slices.Values(source.GetObjects()), byName) {
		var err error
		switch object.GetKind() {
		case v1.KindHousehold:
			err = decode(object, &spec.Household)
		case v1.KindZone:
			err = decodeOnto(object, &spec.Zones)
		case v1.KindDevice:
			err = decodeOnto(object, &spec.Devices)
		case v1.KindSatellite:
			err = decodeOnto(object, &spec.Satellites)
		case v1.KindVoiceProfile:
			err = decodeOnto(object, &spec.VoiceProfiles)
		case v1.KindTTSEngine:
			err = decodeOnto(object, &spec.TTSEngines)
		case v1.KindInferenceEngine:
			err = decodeOnto(object, &spec.InferenceEngines)
		case v1.KindVoiceTraining:
			err = decodeOnto(object, &spec.VoiceTrainings)
		case v1.KindRoutine:
			err = decodeOnto(object, &spec.Routines)
		case v1.KindCalendar:
			err = decodeOnto(object, &spec.Calendars)
		case v1.KindToolServer:
			err = decodeOnto(object, &spec.ToolServers)
		case v1.KindChannel:
			err = decodeOnto(object, &spec.Channels)
		case v1.KindMonitor:
			err = decodeOnto(object, &spec.Monitors)
		case v1.KindWebhook:
			err = decodeOnto(object, &spec.Webhooks)
		case v1.KindTariff:
			err = decodeOnto(object, &spec.Tariffs)
		case v1.KindCamera:
			err = decodeOnto(object, &spec.Cameras)
		case v1.KindDeviceAdapter:
			err = decodeOnto(object, &spec.DeviceAdapters)
		case v1.KindPerson:
			err = decodeOnto(object, &spec.People)
		case v1.KindApp:
			err = decodeOnto(object, &spec.Apps)
		case v1.KindPanel:
			err = decodeOnto(object, &spec.Panels)
		case v1.KindTheme:
			err = decodeOnto(object, &spec.Themes)
		}
		if err != nil {
			spec.unreadable = append(spec.unreadable, &resourcesv1.Verdict{
				Kind: object.GetKind(), Name: object.GetName(), Generation: object.GetGeneration(),
				Reason: "Unreadable", Message: err.Error(),
			})
		}
	}
	return spec
}

func decode(object *resourcesv1.Object, into v1.Object) error {
	if err := json.Unmarshal(object.GetJson(), into); err != nil {
		return err
	}
	into.SetName(object.GetName())
	into.SetGeneration(object.GetGeneration())
	return nil
}

func decodeOnto[T any, P interface {
	*T
	v1.Object
}](object *resourcesv1.Object, list *[]T) error {
	var decoded T
	err := decode(object, P(&decoded))
	if err == nil {
		*list = append(*list, decoded)
	}
	return err
}
