"""For `make test-llama`: llama.cpp from conda-forge, and SmolLM2 from the hub, rewritten in llama.cpp's format."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import gguf
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

PREFIX = Path(__file__).resolve().parent.parent / ".venv-llama"
MODEL, FILE = "HuggingFaceTB/SmolLM2-135M-Instruct", PREFIX / "smollm2.gguf"
INSTALL_LIMIT_S = 3600


def install() -> None:
    manager = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if manager is None:
        sys.exit("llama.cpp is installed by micromamba, mamba or conda; put one of those on the PATH")
    print(f"Installing llama.cpp from conda-forge into {PREFIX}", flush=True)
    options = "--yes", "--quiet", "--prefix", PREFIX, "--override-channels", "--channel", "conda-forge"
    subprocess.run([manager, "create", *options, "llama.cpp=*=cpu*"], check=True, timeout=INSTALL_LIMIT_S)


def convert(folder: Path, file: Path) -> None:
    config, writer = json.loads((folder / "config.json").read_bytes()), gguf.GGUFWriter(file, "llama")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = sorted(vocabulary := tokenizer["model"]["vocab"], key=vocabulary.get)
    special = {each["content"] for each in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if count := heads.get(
            name.split(".")[-2]
        ):  # llama.cpp turns neighbouring rows, where transformers turns halves
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if tensor.ndim > 1 else "F32"]
        values = gguf.quants.quantize(tensor.float().numpy(), kind)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), values, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    if not (PREFIX / "bin" / "llama-server").exists():
        install()
    if not FILE.exists():
        files = ["config.json", "tokenizer*.json", "model.safetensors"]
        convert(Path(snapshot_download(MODEL, allow_patterns=files)), partial := FILE.with_suffix(".partial"))
        partial.rename(FILE)
