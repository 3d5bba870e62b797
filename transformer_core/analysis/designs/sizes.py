"""Where a model's parameters are. Counting builds it on the meta device, which takes no memory."""

from functools import lru_cache

from transformer_core.checkpoints.reading import weight_sizes
from transformer_core.model import Config

# Each part, and the names of the modules and tables that belong to it. The first match wins.
PARTS = {
    "Output head": {"head", "next_sentence"},
    "Token table": {"embed"},
    "Attention": {"attn"},
    "Cross-attention": {"cross_attn"},
    "MLP": {"mlp"},
}
REST = "Positions and norms"
IN_ORDER = ("Token table", "Attention", "Cross-attention", "MLP", "Output head", REST)


def total(config: Config) -> int:
    return sum(weight_sizes(config).values())


@lru_cache(maxsize=64)
def by_part(config: Config) -> dict[str, int]:
    counts = dict.fromkeys(IN_ORDER, 0)
    for name, count in weight_sizes(config).items():
        path = set(name.split("."))
        counts[next((part for part, names in PARTS.items() if names & path), REST)] += count
    return counts


def shares(config: Config) -> dict[str, float]:
    return {part: count / total(config) for part, count in by_part(config).items()}
