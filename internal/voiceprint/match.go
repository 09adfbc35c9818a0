package voiceprint

// Reason says why a voice is unknown, or why a sample was refused. It is also an error.
type Reason string

// The reasons.
const (
	NoSpeech   Reason = "no speech was heard"
	TooShort   Reason = "the speech was too short to tell by"
	NoProfiles Reason = "no voice is enrolled with this speaker model"
	Unlike     Reason = "the voice is not like an enrolled one"
	Ambiguous  Reason = "the voice is about as like two enrolled ones"
)

func (r Reason) Error() string { return string(r) }

// Result is the verdict on one utterance.
type Result struct {
	// Profile is the speaker's ID. It is empty when the voice is unknown, and Reason says why.
	Profile string
	Reason  Reason
	// Score is the likest profile's, and Lead is by how much it exceeds the next one's, or zero if
	// that is higher.
	Score, Lead float64
}

// Known reports whether the result names someone.
func (r Result) Known() bool { return r.Reason == "" && r.Profile != "" }

// Match names the profile that reaches the threshold and leads every other by the margin.
func Match(profiles []Profile, sample Sample, thresholds Thresholds) Result {
	if fault := sample.fault(); fault != "" {
		return Result{Reason: fault}
	}
	var (
		likest     *Profile
		best, next float64
	)
	for i, profile := range profiles {
		switch score, usable := Score(profile, sample); {
		case !usable:
		case likest == nil || score > best:
			likest, best, next = &profiles[i], score, max(best, 0)
		default:
			next = max(next, score)
		}
	}
	result := Result{Score: best, Lead: max(best-next, 0)}
	switch {
	case likest == nil:
		result.Reason = NoProfiles
	case result.Score < thresholds.Match:
		result.Reason = Unlike
	case result.Lead < thresholds.Margin || result.Lead == 0:
		result.Reason = Ambiguous
	default:
		result.Profile = likest.ID
	}
	return result
}

// Score is the cosine between a sample and a profile's voice. It reports false if the profile has
// no enrolled template of the sample's model.
func Score(profile Profile, sample Sample) (float64, bool) {
	voice := enrolledVoice(profile, sample)
	if voice == nil {
		return 0, false
	}
	score := cosine(voice, sample.Vector)
	for _, template := range profile.Templates {
		// What a microphone has taught counts for half at most, so the enrolled voice always has a say.
		if !template.Enrolled && template.fits(sample) && template.Source == sample.Source {
			share := min(float64(template.Samples)/float64(template.Samples+EnrolmentSamples), 0.5)
			score = max(score, cosine(blend(voice, 1-share, template.Vector, share), sample.Vector))
		}
	}
	return score, true
}

// enrolledVoice is the mean of the enrolled utterances that the sample can be compared with, or nil.
func enrolledVoice(profile Profile, sample Sample) []float32 {
	var mean Template
	for _, template := range profile.Templates {
		if template.Enrolled && template.fits(sample) {
			mean = join(template, mean)
		}
	}
	return mean.Vector
}
