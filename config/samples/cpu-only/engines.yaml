# No GPU, and no language model: the parser takes commands, timers and questions about the house.
# These are the engines that a household has when it declares none.
apiVersion: nova.home.arpa/v1
kind: InferenceEngine
metadata:
  name: recognition
spec:
  role: recognition
  hosted:
    runtime: whisper
    model: openai/whisper-base.en
    memoryMiB: 768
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
