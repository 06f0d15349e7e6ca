"""A model of your own: deixis train --model examples/gru.py:Gru --data DIR -o MODEL"""

from dataclasses import dataclass

from torch import nn
from torch.nn import functional as F

from deixis.models.sequence import PAD, SequenceModel, SequenceSettings


class Gru(SequenceModel):
    @dataclass(frozen=True)
    class Settings(SequenceSettings):
        width: int = 96  # --set width=…

    def __init__(self, settings, codec):
        super().__init__(settings, codec)
        self.embed = nn.Embedding(self.vocabulary_size, settings.width)
        self.encoder = nn.GRU(settings.width, settings.width, batch_first=True)
        self.decoder = nn.GRU(settings.width, settings.width, batch_first=True)
        self.out = nn.Linear(settings.width, self.vocabulary_size)

    def start(self, batch):
        states = self.encoder(self.embed(batch.source))[0]
        return (states[range(len(states)), (batch.source != PAD).sum(1) - 1],)

    def loss(self, batch):
        states = self.decoder(self.embed(batch.previous), self.start(batch)[0][None])[0]
        return F.cross_entropy(self.out(states).mT, batch.target, ignore_index=PAD)

    def step(self, previous, state):
        hidden = self.decoder(self.embed(previous[:, None]), state[0][None])[1][0]
        return self.out(hidden).argmax(-1), (hidden,)
