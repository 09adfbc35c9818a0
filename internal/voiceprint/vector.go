package voiceprint

import "math"

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

// cosine is zero, as for unrelated voices, where a vector has no direction.
func cosine(a, b []float32) float64 {
	similarity := dot(a, b) / math.Sqrt(dot(a, a)*dot(b, b))
	if math.IsNaN(similarity) {
		return 0
	}
	return similarity
}

func unit(vector []float32) []float32 {
	return blend(vector, 1/math.Sqrt(dot(vector, vector)), vector, 0)
}

// blend returns the weighted sum of two vectors.
func blend(a []float32, ofA float64, b []float32, ofB float64) []float32 {
	sum := make([]float32, len(a))
	for i := range sum {
		sum[i] = float32(ofA*float64(a[i]) + ofB*float64(b[i]))
	}
	return sum
}
