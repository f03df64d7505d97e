"""Figures from other people's work, in one place for the chapters and the scoreboard. None is ours."""

# Items right out of 28, from the percentages on SyntaxGym's page for center_embed_mod (Hu et al. 2020).
CENTRE_EMBEDDING = {
    "GPT-2 XL": 26,
    "GPT-2": 24,
    "JRNN": 22,
    "RNNG": 22,
    "Transformer XL": 20,
    "TinyLSTM": 16,
    "Vanilla LSTM": 16,
    "Ordered Neurons": 12,
}
# Exact match on tier T2, for the earlier grammar of Grammar V2's project. On T1 and T3 it was 0.
GRAMMAR_T2 = {"ce-rb": 0.72, "ce": 0.99}
# Accuracy in percent with 15-shot cloze prompts, from the sapienzanlp/pretens card, and our reading of each name.
PRETENS = {
    "Llama-3-8B": (72.34, "meta-llama/Meta-Llama-3-8B"),
    "Mistral-7B": (66.5, "mistralai/Mistral-7B-v0.1"),
    "ANITA": (66.1, "swap-uniba/LLaMAntino-3-ANITA-8B-Inst-DPO-ITA"),
    "Llama-3-8B-IT": (65.58, "meta-llama/Meta-Llama-3-8B-Instruct"),
    "ZEFIRO": (62, "mii-community/zefiro-7b-base-ITA"),
    "QWEN2-1.5B": (56.47, "Qwen/Qwen2-1.5B"),
    "Gemma-2B": (53.5, "google/gemma-2b"),
}
# XLNet-base on TRIP's validation set, one run each.
TRIP = {
    "all": {"accuracy": 0.767, "consistency": 0.127, "verifiability": 0.0},
    "no-state": {"accuracy": 0.8, "consistency": 0.0, "verifiability": 0.0},
}
# Accuracy on all of BLiMP by word-l2r pseudo-likelihood (Kauf & Ivanova 2023).
BLIMP_MASKED = {"BERT": 0.847, "RoBERTa": 0.867}
# Nats a word on Natural Stories, as the mean of the results that Pimentel & Meister (2024) store with their code.
READING_GAINS = {"GPT-2": 0.043, "Pythia-70M": 0.049, "Pythia-160M": 0.043}
