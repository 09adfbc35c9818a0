package simhouse

import (
	_ "embed"
	"fmt"

	"sigs.k8s.io/yaml"
)

//go:embed demo.yaml
var demo []byte

// Demo returns a family house on two floors that has every capability, a blind that takes its
// time (cover.living_room_blind) and a lamp that is unreachable (light.hall_lamp).
func Demo() Home {
	var home Home
	if err := yaml.UnmarshalStrict(demo, &home); err != nil {
		panic(fmt.Sprintf("simhouse: read demo.yaml: %v", err))
	}
	return home
}
