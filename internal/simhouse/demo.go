package simhouse

import (
	"embed"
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

//go:embed furnishings/*.yaml
var furnishings embed.FS

// Furnished is Demo with what `nova up --demo` adds for its samples: meters, heaters and calendars.
func Furnished() Home {
	home := Demo()
	files, _ := furnishings.ReadDir("furnishings") // They are compiled in.
	for _, file := range files {
		var entities []Entity
		text, _ := furnishings.ReadFile("furnishings/" + file.Name())
		if err := yaml.UnmarshalStrict(text, &entities); err != nil {
			panic(fmt.Sprintf("simhouse: read %s: %v", file.Name(), err))
		}
		home.Entities = append(home.Entities, entities...)
	}
	return home
}
