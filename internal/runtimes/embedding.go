package runtimes

const (
	// ONNXEmbedding is the runtime that compares texts. It runs on the CPU.
	ONNXEmbedding = "onnx-embedding"
	// EmbeddingModel is the recommended model for it.
	EmbeddingModel = "Xenova/all-MiniLM-L6-v2"
)
