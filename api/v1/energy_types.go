package v1

// PowerModel is not filled in yet.
type PowerModel struct{}

// EnergySettings is not filled in yet.
type EnergySettings struct{}
