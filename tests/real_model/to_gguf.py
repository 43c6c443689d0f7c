"""Converts SmolLM2's safetensors to GGUF, since conda-forge's llama.cpp comes without its converter.

    python to_gguf.py MODEL_FOLDER OUTPUT_FILE

It runs in the environment that install.py makes, not in the project's.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 - importing it lets numpy read bfloat16.
import numpy as np
from safetensors import safe_open


def add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, folder):
    """With the publisher's own chat template."""
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    ids = tokenizer["model"]["vocab"]
    special = {each["content"] for each in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def interleaved(weights, heads):
    """Transformers keeps the two halves of a head's rotary embedding apart, and llama.cpp keeps them in pairs."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_tensors(writer, folder, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", "numpy") as tensors:
        for name in tensors.keys():  # noqa: SIM118 - it is no dict.
            weights = tensors.get_tensor(name)
            if name.endswith("q_proj.weight"):
                weights = interleaved(weights, config["num_attention_heads"])
            elif name.endswith("k_proj.weight"):
                weights = interleaved(weights, config["num_key_value_heads"])
            precision = np.float32 if weights.ndim == 1 else np.float16
            writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights.astype(precision))


def convert(folder, output):
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(output, "llama")
    add_shape(writer, config)
    add_tokenizer(writer, folder)
    add_tensors(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
