package resources

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/api/equality"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
)

// route says where the hosted engines are, and how far a change of voice has come.
func (s *Service) route(response *resourcesv1.WatchResponse, household *v1.Household, engines []roster.Engine) {
	if household != nil && household.Status.Voice != nil {
		voice := *household.Status.Voice
		// Home is where these two come from.
		voice.Speaking, voice.Message = "", ""
		response.VoiceJson, _ = json.Marshal(voice) // It holds only strings, numbers and times.
		engines = roster.Voiced(household.Namespace, engines, voice, s.Ledger.Voice(household.Namespace).GetAuditions())
	}
	for _, engine := range engines {
		if engine.Hosted == nil {
			continue
		}
		route := &resourcesv1.EngineRoute{Kind: engine.Kind, Name: engine.Object.GetName(), Problem: s.problems.Now()[engine.Key()]}
		if !engine.Resting {
			route.Addresses = workload.Addresses(engine)
		}
		if offer := published(engine.Object); len(offer.Voices) > 0 {
			route.PublishedJson, _ = json.Marshal(offer) // It holds only strings and numbers.
		}
		response.Routes = append(response.Routes, route)
	}
}

// published is what a TTSEngine last said that it offers.
func published(object any) (offer v1.TTSEngineStatus) {
	if engine, synthesis := object.(*v1.TTSEngine); synthesis {
		offer.Voices, offer.Settings, offer.VoiceSource = engine.Status.Voices, engine.Status.Settings, engine.Status.VoiceSource
	}
	return offer
}

// rerouted reports whether an object's status changed in a part that route reads.
func rerouted(before, after any) bool {
	if household, is := after.(*v1.Household); is {
		return !equality.Semantic.DeepEqual(before.(*v1.Household).Status.Voice, household.Status.Voice)
	}
	_, synthesis := after.(*v1.TTSEngine)
	return synthesis && !equality.Semantic.DeepEqual(published(before), published(after))
}
