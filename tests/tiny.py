"""Random models of the real architectures, small enough to train in a test."""

import torch
import transformers as hf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from wiki_assist.models.pytorch.hub import pretrained

T5 = {
    **{"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4},
    **{"feed_forward_proj": "gated-gelu", "decoder_start_token_id": 0},
}
WORDS = "Write the image caption. Article: Section: Lead Water in London\nA light near Paris"


def save_t5(folder):
    torch.manual_seed(0)
    hf.T5ForConditionalGeneration(hf.T5Config(**T5)).save_pretrained(folder)
    pretrained(hf.AutoTokenizer.from_pretrained, "google/flan-t5-base").save_pretrained(folder)
    return str(folder)


def save_resnet(folder):
    layers = hf.ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1])
    hf.ResNetModel(layers).save_pretrained(folder)
    hf.ConvNextImageProcessor(size={"shortest_edge": 32}).save_pretrained(folder)
    return str(folder)


def save_byte_models(folder):
    torch.manual_seed(0)
    tokenizer = _byte_tokenizer()
    shared = {"vocab_size": len(tokenizer), "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "num_hidden_layers": 2, **shared}
    bart = {"d_model": 32, "encoder_layers": 4, "decoder_layers": 1, "init_std": 0.2, **shared}
    bart |= {"encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
    built = {
        "t5pp": hf.T5ForConditionalGeneration(hf.T5Config(**T5, **shared)),
        "gpt2pp": hf.GPT2LMHeadModel(hf.GPT2Config(n_embd=32, n_head=2, n_layer=2, **shared)),
        "tell": hf.RobertaModel(
            hf.RobertaConfig(intermediate_size=32, initializer_range=0.3, **sizes)
        ),
        "rules": hf.BartForConditionalGeneration(hf.BartConfig(**bart)),
    }
    for name, model in built.items():
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return {name: str(folder / name) for name in built} | {"lstm": str(folder / "gpt2pp")}


def _byte_tokenizer():
    core = Tokenizer(models.BPE())
    core.pre_tokenizer, core.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    special = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>"}
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=[*special.values()], initial_alphabet=alphabet)
    core.train_from_iterator(WORDS.splitlines(), trainer)
    return hf.PreTrainedTokenizerFast(tokenizer_object=core, **special)
