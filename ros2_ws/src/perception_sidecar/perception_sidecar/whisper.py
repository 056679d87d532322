"""The process behind `hearing`: `python -m perception_sidecar.whisper MODEL`."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np

from perception_sidecar.hearing import RATE

MOST_TOKENS = 120
NICENESS = 10  # the detector and the tick come first


def load(name: str) -> tuple[Any, Any]:
    from huggingface_hub import try_to_load_from_cache
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    at_hand = not Path(name).is_dir() and isinstance(try_to_load_from_cache(name, "model.safetensors"), str)
    processor = WhisperProcessor.from_pretrained(name, local_files_only=at_hand)  # first, so that weights mean all
    return processor, WhisperForConditionalGeneration.from_pretrained(name, local_files_only=at_hand).eval()


def main(name: str) -> int:
    os.nice(NICENESS)
    try:
        processor, model = load(name)
    except Exception as error:  # the hub's client passes on the errors of whichever transport it has
        cure = "check the connection to huggingface.co, or XIAO_HEI_SPEECH_MODEL"
        print(json.dumps({"error": f"the speech model {name} does not load ({type(error).__name__}); {cure}"}))
        return 2
    english = {"language": "en"} if getattr(model.generation_config, "is_multilingual", False) else {}
    while length := sys.stdin.buffer.readline():
        sound = np.frombuffer(sys.stdin.buffer.read(int(length)), "<i2") / 2**15
        features = processor(sound, sampling_rate=RATE, return_tensors="pt").input_features
        tokens = model.generate(features, max_new_tokens=MOST_TOKENS, **english)
        print(json.dumps({"text": processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()}), flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
