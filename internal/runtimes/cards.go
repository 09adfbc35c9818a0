package runtimes

// DotsTTSMiB is the GPU memory that dots.tts takes in 16 bits, by its makers' measurement.
const DotsTTSMiB = 5632

// CardMiB is the GPU memory to set aside for an engine: what it declares, unless its runtime is known to take more.
func CardMiB(runtime string, declared int32) int32 {
	if runtime == DotsTTS {
		return max(declared, DotsTTSMiB)
	}
	return declared
}

// CardBudgetMiB is how much of a card engines may declare. The rest is for the driver and for peaks.
func CardBudgetMiB(memory int32) int32 { return memory - min(memory/8, 1024) }

// OnPyTorch reports whether a runtime has one environment and one image for both the CPU and a card.
func OnPyTorch(runtime string) bool {
	return runtime == Qwen3TTS || runtime == DotsTTS || runtime == GPTSoVITS
}
