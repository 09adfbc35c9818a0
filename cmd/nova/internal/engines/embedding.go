package engines

// embeddingFiles are those of a sentence-transformers model with its ONNX export.
func embeddingFiles(precision string) []hubFile {
	graph := "onnx/model_quantized.onnx"
	if precision == "float32" {
		graph = "onnx/model.onnx"
	}
	return append(required("config.json", "tokenizer.json", graph),
		hubFile{path: "1_Pooling/config.json", optional: true}, hubFile{path: "config_sentence_transformers.json", optional: true})
}
