"""Text to surprisal. Knows models and tokens; knows no study.

Read it in this order. Only `engine/`, which runs the model, imports torch, so cached scores never wait for it.

- The way of a text: `scorer`, `texts`, `passages`, `pipeline`, `tokens`, `windows`, `units`.
- What is particular to a script, a tokenizer or a model: `writing`, `vocabulary`, `source`, `profile`.
- What a model expects next: `prediction`, `word_search`.
- The same calls under other tools' conventions: `choices`.
- Upkeep: `cache`, `failures`, `warn`.
"""
