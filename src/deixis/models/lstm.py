"""An LSTM encoder and decoder. With a softmax over the vocabulary it is the paper's ablation."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.models.sequence import PAD, Batch, SequenceModel, SequenceSettings, State


@dataclass(frozen=True)
class LstmSettings(SequenceSettings):
    steps: int = 8000
    width: int = 128
    embedding: int = 64
    layers: int = 2  # of the encoder; 1 gives the original network


def first_places(source: Tensor) -> Tensor:
    """For each place [B, N], the first that holds the same token."""
    ordered, order = source.sort(dim=1, stable=True)
    return order.gather(1, torch.searchsorted(ordered, source))


def token_means(states: Tensor, first: Tensor) -> Tensor:
    """For each place, the mean of the states [B, N, H] at all places of its token."""
    slots = (first + torch.arange(len(first), device=first.device)[:, None] * first.shape[1]).flatten()
    flat = states.flatten(0, 1)
    sums = torch.zeros_like(flat).index_add(0, slots, flat).index_select(0, slots)
    return (sums / slots.bincount()[slots, None]).view_as(states)


class _BothWays(nn.Module):
    """A bidirectional LSTM. Each row is reversed within its own length, which is faster than packing."""

    def __init__(self, embedding: int, width: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(embedding, width - width // 2, batch_first=True)
        self.backwards = nn.LSTM(embedding, width // 2, batch_first=True)

    def forward(self, embedded: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """States [B, N, H] and a summary [B, H]. `present` [B, N] is False on padding."""
        last = present.sum(1) - 1
        rows = torch.arange(len(embedded), device=embedded.device)
        mirror = (last[:, None] - torch.arange(present.shape[1], device=embedded.device)) % present.shape[1]
        ahead = self.forwards(embedded)[0]
        behind = self.backwards(embedded[rows[:, None], mirror])[0][rows[:, None], mirror]
        return torch.cat([ahead, behind], -1), torch.cat([ahead[rows, last], behind[:, 0]], -1)


class Encoder(nn.Module):
    """Between layers, the places of one token pool their states, so that statements about one name meet."""

    def __init__(self, settings: LstmSettings) -> None:
        super().__init__()
        width = settings.width
        self.first = _BothWays(settings.embedding, width)
        self.later = nn.ModuleList(_BothWays(width, width) for _ in range(settings.layers - 1))
        self.from_pool = nn.ModuleList(nn.Linear(width, width) for _ in self.later)

    def forward(self, embedded: Tensor, source: Tensor) -> tuple[Tensor, Tensor]:
        states, summary = self.first(embedded, source != PAD)
        first = first_places(source)
        for layer, from_pool in zip(self.later, self.from_pool, strict=True):
            change, summary = layer(states + from_pool(token_means(states, first)), source != PAD)
            states = states + change
        return states, summary


class Decoder(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, width, batch_first=True)

    def forward(self, inputs: Tensor, summary: Tensor) -> Tensor:
        """All steps at once, under teacher forcing: [B, T, I] -> [B, T, H]."""
        return self.lstm(inputs, (summary[None].contiguous(), torch.zeros_like(summary)[None]))[0]

    def step(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        return torch.lstm_cell(inputs, (hidden, cell), *self.lstm.all_weights[0])


class PlainLstm(SequenceModel):
    """With nothing to point at, the decoder is shown a summary of the input at each step, or it ignores it."""

    Settings = LstmSettings

    def __init__(self, settings: LstmSettings, codec: dict[str, Any]) -> None:
        super().__init__(settings, codec)
        self.embed = nn.Embedding(self.vocabulary_size, settings.embedding)
        self.encoder = Encoder(settings)
        self.decoder = Decoder(settings.embedding + settings.width, settings.width)
        self.to_vocabulary = nn.Linear(settings.width, self.vocabulary_size)

    def loss(self, batch: Batch) -> Tensor:
        summary, _, pooled = self.start(batch)
        inputs = torch.cat([self.embed(batch.previous), pooled[:, None].expand(-1, batch.target.shape[1], -1)], -1)
        real = batch.target != PAD
        return F.cross_entropy(self.to_vocabulary(self.decoder(inputs, summary)[real]), batch.target[real])

    def start(self, batch: Batch) -> State:
        states, summary = self.encoder(self.embed(batch.source), batch.exact_source)
        pooled = states.masked_fill((batch.source == PAD)[..., None], -torch.inf).amax(1)
        return summary, torch.zeros_like(summary), pooled

    def step(self, previous: Tensor, state: State) -> tuple[Tensor, State]:
        hidden, cell, pooled = state
        hidden, cell = self.decoder.step(torch.cat([self.embed(previous), pooled], -1), hidden, cell)
        return self.to_vocabulary(hidden).argmax(-1), (hidden, cell, pooled)
