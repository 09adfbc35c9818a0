// Package runtimes names the programs that run speech models, and the models used when none is named.
package runtimes

// The runtimes, as manifests and `nova serve engine` name them.
const (
	Whisper       = "whisper"
	FasterWhisper = "faster-whisper"
	Moonshine     = "moonshine"
	Nemotron      = "nemotron"
	Piper         = "piper"
	Kokoro        = "kokoro"
	Qwen3TTS      = "qwen3-tts"
	DotsTTS       = "dots-tts"
	GPTSoVITS     = "gpt-sovits"
)

// A household without engines gets these.
const (
	DefaultRecogniser       = Whisper
	DefaultRecognitionModel = "openai/whisper-base.en"
	DefaultSynthesiser      = Piper
	DefaultVoiceModel       = "en_US-ljspeech-medium"
)
