package runtimes

import (
	"cmp"
	"strconv"
)

const defaultLlamaContext = 8192

// LlamaArguments are llama-server's flags, apart from its address and model. They fix its memory
// use, which it would otherwise fit to whatever is free, and keep prompts from being read back.
func LlamaArguments(contextSize int, onGPU bool) []string {
	layers := "0"
	if onGPU {
		layers = "all"
	}
	return []string{
		"--ctx-size", strconv.Itoa(cmp.Or(contextSize, defaultLlamaContext)), "--parallel", "1",
		"--n-gpu-layers", layers, "--fit", "off", "--cache-ram", "512",
		"--reasoning", "off", "--no-ui", "--no-slots",
	}
}
