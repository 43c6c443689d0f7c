"""Puts llama.cpp and a quantised model in a folder that git ignores. What is there already is kept."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).parents[2] / ".real-model"
PROGRAMS = FOLDER / "llama.cpp" / "bin"
MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
QUANTISATION = "Q8_0"
WEIGHTS = FOLDER / f"{MODEL.partition('/')[2]}-{QUANTISATION}.gguf"

_CONVERTER_PACKAGES = ["gguf>=0.17", "huggingface_hub>=1", "ml_dtypes", "safetensors"]


def install():
    if not (PROGRAMS / "llama-server").exists():
        _install_llama_cpp()
    if not WEIGHTS.exists():
        _install_model()


def _install_llama_cpp():
    if not shutil.which("micromamba"):
        sys.exit("micromamba is missing, and llama.cpp is installed with it. Install micromamba and put it on PATH.")
    channel = ["--override-channels", "--channel", "conda-forge"]
    _run("Installing llama.cpp", "micromamba", "create", "--yes", "--prefix", PROGRAMS.parent, *channel, "llama.cpp")


def _install_model():
    with tempfile.TemporaryDirectory(dir=FOLDER) as name:
        work = Path(name)
        tools, original, whole, quantised = work / "venv" / "bin", work / "model", work / "f16.gguf", work / "q.gguf"
        files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
        _run("Making an environment for the converter", sys.executable, "-m", "venv", tools.parent)
        _run("Installing its packages", tools / "pip", "install", *_CONVERTER_PACKAGES)
        _run(f"Downloading {MODEL} (3.4 GB)", tools / "hf", "download", MODEL, *files, "--local-dir", original)
        _run("Converting it", tools / "python", Path(__file__).with_name("to_gguf.py"), original, whole)
        _run("Quantising it", PROGRAMS / "llama-quantize", whole, quantised, QUANTISATION)
        quantised.rename(WEIGHTS)


def _run(step, *command):
    print(f"{step}…", flush=True)
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{step} failed:\n{done.stdout[-2000:]}")
