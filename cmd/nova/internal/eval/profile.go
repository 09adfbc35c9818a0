package eval

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// suppressingNoise returns a folder under scratch with the manifests of configDir, which may be
// empty, changed so that whichever VoiceProfile is active suppresses noise.
func suppressingNoise(configDir, scratch string) (string, error) {
	var set manifest.Set
	if configDir != "" {
		loaded, problems := manifest.Load(configDir)
		if len(problems) > 0 {
			return "", manifestError(problems[0])
		}
		set = loaded
	}
	objects := set.Objects()
	var profiles []string
	for i, object := range objects {
		if object.GetKind() != v1.KindVoiceProfile {
			continue
		}
		var profile v1.VoiceProfile
		err := json.Unmarshal(object.GetJson(), &profile)
		if err != nil {
			return "", err
		}
		profile.Spec.Recognition.SuppressNoise = true
		if objects[i], err = manifest.Object(&profile); err != nil {
			return "", err
		}
		profiles = append(profiles, profile.Name)
	}
	// A Household that names a profile keeps it, and one that would have had none takes this.
	if v1.Choose("", v1.DefaultVoiceProfile, profiles) == "" {
		profile := &v1.VoiceProfile{Spec: v1.VoiceProfileSpec{Recognition: v1.Recognition{SuppressNoise: true}}}
		profile.Name = v1.DefaultVoiceProfile
		object, err := manifest.Object(profile)
		if err != nil {
			return "", err
		}
		objects = append(objects, object)
	}

	dir, err := os.MkdirTemp(scratch, "manifests-")
	if err != nil {
		return "", err
	}
	file, err := os.Create(filepath.Join(dir, "household.yaml"))
	if err != nil {
		return "", err
	}
	return dir, errors.Join(manifest.Print(file, objects), file.Close())
}
