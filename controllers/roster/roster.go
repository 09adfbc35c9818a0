// Package roster lists a household's engines: those declared, and the defaults that it still needs.
package roster

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/runtimes"
)

// RoleSynthesis is the role of every TTSEngine.
const RoleSynthesis v1.EngineRole = "synthesis"

// Engine is an engine of either kind.
type Engine struct {
	v1.EngineSource
	Object v1.Object
	// Status points into Object.
	Status *v1.EngineStatus
	Kind   string
	Role   v1.EngineRole
	// Active is whether the household uses it for its role.
	Active bool
	// Resting marks a hosted synthesis engine that is not to run just now.
	Resting bool
	// Implied marks a default, which is not stored in the cluster. Storing it would race with the
	// kubectl apply that declares an engine of that name right after the Household.
	Implied bool
}

// Key is unique in the cluster.
func (e Engine) Key() string { return Key(e.Object.GetNamespace(), e.Kind, e.Object.GetName()) }

// Key is Engine.Key, from its parts.
func Key(namespace, kind, name string) string { return namespace + "/" + kind + "/" + name }

// Of wraps a TTSEngine or an InferenceEngine. It is false for any other kind.
func Of(object v1.Object) (Engine, bool) {
	switch e := object.(type) {
	case *v1.TTSEngine:
		return Engine{EngineSource: e.Spec.EngineSource, Object: e, Status: &e.Status.EngineStatus, Kind: v1.KindTTSEngine, Role: RoleSynthesis}, true
	case *v1.InferenceEngine:
		return Engine{EngineSource: e.Spec.EngineSource, Object: e, Status: &e.Status.EngineStatus, Kind: v1.KindInferenceEngine, Role: e.Spec.Role}, true
	default:
		return Engine{}, false
	}
}

// Reader reads rosters from the cluster.
type Reader struct {
	Client client.Reader
	// DefaultSpeech gives CPU speech to a household that declares none.
	DefaultSpeech bool
}

// Read returns a namespace's Household, which is nil when it has none, and its engines in a fixed order.
func (r Reader) Read(ctx context.Context, namespace string) (*v1.Household, []Engine, error) {
	lists := []client.ObjectList{&v1.HouseholdList{}, &v1.VoiceProfileList{}, &v1.TTSEngineList{}, &v1.InferenceEngineList{}}
	for _, list := range lists {
		if err := r.Client.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return nil, nil, fmt.Errorf("list the engines of %s: %w", namespace, err)
		}
	}
	var objects []v1.Object
	for _, list := range lists {
		_ = meta.EachListItem(list, func(item runtime.Object) error { // It fails only if this function does.
			objects = append(objects, item.(v1.Object))
			return nil
		})
	}
	household, engines := r.Among(objects)
	return household, engines, nil
}

// Among is Read for one namespace's objects, which need not be stored.
func (r Reader) Among(objects []v1.Object) (household *v1.Household, engines []Engine) {
	var profiles []v1.VoiceProfile
	for _, object := range objects {
		if engine, isEngine := Of(object); isEngine {
			engines = append(engines, engine)
		}
		switch object := object.(type) {
		case *v1.Household:
			if object.DeletionTimestamp == nil {
				household = object
			}
		case *v1.VoiceProfile:
			profiles = append(profiles, *object)
		}
	}
	if household != nil {
		engines = r.complete(household, profiles, engines)
	}
	slices.SortFunc(engines, func(a, b Engine) int { return cmp.Compare(a.Key(), b.Key()) })
	return household, engines
}

func (r Reader) complete(household *v1.Household, profiles []v1.VoiceProfile, engines []Engine) []Engine {
	named := func(role v1.EngineRole) string {
		if role == RoleSynthesis {
			return activeProfile(household, profiles).TTSEngine
		}
		return household.Spec.Engines.For(role)
	}
	for _, object := range defaults(household.Namespace) {
		standIn, _ := Of(object)
		standIn.Implied = true
		declared := slices.ContainsFunc(engines, func(e Engine) bool { return e.Key() == standIn.Key() })
		needed := named(standIn.Role) == object.GetName() || len(names(engines, standIn.Role)) == 0
		if r.DefaultSpeech && needed && !declared {
			engines = append(engines, standIn)
		}
	}
	for i, engine := range engines {
		customary := string(engine.Role)
		if engine.Role == RoleSynthesis {
			customary = v1.DefaultTTSEngine
		}
		engines[i].Active = engine.Object.GetName() == v1.Choose(named(engine.Role), customary, names(engines, engine.Role))
	}
	return engines
}

func names(engines []Engine, role v1.EngineRole) (names []string) {
	for _, engine := range engines {
		if engine.Role == role {
			names = append(names, engine.Object.GetName())
		}
	}
	return names
}

func activeProfile(household *v1.Household, profiles []v1.VoiceProfile) v1.VoiceProfileSpec {
	specs := map[string]v1.VoiceProfileSpec{}
	var candidates []string
	for _, profile := range profiles {
		specs[profile.Name] = profile.Spec
		candidates = append(candidates, profile.Name)
	}
	return specs[v1.Choose(household.Spec.VoiceProfile, v1.DefaultVoiceProfile, candidates)]
}

func defaults(namespace string) []v1.Object {
	named := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: name, Namespace: namespace, Generation: 1}
	}
	hosted := func(runtime v1.Runtime, model string) v1.EngineSource {
		return v1.EngineSource{Hosted: &v1.HostedEngine{Runtime: runtime, Model: model}}
	}
	return []v1.Object{
		&v1.InferenceEngine{ObjectMeta: named(string(v1.RoleRecognition)), Spec: v1.InferenceEngineSpec{
			Role: v1.RoleRecognition, EngineSource: hosted(runtimes.DefaultRecogniser, runtimes.DefaultRecognitionModel),
		}},
		&v1.TTSEngine{ObjectMeta: named(v1.DefaultTTSEngine), Spec: v1.TTSEngineSpec{
			EngineSource: hosted(runtimes.DefaultSynthesiser, runtimes.DefaultVoiceModel),
		}},
	}
}
