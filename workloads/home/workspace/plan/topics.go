package plan

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// topics warns of a new mapping, whose devices are not known until its adapter reports them.
func (p *planner) topics() {
	const devices = "spec.mqtt.devices"
	for _, key := range p.touched {
		after := manifest.Value(p.after[key], devices)
		if key.Kind == v1.KindDeviceAdapter && after != nil && !equality.Semantic.DeepEqual(manifest.Value(p.records[key].GetObject(), devices), after) {
			p.warn(topicRisk, "%s maps its devices anew. Anyone at home can work a command topic, unless its capability or its device is sensitive.", key)
			was, is := p.Before.mapped(key.Name), p.After.mapped(key.Name)
			for name, device := range inOrder(is) {
				if !equality.Semantic.DeepEqual(was[name], device) {
					p.note(topicMembership, "%s", p.mappedWords(device))
				}
			}
			for name := range inOrder(was) {
				if _, stays := is[name]; !stays {
					p.note(topicMembership, "The MQTT device %s goes.", name)
				}
			}
		}
	}
}

func (s Side) mapped(adapter string) map[string]v1.MQTTDevice {
	devices := map[string]v1.MQTTDevice{}
	for _, declared := range s.Spec.DeviceAdapters {
		if declared.Name == adapter && declared.Spec.MQTT != nil {
			for _, device := range declared.Spec.MQTT.Devices {
				devices[device.Name] = device
			}
		}
	}
	return devices
}

func (p *planner) mappedWords(device v1.MQTTDevice) string {
	var abilities []string
	for _, capability := range device.Capabilities {
		words := "a reading of " + spaced(capability.Name)
		if capability.Command != nil {
			words = fmt.Sprintf("a control for %s, sent to %s", spaced(capability.Name), capability.Command.Topic)
		}
		if capability.Sensitive {
			words += " after an adult's tap"
		}
		abilities = append(abilities, words)
	}
	where := ""
	if zone := p.zoneName(device.Zone); zone != "" {
		where = " in " + zone
	}
	return fmt.Sprintf("The MQTT device %s%s has %s.", device.Name, where, strings.Join(abilities, "; "))
}
