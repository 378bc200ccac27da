"""Downloads a SmolLM2 model and writes it as one file for llama.cpp.

Usage: to_gguf.py MODEL FILE. model_server.py runs this, with the packages that it needs.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the weights' bfloat16)
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def describe_shape(writer, config):
    for add, setting in (
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
    ):
        add(config[setting])


def describe_vocabulary(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    by_number = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_number)
    for added in tokenizer["added_tokens"]:
        if added["special"]:
            kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_number[number] for number in range(len(by_number))])
    writer.add_token_types(kinds)
    # This brings the merges and the chat template too.
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    writer.add_add_bos_token(False)


def interleaved(weights, head_size):
    """The model pairs each row of a head's first half with one of its second; llama.cpp pairs neighbours."""
    head, place = np.divmod(np.arange(len(weights)), head_size)
    return weights[head * head_size + place // 2 + place % 2 * (head_size // 2)]


def add_weights(writer, folder, config):
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, stored in load_file(folder / "model.safetensors").items():
        weights = stored.astype(np.float32)
        name = names[name.removesuffix(".weight")]
        if name.endswith(("attn_q", "attn_k")):
            weights = interleaved(weights, config["hidden_size"] // config["num_attention_heads"])
        if weights.ndim > 1:
            writer.add_tensor(f"{name}.weight", gguf.quantize(weights, EIGHT_BITS), raw_dtype=EIGHT_BITS)
        else:
            writer.add_tensor(f"{name}.weight", weights)


def convert(model, file):
    folder = Path(snapshot_download(model, allow_patterns=["*.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(file, "llama")
    describe_shape(writer, config)
    describe_vocabulary(writer, folder)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
