package v1

// EngineSource says who runs an engine. Exactly one of its fields is set.
type EngineSource struct {
	// A model that Nova downloads and runs: as a process on one host, as a pod in a cluster.
	// +optional
	Hosted *HostedEngine `json:"hosted,omitempty"`

	// A server that you run yourself.
	// +optional
	External *ExternalEngine `json:"external,omitempty"`
}

// Runtime is a program that runs models.
// +kubebuilder:validation:Enum=whisper;faster-whisper;moonshine;nemotron;piper;kokoro;qwen3-tts;dots-tts;gpt-sovits;llama-server;sherpa-speaker;resemblyzer;onnx-embedding
type Runtime string

// The runtimes.
const (
	RuntimeWhisper       Runtime = "whisper"
	RuntimeFasterWhisper Runtime = "faster-whisper"
	RuntimeMoonshine     Runtime = "moonshine"
	RuntimeNemotron      Runtime = "nemotron"
	RuntimePiper         Runtime = "piper"
	RuntimeKokoro        Runtime = "kokoro"
	RuntimeQwen3TTS      Runtime = "qwen3-tts"
	RuntimeDotsTTS       Runtime = "dots-tts"
	RuntimeGPTSoVITS     Runtime = "gpt-sovits"
	RuntimeLlamaServer   Runtime = "llama-server"
)

// The runtimes that tell voices apart.
const (
	RuntimeSherpaSpeaker Runtime = "sherpa-speaker"
	RuntimeResemblyzer   Runtime = "resemblyzer"
)

// RuntimeONNXEmbedding compares texts.
const RuntimeONNXEmbedding Runtime = "onnx-embedding"

// HostedEngine is a model that Nova runs. Nova picks the image.
// +kubebuilder:validation:XValidation:rule="!has(self.cpuFallback) || has(self.accelerator)",fieldPath=".cpuFallback",message="set accelerator too, or remove cpuFallback: an engine without a card runs on the CPU already"
// +kubebuilder:validation:XValidation:rule="!has(self.contextSize) || self.runtime == 'llama-server'",fieldPath=".contextSize",message="remove contextSize, which only llama-server takes"
type HostedEngine struct {
	// The program that runs the model: whisper, faster-whisper, moonshine or nemotron for recognition,
	// piper, kokoro, qwen3-tts, dots-tts or gpt-sovits for synthesis, llama-server for language. Of these,
	// faster-whisper, qwen3-tts, dots-tts, gpt-sovits and llama-server can use a GPU.
	// The role speaker takes sherpa-speaker or resemblyzer, and the role embedding takes onnx-embedding.
	// +required
	Runtime Runtime `json:"runtime"`

	// The model, by the name that its runtime knows it by, such as openai/whisper-base.en or
	// en_US-ljspeech-medium, or the full path of its folder. It is
	// downloaded once and kept on each host that runs it.
	// +required
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z0-9/][-A-Za-z0-9_./:@+]*$')",message="give the model's name without spaces, such as en_US-ljspeech-medium"
	Model string `json:"model"`

	// The number format to compute in, such as int8 or float16. When empty, Nova picks one that the
	// card or CPU runs well.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z0-9_]*$')",message="name a number format, such as int8, int8_float32 or float16"
	Precision string `json:"precision,omitempty"`

	// Asks for a share of a GPU. Without it the engine runs on the CPU.
	// +optional
	Accelerator *AcceleratorRequest `json:"accelerator,omitempty"`

	// The host memory that it needs, in MiB, which its pod requests. Nova's estimate for the runtime
	// when unset.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1048576
	MemoryMiB int32 `json:"memoryMiB,omitempty"`

	// Keeps a stand-by warm on the CPU, which answers while no card can. Write "cpuFallback: {}" for
	// the same model, or name a smaller one. Without it the engine waits for a card.
	// +optional
	CPUFallback *CPUFallback `json:"cpuFallback,omitempty"`

	// How many tokens llama-server holds for a prompt and its answer. More takes more memory.
	// +optional
	// +kubebuilder:validation:Minimum=512
	// +kubebuilder:validation:Maximum=1048576
	ContextSize int32 `json:"contextSize,omitempty"`
}

// AcceleratorRequest asks for a share of a GPU.
type AcceleratorRequest struct {
	// The most GPU memory that the engine takes, in MiB. Engines are packed onto cards by this
	// figure and nothing enforces it, so compare it with status.measuredMiB.
	// +required
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1048576
	MemoryMiB int32 `json:"memoryMiB"`

	// The oldest card that will do, as a CUDA compute capability in quotes: "6.1" is a GTX 1070, and
	// "7.5" an RTX 2080.
	// +optional
	// +kubebuilder:validation:MaxLength=8
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{1,2}[.][0-9]$')",message="write a compute capability as major.minor in quotes, such as '6.1'"
	MinComputeCapability string `json:"minComputeCapability,omitempty"`
}

// CPUFallback is the stand-by for an engine on a GPU.
// +kubebuilder:validation:XValidation:rule="!has(self.runtime) || has(self.model)",message="name a model for the stand-by's runtime"
type CPUFallback struct {
	// The stand-by's runtime. The engine's own when empty.
	// +optional
	Runtime Runtime `json:"runtime,omitempty"`

	// The stand-by's model. The engine's own when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z0-9/][-A-Za-z0-9_./:@+]*$')",message="give the model's name without spaces, such as en_US-ljspeech-medium"
	Model string `json:"model,omitempty"`

	// The number format to compute in. When empty, Nova picks one that the CPU runs well.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z0-9_]*$')",message="name a number format, such as int8 or float32"
	Precision string `json:"precision,omitempty"`

	// The host memory that the stand-by needs, in MiB. Nova's estimate for the runtime when unset.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1048576
	MemoryMiB int32 `json:"memoryMiB,omitempty"`
}

// Protocol is what an external engine speaks.
// +kubebuilder:validation:Enum=nova;openai;wyoming
type Protocol string

// The protocols.
const (
	ProtocolNova    Protocol = "nova"
	ProtocolOpenAI  Protocol = "openai"
	ProtocolWyoming Protocol = "wyoming"
)

// ExternalEngine is a server that someone else runs.
// +kubebuilder:validation:XValidation:rule="self.protocol != 'openai' || isURL(self.address) && self.address.matches('^https?://[^/@?#]+(/[^?#]*)?$')",fieldPath=".address",message="give the server's base URL, such as http://attic:8080/v1, with no key in it"
// +kubebuilder:validation:XValidation:rule="self.protocol == 'openai' || self.address.matches('^[^/@ ]+:[0-9]{1,5}$')",fieldPath=".address",message="give a host and port with no scheme, such as attic:7443"
// +kubebuilder:validation:XValidation:rule="self.protocol == 'openai' || !has(self.apiKeySecretRef)",fieldPath=".apiKeySecretRef",message="remove apiKeySecretRef: the nova protocol uses the household's certificates, and wyoming has no keys"
type ExternalEngine struct {
	// What the server speaks: nova is Nova's own engine service, wyoming is that of Home Assistant's
	// speech services, and openai is OpenAI's chat or audio API, which many servers offer.
	// +required
	Protocol Protocol `json:"protocol"`

	// Where it listens: host:port for nova and wyoming, and a base URL such as http://attic:8080/v1
	// for openai. What is said to Nova is sent there.
	// +required
	// +kubebuilder:validation:MaxLength=2048
	Address string `json:"address"`

	// The model to ask for, where the server has several. For synthesis over wyoming, it is a voice.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Model string `json:"model,omitempty"`

	// The Secret that holds the server's API key, if it wants one.
	// +optional
	APIKeySecretRef *SecretKeyRef `json:"apiKeySecretRef,omitempty"`
}

// EngineStatus is what both kinds of engine report.
type EngineStatus struct {
	CommonStatus `json:",inline"`

	// Where a hosted engine runs. It is absent while no place fits, and Ready then says why.
	// +optional
	Placement *Placement `json:"placement,omitempty"`

	// The UUID of the card that it returns to after that card was lost or full.
	// +optional
	HomeCard string `json:"homeCard,omitempty"`

	// The GPU memory set aside for it, in MiB.
	// +optional
	DeclaredMiB int32 `json:"declaredMiB,omitempty"`

	// The GPU memory that it was last seen to use, in MiB, rounded.
	// +optional
	MeasuredMiB int32 `json:"measuredMiB,omitempty"`

	// The settings that this engine honours.
	// +optional
	// +listType=atomic
	Settings []EngineSetting `json:"settings,omitempty"`
}

// Placement is where a hosted engine runs.
type Placement struct {
	// Either cpu or cuda.
	// +required
	Device string `json:"device"`

	// The node that it runs on.
	// +optional
	Node string `json:"node,omitempty"`

	// The name of the Accelerator that it is pinned to.
	// +optional
	Accelerator string `json:"accelerator,omitempty"`

	// That card's UUID.
	// +optional
	UUID string `json:"uuid,omitempty"`

	// The number format in use.
	// +optional
	Precision string `json:"precision,omitempty"`
}

// EngineSetting is a number between min and max, or else one of the choices.
type EngineSetting struct {
	// The key for a VoiceProfile's spec.settings.
	// +required
	Name string `json:"name"`

	// What it changes.
	// +optional
	Description string `json:"description,omitempty"`

	// Its value when no profile sets it.
	// +optional
	Default string `json:"default,omitempty"`

	// The lowest value of a number.
	// +optional
	Min float64 `json:"min,omitempty"`

	// The highest value of a number.
	// +optional
	Max float64 `json:"max,omitempty"`

	// The values that it takes, when it is not a number.
	// +optional
	// +listType=atomic
	Choices []string `json:"choices,omitempty"`
}
