"""The plain way to do the work, for the benchmark to measure against. Both are in float32."""

import math
from collections import Counter

import torch

from renyi.models.lstm.network import Network
from renyi.models.protocol import END

BATCH = 1024


@torch.no_grad()
def enumerate_plainly(network: Network, delta: float) -> tuple[int, float]:
    """Re-runs every prefix from its start, depth-first. Returns the number of prefixes and eq. 6."""
    device = network.output_bias.device
    stack = [(torch.tensor([[len(network.phones) + 1]], device=device), torch.ones(1, device=device))]
    count, power_sum = 0, 0.0
    while stack:
        prefixes, mass = stack.pop()
        count += len(mass)
        hidden, _ = network.lstm(network.embedding(prefixes.T))
        logits = network.logits(hidden[-1])
        if prefixes.shape[1] == 1:
            logits[:, END] = -math.inf
        children = logits.softmax(dim=1) * mass[:, None]
        words = children[:, END]
        power_sum += float(words[words >= delta].double().square().sum())
        children[:, END] = 0
        rows, symbols = (children >= delta).nonzero(as_tuple=True)
        if len(rows):
            longer = torch.column_stack([prefixes[rows], symbols])
            stack += zip(longer.split(BATCH), children[rows, symbols].split(BATCH), strict=True)
    return count, -math.log2(power_sum)


@torch.no_grad()
def draw_pairs_plainly(network: Network, size: int) -> int:
    """Samples every word of one lexicon to its end, and counts the pairs."""
    words = torch.full((size, 1), len(network.phones) + 1, device=network.output_bias.device)
    counts: Counter[tuple[int, ...]] = Counter()
    state = None
    while len(words):
        hidden, state = network.lstm(network.embedding(words[:, -1])[None], state)
        logits = network.logits(hidden[0])
        if words.shape[1] == 1:
            logits[:, END] = -math.inf
        symbols = logits.softmax(dim=1).multinomial(1)
        going = symbols[:, 0] != END
        counts.update(map(tuple, words[~going].tolist()))
        words, state = torch.column_stack([words, symbols])[going], (state[0][:, going], state[1][:, going])
    return sum(math.comb(count, 2) for count in counts.values())
