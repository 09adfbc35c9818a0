package v1

// ClimatePolicy is not filled in yet.
type ClimatePolicy struct{}
