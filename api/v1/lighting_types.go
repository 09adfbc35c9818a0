package v1

// LightingPolicy is not filled in yet.
type LightingPolicy struct{}
