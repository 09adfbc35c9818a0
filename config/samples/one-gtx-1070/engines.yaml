# 5,500 of the 7,168 MiB that Nova takes of an 8 GiB card. The budgets are estimates: compare them
# with the measured use in kubectl get inferenceengines -o wide.
apiVersion: nova.home.arpa/v1
kind: InferenceEngine
metadata:
  name: recognition
spec:
  role: recognition
  hosted:
    runtime: faster-whisper
    model: Systran/faster-whisper-small.en
    memoryMiB: 1536
    accelerator:
      memoryMiB: 1300
    cpuFallback:
      runtime: whisper
      model: openai/whisper-base.en
      memoryMiB: 768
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
    contextSize: 8192
    memoryMiB: 2048
    accelerator:
      memoryMiB: 4200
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
