"""Trains the adapter with which the entailment model compares questions. It is no peer, but it needs their torch."""

import json
import random
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

RANK, EPOCHS, BATCH, WARM_UP = 48, 4, 32, 40
RATE, DECAY, DROPOUT, SMOOTHING = 2e-3, 0.1, 0.1, 0.02
START, END = 1, 2
SPAN = 48  # tokens. Questions are short, and the table for longer distances would take most of the time.
Pair = tuple[list[int], list[int], bool]  # two questions' tokens, and whether they are the same


def batches(pairs: list[Pair]) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    rows = [(random.sample([one, other], 2), same) for one, other, same in pairs]
    rows = [(torch.tensor([START, *first, END, *second, END]), same) for (first, second), same in rows]
    rows.sort(key=lambda row: len(row[0]) + 2 * random.random())
    starts = range(0, len(rows), BATCH)
    for start in random.sample(starts, len(starts)):
        ids, same = zip(*rows[start : start + BATCH], strict=True)
        yield torch.nn.utils.rnn.pad_sequence(ids, batch_first=True), torch.tensor(same).float()


def with_adapter(model: torch.nn.Module) -> list[torch.Tensor]:
    """As `content.local_models.deberta` adds it. The model's own weights stay as they are."""
    encoder, width = model.eval().requires_grad_(False).deberta.encoder, model.config.hidden_size
    down = torch.nn.Parameter(torch.randn(len(encoder.layer), width, RANK) / 2 / width**0.5)
    up = torch.nn.Parameter(torch.zeros(len(encoder.layer), RANK, width))

    def adapted(number: int, _: object, inputs: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
        wide, states = inputs
        return wide, states + functional.dropout(torch.relu(states @ down[number]), DROPOUT) @ up[number]

    distances, middle = encoder.rel_embeddings.weight, model.config.position_buckets
    distances.data = distances.data[middle - SPAN : middle + SPAN]
    for number, layer in enumerate(encoder.layer):
        layer.attention.self.pos_ebd_size = SPAN
        layer.output.register_forward_pre_hook(partial(adapted, number))
    for module in model.modules():
        if isinstance(module, torch.nn.Linear):
            module.to(torch.bfloat16)
    return [down, up]


def main(name: str, revision: str, written: list[Pair], derived: list[Pair], file: str) -> float:
    """Each epoch has every written pair, and half as many derived ones. Returns the last epoch's loss."""
    random.seed(0)
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_pretrained(name, revision=revision, dtype=torch.float32)
    weights, losses = with_adapter(model), []
    steps = [batch for _ in range(EPOCHS) for batch in batches(written + random.sample(derived, len(written) // 2))]
    optimiser = torch.optim.AdamW(weights, RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda at: min((at + 1) / WARM_UP, 1 - at / len(steps)))
    for ids, same in steps:
        with torch.autocast("cpu", torch.bfloat16):
            logits = model(input_ids=ids, attention_mask=(ids != 0).long()).logits.float()
        entailed = logits[:, 0] - logits[:, 1:].logsumexp(1)
        loss = functional.binary_cross_entropy_with_logits(entailed, same * (1 - SMOOTHING) + SMOOTHING / 2)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
    down, up = (weight.detach().half().numpy() for weight in weights)
    np.savez_compressed(file, down=down, up=up)
    return float(np.mean(losses[-len(steps) // EPOCHS :]))


if __name__ == "__main__":
    print(json.dumps(main(**json.load(sys.stdin))))
