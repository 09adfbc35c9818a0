- selector: nova.voice.v1.VoiceService.ListVoices
  get: /api/v1/voices
- selector: nova.voice.v1.VoiceService.CreateVoice
  post: /api/v1/voices
  body: "*"
- selector: nova.voice.v1.VoiceService.DeleteVoice
  post: /api/v1/voices/delete
  body: "*"
- selector: nova.voice.v1.VoiceService.SetTranscript
  post: /api/v1/voices/clips/transcript
  body: "*"
- selector: nova.voice.v1.VoiceService.DeleteClip
  post: /api/v1/voices/clips/delete
  body: "*"
- selector: nova.voice.v1.StudioService.TranscribeClip
  post: /api/v1/voices/clips/transcribe
  body: "*"
- selector: nova.voice.v1.StudioService.Preview
  post: /api/v1/voices/preview
  body: "*"
