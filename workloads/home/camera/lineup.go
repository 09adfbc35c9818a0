package camera

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

// camera is a Camera, or one of Home Assistant's that no Camera names.
type camera struct {
	id   string
	spec v1.CameraSpec
	// device is nil for an RTSP camera, and for an entity that is not in the house.
	device *housev1.Device
}

func lineup(compiled *config.Compiled, view *house.House) (cameras []camera) {
	devices := map[string]*housev1.Device{}
	for _, device := range view.Devices() {
		if device.GetKind() == house.KindCamera {
			devices[device.GetEntityId()] = device
		}
	}
	var unnamed v1.CameraViewers
	for _, declared := range compiled.Spec.Cameras {
		cameras = append(cameras, camera{declared.Name, declared.Spec, devices[declared.Spec.Entity]})
		// Its entity may have been renamed, and so be one of those below. That must not show it to more people.
		if declared.Spec.Entity != "" && devices[declared.Spec.Entity] == nil && declared.Spec.Viewers == v1.ViewersAdults {
			unnamed = v1.ViewersAdults
		}
	}
	declared := cameras
	for _, device := range devices {
		taken := func(c camera) bool { return c.device == device || c.id == device.GetId() }
		if device.GetShown() && !slices.ContainsFunc(declared, taken) {
			cameras = append(cameras, camera{device.GetId(), v1.CameraSpec{Entity: device.GetEntityId(), Viewers: unnamed}, device})
		}
	}
	slices.SortFunc(cameras, func(a, b camera) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.name()), strings.ToLower(b.name())), cmp.Compare(a.id, b.id))
	})
	return cameras
}

func (c camera) name() string {
	return cmp.Or(c.spec.DisplayName, c.device.GetName(), strings.ToUpper(c.id[:1])+strings.NewReplacer("-", " ", ".", " ").Replace(c.id[1:]))
}

func viewers(spec v1.CameraSpec, people []v1.Person) *camerav1.Viewers {
	allowed := &camerav1.Viewers{AdultsOnly: spec.Viewers == v1.ViewersAdults}
	for _, person := range people {
		if spec.Viewers != v1.ViewersEveryone && person.Spec.Role == v1.RoleGuest {
			allowed.Barred = append(allowed.Barred, person.Name)
		}
	}
	return allowed
}

// sources is all that the camera workload needs to know.
func sources(compiled *config.Compiled) *camerav1.WatchSourcesResponse {
	wanted := &camerav1.WatchSourcesResponse{Viewers: map[string]*camerav1.Viewers{}}
	for _, declared := range compiled.Spec.Cameras {
		spec := declared.Spec
		wanted.Viewers[declared.Name] = viewers(spec, compiled.Spec.People)
		if !spec.NeedsFFmpeg() || compiled.SendsToken(spec) {
			continue
		}
		source := &camerav1.Source{
			Camera: declared.Name, Encoding: string(spec.Encoding), Restarts: uint32(spec.Watchdog.Restarts),
			Timeout: durationpb.New(time.Duration(spec.Watchdog.TimeoutSeconds) * time.Second),
		}
		if rtsp := spec.RTSP; rtsp != nil {
			source.Url, source.Username, source.PasswordSecret = rtsp.URL, rtsp.Username, rtsp.PasswordSecretRef.Path()
		}
		if recording := spec.Recording; recording != nil {
			source.Limits = &camerav1.Limits{Window: durationpb.New(time.Duration(recording.Minutes) * time.Minute), Bytes: recording.Bytes()}
		}
		wanted.Sources = append(wanted.Sources, source)
	}
	return wanted
}
