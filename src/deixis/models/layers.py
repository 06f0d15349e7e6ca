"""Transformer parts, shared by the baseline and the stepwise network."""

from torch import Tensor, nn
from torch.nn import functional as F

from deixis.errors import UsageError


class MultiHeadAttention(nn.Module):
    """Keys and values are projected apart from the queries, so that a decoder can keep them."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        if width % heads:
            raise UsageError(f"the width, {width}, must be a multiple of the number of heads, {heads}")
        self.heads = heads
        self.to_query = nn.Linear(width, width)
        self.to_memory = nn.Linear(width, 2 * width)
        self.out = nn.Linear(width, width)

    def remember(self, states: Tensor) -> Tensor:
        """[B, N, D] -> keys and values [B, 2, heads, N, D / heads]."""
        return self.to_memory(states).unflatten(-1, (2, self.heads, -1)).permute(0, 2, 3, 1, 4)

    def forward(self, states: Tensor, memory: Tensor, mask: Tensor | None = None, *, causal: bool = False) -> Tensor:
        """`mask` is True where attention may go, or a bias to add to the scores."""
        queries = self.to_query(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        mixed = F.scaled_dot_product_attention(queries, memory[:, 0], memory[:, 1], mask, is_causal=causal)
        return self.out(mixed.transpose(1, 2).flatten(2))


def feed_forward(width: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, width))
