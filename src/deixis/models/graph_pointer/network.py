"""The network: a look in, a score for pointing at each of its symbols out. N nodes, D units, W written forms."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.logic.knowledge import Rows
from deixis.models.graph_pointer.forms import NOBODY, Forms
from deixis.models.graph_pointer.graph import Gates, Sight
from deixis.models.graph_pointer.messages import greatest_messages

_FIRST_DEPTH = 2
_SILENT = -4.0  # an untrained network writes nothing


class _Round(nn.Module):
    def __init__(self, forms: int, width: int, *, idle: bool) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.to_sent = nn.Linear(width, 2 * width, bias=False)
        self.scales = nn.Parameter(torch.randn(forms, 3, 2, width))
        self.shifts = nn.Parameter(0.5 * torch.randn(forms, 3, width))
        self.seconds = width // 3
        self.hidden, self.out = nn.Linear(2 * width + self.seconds, 2 * width), nn.Linear(2 * width, width)
        if idle:  # a round that is added later starts by changing nothing
            nn.init.zeros_(self.out.weight)
            nn.init.zeros_(self.out.bias)

    def forward(self, states: Tensor, edges: Rows) -> Tensor:
        """[N, D] -> [N, D]"""
        normed = self.norm(states)
        sent = self.to_sent(normed).unflatten(1, (2, -1))
        received = greatest_messages(sent, self.scales, self.shifts, edges, self.seconds)
        return states + self.out(self.hidden(torch.cat([normed, received], 1)).relu_())


class Pointer(nn.Module):
    """It has no embedding for a name or a position, so renaming or shuffling its input changes nothing."""

    open: Tensor  # the gates
    depth: Tensor  # how many of the rounds are in use
    any_way: Tensor  # False: after the first round, an edge is followed only from its first symbol

    def __init__(self, forms: Forms, width: int, rounds: int) -> None:
        super().__init__()
        self.forms = forms
        self.work = 0  # nodes updated so far: a clock that is the same on every machine
        self.embed_marks = nn.Parameter(torch.randn(5, width) * torch.tensor([1, 1, 1, 0.5, 0.5])[:, None])
        self.embed_symbol = nn.Parameter(0.5 * torch.randn(width))
        self.embed_tag = nn.Embedding(len(forms.all), width)
        self.rounds = nn.ModuleList(_Round(len(forms.all), width, idle=n >= _FIRST_DEPTH) for n in range(rounds))
        self.norm, self.to_scores = nn.LayerNorm(width), nn.Linear(width, forms.written)
        nn.init.constant_(self.to_scores.bias, _SILENT)
        self.register_buffer("open", torch.ones(2, rounds, len(forms.all), 3, dtype=torch.bool))
        self.register_buffer("depth", torch.tensor(min(rounds, _FIRST_DEPTH)))
        self.register_buffer("any_way", torch.tensor(False))
        self.open_gates()

    @property
    def gates(self) -> Gates:
        """Those of the rounds in use. Changing the array changes the network."""
        return self.open.numpy()[:, : max(int(self.depth), 1)]

    @property
    def is_pruned(self) -> bool:
        return bool((self.allowed_gates & ~self.gates).any())

    def open_gates(self) -> None:
        self.gates[:] = self.allowed_gates

    def grow(self) -> None:
        """A third round, then edges followed backwards too, which costs most, and then further rounds."""
        if self.depth >= min(_FIRST_DEPTH + 1, len(self.rounds)) and not self.any_way:
            self.any_way.fill_(True)
        elif self.depth < len(self.rounds):
            self.depth += 1
        self.open_gates()

    @property
    def allowed_gates(self) -> Gates:
        allowed = np.ones_like(self.gates)
        allowed[:, 1:, :, 1:] = bool(self.any_way)
        return allowed

    def forward(self, sight: Sight) -> Tensor:
        """Logits [N, W]."""
        self.work += sight.work
        looks = sight.looks[sight.owners]
        marks = np.column_stack([looks == sight.symbols[:, None], looks[:, 1:] != NOBODY])  # [N, 3 + 2]
        starts = torch.addmm(self.embed_symbol, torch.from_numpy(marks).float(), self.embed_marks)
        if len(sight.tags):
            forms, nodes = torch.from_numpy(sight.tags[:, :2].T.astype(np.int64))
            tags = F.relu(self.embed_tag(forms))
            starts = starts + torch.zeros_like(starts).scatter_reduce(0, nodes[:, None].expand_as(tags), tags, "amax")
        states = starts[:0]
        for layer, edges, arrived in zip(
            self.rounds, sight.edges, starts.tensor_split(sight.reached[:-1]), strict=False
        ):
            states = layer(torch.cat([states, arrived]), edges)
        return self.to_scores(self.norm(states))
