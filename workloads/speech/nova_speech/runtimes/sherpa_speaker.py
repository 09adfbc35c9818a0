"""TitaNet, WeSpeaker and 3D-Speaker models, as sherpa-onnx exports them."""

import hashlib

import numpy as np
from sherpa_onnx import SpeakerEmbeddingExtractor, SpeakerEmbeddingExtractorConfig

from nova_speech.contract import RATE, Floats, Options, UnusableError
from nova_speech.inference import open_session

_FRAMEWORKS = ("nemo", "wespeaker", "3d-speaker")


class SherpaSpeaker:
    """Runs the one ONNX file in the folder."""

    # A cautious start for models of this kind, not a measurement.
    threshold = 0.6
    margin = 0.05

    def __init__(self, options: Options) -> None:
        graphs = sorted(options.model.glob("[!.]*.onnx"))
        if len(graphs) != 1:
            raise UnusableError(f"{options.model} has {len(graphs)} .onnx files; leave exactly one")
        # sherpa-onnx ends the process over a file that it cannot use, and names no remedy.
        try:
            labels = open_session(graphs[0], 1).get_modelmeta().custom_metadata_map
        except Exception as error:
            raise UnusableError(f"{graphs[0]} is not an ONNX model; fetch it again") from error
        if labels.get("framework") not in _FRAMEWORKS:
            raise UnusableError(
                f"{graphs[0]} is not labelled as one of {', '.join(_FRAMEWORKS)};"
                " use sherpa-onnx's export of the model"
            )
        digest = hashlib.sha256(graphs[0].read_bytes()).hexdigest()
        self.identity = f"{labels['framework']}-{digest[:16]}"
        self._extractor = SpeakerEmbeddingExtractor(
            SpeakerEmbeddingExtractorConfig(model=str(graphs[0]), num_threads=options.threads)
        )

    def embed(self, speech: Floats) -> Floats:
        stream = self._extractor.create_stream()
        stream.accept_waveform(RATE, speech)
        stream.input_finished()
        return np.array(self._extractor.compute(stream), np.float32)
