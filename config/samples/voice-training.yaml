# Record the voice "robin" in the workspace first. `kubectl get voicetrainings` then says which engines
# the training would displace, and it starts once mayDisplace names them.
apiVersion: nova.home.arpa/v1
kind: VoiceTraining
metadata:
  name: robin
spec:
  recordedVoice: robin
  effort: standard
  mayDisplace: []
---
# It offers each trained voice. Choose one with a VoiceProfile's ttsEngine and voice.
apiVersion: nova.home.arpa/v1
kind: TTSEngine
metadata:
  name: trained
spec:
  hosted:
    runtime: gpt-sovits
    model: lj1995/GPT-SoVITS
    accelerator:
      memoryMiB: 1600
