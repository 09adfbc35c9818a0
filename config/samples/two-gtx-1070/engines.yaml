# Recognition and language get a card each, and both fit on either: 6,800 of its 7,168 MiB. The
# budgets are estimates: compare them with the measured use in kubectl get inferenceengines -o wide.
apiVersion: nova.home.arpa/v1
kind: InferenceEngine
metadata:
  name: recognition
spec:
  role: recognition
  hosted:
    runtime: faster-whisper
    model: Systran/faster-whisper-medium.en
    memoryMiB: 2048
    accelerator:
      memoryMiB: 2300
    cpuFallback:
      runtime: nemotron
      model: csukuangfj2/sherpa-onnx-nemotron-speech-streaming-en-0.6b-560ms-int8-2026-04-25
      memoryMiB: 1536
---
apiVersion: nova.home.arpa/v1
kind: InferenceEngine
metadata:
  name: language
spec:
  role: language
  hosted:
    runtime: llama-server
    model: unsloth/Qwen3.5-4B-GGUF:Q4_K_M
    contextSize: 16384
    memoryMiB: 2048
    accelerator:
      memoryMiB: 4500
---
apiVersion: nova.home.arpa/v1
kind: TTSEngine
metadata:
  name: voice
spec:
  hosted:
    runtime: piper
    model: en_US-ljspeech-medium
    memoryMiB: 384
