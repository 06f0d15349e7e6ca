"""The pointer network of Vinyals, Fortunato and Jaitly (2015): attention over the input is the output.

B examples, N input tokens, T target tokens, H units.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import torch
from torch import Tensor, nn

from deixis.models.lstm import Decoder, Encoder, LstmSettings, first_places, token_means
from deixis.models.sequence import PAD, START, Batch, SequenceModel, State


class Attention(StrEnum):
    DOT = "dot"
    ADDITIVE = "additive"  # the original, and much slower


@dataclass(frozen=True)
class PointerSettings(LstmSettings):
    attention: Attention = Attention.DOT


class PointerNetwork(SequenceModel):
    Settings = PointerSettings
    copies = True

    def __init__(self, settings: PointerSettings, codec: dict[str, Any]) -> None:
        super().__init__(settings, codec)
        width = settings.width
        self.embed = nn.Embedding(self.vocabulary_size, settings.embedding)
        self.encoder = Encoder(settings)
        self.decoder = Decoder(settings.embedding + width, width)
        self.to_key = nn.Linear(width, width)
        self.to_query = nn.Linear(width, width)
        self.to_score = nn.Linear(width, 1, bias=False) if settings.attention is Attention.ADDITIVE else None

    def attend(self, states: Tensor, keys: Tensor, source: Tensor) -> Tensor:
        """Where each decoder state [B, T, H] points: probabilities [B, T, N]."""
        queries = self.to_query(states)
        if self.to_score is None:
            scores = queries @ keys.mT
        else:
            scores = self.to_score(torch.tanh(queries[:, :, None] + keys[:, None])).squeeze(-1)
        return scores.masked_fill((source == PAD)[:, None], -torch.inf).softmax(-1)

    def pointers(self, batch: Batch) -> Tensor:
        """Under teacher forcing: [B, T, N]."""
        memory, summary = self.encoder(self.embed(batch.source), batch.exact_source)
        previous = torch.cat([batch.previous[:, :1], batch.exact_target[:, :-1]], dim=1)
        states = self.decoder(self.feed_back(previous, batch.exact_source, memory), summary)
        return self.attend(states, self.to_key(memory), batch.source)

    def loss(self, batch: Batch) -> Tensor:
        # A token that occurs at several places gets their summed probability.
        wanted = batch.exact_target[:, :, None] == batch.exact_source[:, None]
        chance = (self.pointers(batch) * wanted).sum(-1)
        return -(chance[batch.target != PAD] + 1e-12).log().mean()

    def start(self, batch: Batch) -> State:
        source = batch.exact_source
        memory, summary = self.encoder(self.embed(batch.source), source)
        first = first_places(source)
        feedback = torch.cat([self.embed(batch.source), token_means(memory, first)], -1)
        inputs = self.feed_back(torch.full_like(source[:, :1], START), source, memory)[:, 0]
        return inputs, summary, torch.zeros_like(summary), self.to_key(memory), source, first, feedback

    def step(self, previous: Tensor, state: State) -> tuple[Tensor, State]:
        inputs, hidden, cell, keys, source, first, feedback = state
        hidden, cell = self.decoder.step(inputs, hidden, cell)
        chances = self.attend(hidden[:, None], keys, source)[:, 0]
        place = torch.zeros_like(chances).scatter_add_(1, first, chances).argmax(-1)
        rows = torch.arange(len(place), device=place.device)
        return source[rows, place], (feedback[rows, place], hidden, cell, keys, source, first, feedback)

    def feed_back(self, tokens: Tensor, source: Tensor, memory: Tensor) -> Tensor:
        """Each token's [B, T] embedding, and the mean of the encoder's states where it occurs."""
        places = (tokens[:, :, None] == source[:, None]).to(memory.dtype)
        return torch.cat([self.embed(self.known(tokens)), places @ memory / places.sum(-1, True).clamp(min=1)], -1)
