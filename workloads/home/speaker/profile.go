package speaker

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	"nova.home.arpa/nova/internal/voiceprint"
)

const maxName = 60

// model is a speaker model, and the thresholds that it recommends.
type model struct {
	ID        string  `json:"id"`
	Threshold float64 `json:"threshold"`
	Margin    float64 `json:"margin"`
}

// profile is a voice. Its templates are never changed in place.
type profile struct {
	voiceprint.Profile
	Name string `json:"name"`
	// Person is empty, and Expires is set, until it is approved.
	Person  string    `json:"person,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
	Created time.Time `json:"created"`
	Zone    string    `json:"zone,omitempty"`
	// Former is the Person whose it was until they left, so that a purge of them still finds it.
	Former string `json:"former,omitempty"`
	// Model is the one that it was last enrolled with.
	Model model `json:"model"`
}

func (p *profile) describe() *speakerv1.Profile {
	sentences, sources := p.Enrolled(p.Model.ID), map[string]bool{}
	for _, template := range p.Templates {
		sources[template.Source] = true
	}
	described := &speakerv1.Profile{
		Id: p.ID, Name: p.Name, Person: p.Person, CreatedAt: timestamppb.New(p.Created), Zone: p.Zone, Microphones: uint32(len(sources)),
		Sentences: uint32(sentences), SentencesWanted: uint32(max(voiceprint.EnrolmentSamples-sentences, 0)),
	}
	if p.Person == "" {
		described.ExpiresAt = timestamppb.New(p.Expires)
	}
	return described
}

// profiles are in the order of their making.
type profiles []profile

func (all profiles) first(matches func(profile) bool) *profile {
	if at := slices.IndexFunc(all, matches); at >= 0 {
		return &all[at]
	}
	return nil
}

func (all profiles) find(id string) *profile {
	return all.first(func(p profile) bool { return p.ID == id })
}

func (all profiles) without(id string) profiles {
	return slices.DeleteFunc(all, func(p profile) bool { return p.ID == id })
}

func (all profiles) prints(keep func(profile) bool) (prints []voiceprint.Profile) {
	for _, p := range all {
		if keep(p) {
			prints = append(prints, p.Profile)
		}
	}
	return prints
}

func approved(p profile) bool  { return p.Person != "" }
func unclaimed(p profile) bool { return p.Person == "" }

// match returns the verdict, and the profiles among which it was reached. An unclaimed profile is
// never the rival of an approved one, or anyone could take the margin from a voice by introducing it again.
func (all profiles) match(sample voiceprint.Sample, thresholds voiceprint.Thresholds) (voiceprint.Result, []voiceprint.Profile) {
	rivals := all.prints(approved)
	result := voiceprint.Match(rivals, sample, thresholds)
	if result.Reason == voiceprint.Unlike || result.Reason == voiceprint.NoProfiles {
		others := all.prints(unclaimed)
		if second := voiceprint.Match(others, sample, thresholds); second.Known() || result.Reason == voiceprint.NoProfiles {
			return second, others
		}
	}
	return result, rivals
}

// clearlyUnlike leaves a band below the threshold, in which speech is only doubtful.
func clearlyUnlike(score float64, thresholds voiceprint.Thresholds) bool {
	return score < thresholds.Match-2*thresholds.Margin
}

func cleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(name), " ")
	switch {
	case name == "":
		return "", status.Error(codes.InvalidArgument, "give the voice a name")
	case utf8.RuneCountInString(name) > maxName, strings.ContainsFunc(name, unicode.IsControl):
		return "", status.Errorf(codes.InvalidArgument, "a name has at most %d characters, and no control character", maxName)
	}
	return name, nil
}
