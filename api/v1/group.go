// Package v1 holds the custom resources that describe a household. The same manifests run on one
// host and in a cluster.
//
// +kubebuilder:object:generate=true
// +groupName=nova.home.arpa
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Group and APIVersion are what manifests and RBAC rules name.
const (
	Group      = "nova.home.arpa"
	APIVersion = Group + "/v1"
)

// The kinds.
const (
	KindHousehold       = "Household"
	KindZone            = "Zone"
	KindDevice          = "Device"
	KindSatellite       = "Satellite"
	KindVoiceProfile    = "VoiceProfile"
	KindTTSEngine       = "TTSEngine"
	KindVoiceTraining   = "VoiceTraining"
	KindInferenceEngine = "InferenceEngine"
	KindPerson          = "Person"
	KindApp             = "App"
	KindPanel           = "Panel"
	KindTheme           = "Theme"
	KindRoutine         = "Routine"
	KindCalendar        = "Calendar"
	KindWebhook         = "Webhook"
	KindTariff          = "Tariff"
	KindCamera          = "Camera"
	KindDeviceAdapter   = "DeviceAdapter"
	KindToolServer      = "ToolServer"
	KindChannel         = "Channel"
	KindMonitor         = "Monitor"
	KindAccelerator     = "Accelerator"
)

// HouseholdKinds lists the kinds that describe a household, in the order that a reader would want them.
func HouseholdKinds() []string {
	return []string{
		KindHousehold, KindZone, KindDevice, KindSatellite, KindVoiceProfile, KindTTSEngine, KindInferenceEngine, KindVoiceTraining,
		KindPerson, KindPanel, KindTheme, KindApp, KindRoutine, KindCalendar, KindTariff, KindCamera, KindDeviceAdapter,
		KindToolServer,
		KindChannel, KindMonitor,
		KindWebhook,
	}
}

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: Group, Version: "v1"}

// AddToScheme registers every kind and its list.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Household{}, &HouseholdList{},
		&Zone{}, &ZoneList{},
		&Device{}, &DeviceList{},
		&Satellite{}, &SatelliteList{},
		&VoiceProfile{}, &VoiceProfileList{},
		&TTSEngine{}, &TTSEngineList{},
		&VoiceTraining{}, &VoiceTrainingList{},
		&InferenceEngine{}, &InferenceEngineList{},
		&Person{}, &PersonList{},
		&App{}, &AppList{},
		&Panel{}, &PanelList{},
		&Theme{}, &ThemeList{},
		&Routine{}, &RoutineList{},
		&Calendar{}, &CalendarList{},
		&Webhook{}, &WebhookList{},
		&Tariff{}, &TariffList{},
		&ToolServer{}, &ToolServerList{},
		&Camera{}, &CameraList{},
		&DeviceAdapter{}, &DeviceAdapterList{},
		&Channel{}, &ChannelList{},
		&Monitor{}, &MonitorList{},
		&Accelerator{}, &AcceleratorList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
