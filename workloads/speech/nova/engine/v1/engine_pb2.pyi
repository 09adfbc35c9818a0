from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class VoiceSource(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VOICE_SOURCE_UNSPECIFIED: _ClassVar[VoiceSource]
    VOICE_SOURCE_CLONED: _ClassVar[VoiceSource]
    VOICE_SOURCE_TRAINED: _ClassVar[VoiceSource]
VOICE_SOURCE_UNSPECIFIED: VoiceSource
VOICE_SOURCE_CLONED: VoiceSource
VOICE_SOURCE_TRAINED: VoiceSource

class DescribeRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DescribeResponse(_message.Message):
    __slots__ = ("runtime", "model", "device", "voices", "settings", "voice_source")
    RUNTIME_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    VOICES_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    VOICE_SOURCE_FIELD_NUMBER: _ClassVar[int]
    runtime: str
    model: str
    device: str
    voices: _containers.RepeatedCompositeFieldContainer[Voice]
    settings: _containers.RepeatedCompositeFieldContainer[Setting]
    voice_source: VoiceSource
    def __init__(self, runtime: _Optional[str] = ..., model: _Optional[str] = ..., device: _Optional[str] = ..., voices: _Optional[_Iterable[_Union[Voice, _Mapping]]] = ..., settings: _Optional[_Iterable[_Union[Setting, _Mapping]]] = ..., voice_source: _Optional[_Union[VoiceSource, str]] = ...) -> None: ...

class Voice(_message.Message):
    __slots__ = ("name", "language", "description")
    NAME_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    name: str
    language: str
    description: str
    def __init__(self, name: _Optional[str] = ..., language: _Optional[str] = ..., description: _Optional[str] = ...) -> None: ...

class Setting(_message.Message):
    __slots__ = ("name", "description", "default_value", "min", "max", "choices")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_VALUE_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    default_value: str
    min: float
    max: float
    choices: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., default_value: _Optional[str] = ..., min: _Optional[float] = ..., max: _Optional[float] = ..., choices: _Optional[_Iterable[str]] = ...) -> None: ...

class RecognizeRequest(_message.Message):
    __slots__ = ("bias", "pcm", "finalize", "discard", "tuning")
    BIAS_FIELD_NUMBER: _ClassVar[int]
    PCM_FIELD_NUMBER: _ClassVar[int]
    FINALIZE_FIELD_NUMBER: _ClassVar[int]
    DISCARD_FIELD_NUMBER: _ClassVar[int]
    TUNING_FIELD_NUMBER: _ClassVar[int]
    bias: Bias
    pcm: bytes
    finalize: Finalize
    discard: Discard
    tuning: Tuning
    def __init__(self, bias: _Optional[_Union[Bias, _Mapping]] = ..., pcm: _Optional[bytes] = ..., finalize: _Optional[_Union[Finalize, _Mapping]] = ..., discard: _Optional[_Union[Discard, _Mapping]] = ..., tuning: _Optional[_Union[Tuning, _Mapping]] = ...) -> None: ...

class Bias(_message.Message):
    __slots__ = ("phrases", "openings")
    PHRASES_FIELD_NUMBER: _ClassVar[int]
    OPENINGS_FIELD_NUMBER: _ClassVar[int]
    phrases: _containers.RepeatedScalarFieldContainer[str]
    openings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, phrases: _Optional[_Iterable[str]] = ..., openings: _Optional[_Iterable[str]] = ...) -> None: ...

class Tuning(_message.Message):
    __slots__ = ("suppress_noise",)
    SUPPRESS_NOISE_FIELD_NUMBER: _ClassVar[int]
    suppress_noise: bool
    def __init__(self, suppress_noise: _Optional[bool] = ...) -> None: ...

class Finalize(_message.Message):
    __slots__ = ("id", "last_ms")
    ID_FIELD_NUMBER: _ClassVar[int]
    LAST_MS_FIELD_NUMBER: _ClassVar[int]
    id: int
    last_ms: int
    def __init__(self, id: _Optional[int] = ..., last_ms: _Optional[int] = ...) -> None: ...

class Discard(_message.Message):
    __slots__ = ("before_ms",)
    BEFORE_MS_FIELD_NUMBER: _ClassVar[int]
    before_ms: int
    def __init__(self, before_ms: _Optional[int] = ...) -> None: ...

class RecognizeResponse(_message.Message):
    __slots__ = ("activity", "transcript")
    ACTIVITY_FIELD_NUMBER: _ClassVar[int]
    TRANSCRIPT_FIELD_NUMBER: _ClassVar[int]
    activity: Activity
    transcript: Transcript
    def __init__(self, activity: _Optional[_Union[Activity, _Mapping]] = ..., transcript: _Optional[_Union[Transcript, _Mapping]] = ...) -> None: ...

class Activity(_message.Message):
    __slots__ = ("start_ms", "end_ms", "probability")
    START_MS_FIELD_NUMBER: _ClassVar[int]
    END_MS_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    start_ms: int
    end_ms: int
    probability: float
    def __init__(self, start_ms: _Optional[int] = ..., end_ms: _Optional[int] = ..., probability: _Optional[float] = ...) -> None: ...

class Transcript(_message.Message):
    __slots__ = ("text", "finalize_id", "end_ms", "confidence", "doubtful_opening")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    FINALIZE_ID_FIELD_NUMBER: _ClassVar[int]
    END_MS_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    DOUBTFUL_OPENING_FIELD_NUMBER: _ClassVar[int]
    text: str
    finalize_id: int
    end_ms: int
    confidence: float
    doubtful_opening: bool
    def __init__(self, text: _Optional[str] = ..., finalize_id: _Optional[int] = ..., end_ms: _Optional[int] = ..., confidence: _Optional[float] = ..., doubtful_opening: _Optional[bool] = ...) -> None: ...

class SynthesizeRequest(_message.Message):
    __slots__ = ("text", "voice", "settings", "reference")
    class SettingsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VOICE_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    text: str
    voice: str
    settings: _containers.ScalarMap[str, str]
    reference: Reference
    def __init__(self, text: _Optional[str] = ..., voice: _Optional[str] = ..., settings: _Optional[_Mapping[str, str]] = ..., reference: _Optional[_Union[Reference, _Mapping]] = ...) -> None: ...

class Reference(_message.Message):
    __slots__ = ("digest", "clips")
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    CLIPS_FIELD_NUMBER: _ClassVar[int]
    digest: str
    clips: _containers.RepeatedCompositeFieldContainer[Clip]
    def __init__(self, digest: _Optional[str] = ..., clips: _Optional[_Iterable[_Union[Clip, _Mapping]]] = ...) -> None: ...

class Clip(_message.Message):
    __slots__ = ("pcm", "sample_rate", "transcript")
    PCM_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_RATE_FIELD_NUMBER: _ClassVar[int]
    TRANSCRIPT_FIELD_NUMBER: _ClassVar[int]
    pcm: bytes
    sample_rate: int
    transcript: str
    def __init__(self, pcm: _Optional[bytes] = ..., sample_rate: _Optional[int] = ..., transcript: _Optional[str] = ...) -> None: ...

class SynthesizeResponse(_message.Message):
    __slots__ = ("pcm", "sample_rate")
    PCM_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_RATE_FIELD_NUMBER: _ClassVar[int]
    pcm: bytes
    sample_rate: int
    def __init__(self, pcm: _Optional[bytes] = ..., sample_rate: _Optional[int] = ...) -> None: ...
