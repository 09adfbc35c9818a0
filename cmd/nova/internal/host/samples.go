package host

import (
	"bytes"
	"embed"
	"fmt"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

//go:embed samples/*.yaml
var samples embed.FS

// sampleObjects are the demo's manifests. They are defaults, so a file of the same name replaces one.
func sampleObjects() ([]*resourcesv1.Object, error) {
	var reader manifest.Reader
	files, _ := samples.ReadDir("samples") // They are compiled in.
	for _, file := range files {
		text, _ := samples.ReadFile("samples/" + file.Name())
		reader.Read(file.Name(), bytes.NewReader(text))
	}
	set, problems := reader.Finish()
	if len(problems) > 0 {
		return nil, fmt.Errorf("a sample is not valid: %s", manifest.Describe(problems[0]))
	}
	return set.Objects(), nil
}
