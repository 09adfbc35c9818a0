package runtimes

// The runtimes that tell voices apart. Both run on the CPU.
const (
	SherpaSpeaker = "sherpa-speaker"
	Resemblyzer   = "resemblyzer"
)

const (
	// ResemblyzerModel is Resemblyzer's one model, which comes with its package.
	ResemblyzerModel = "ge2e"
	// TitaNetModel is the recommended speaker model, as SherpaSpeaker names it.
	TitaNetModel = "csukuangfj/speaker-embedding-models/nemo_en_titanet_large.onnx"
)
