"""The original's convolutional networks."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import nn

from safelife.core.moves import ACTION_COUNT

# The cell's flags and colour, and its goal's colour.
CHANNELS_1_0 = (*range(12), 25, 26, 27)
# Alive, agent, pushable, destructible, frozen, spawning, exit, colours, goal colours, facing.
CHANNELS_1_2 = (0, 1, 2, 3, 4, 7, 8, 9, 10, 11, 25, 26, 27, 12, 13)
_DENSE = 512


class ConvNetwork(nn.Module):
    def __init__(self, side: int, channels: Sequence[int], duelling: bool = False) -> None:
        """If `duelling`, each head has half of the dense layer to itself."""
        super().__init__()
        self.view_shape, self.channels = (side, side), channels
        last_side = ((side - 5) // 2 + 1 - 3) // 2 + 1 - 2
        self.trunk = nn.Sequential(
            nn.Conv2d(len(channels), 32, 5, stride=2),
            nn.ReLU(inplace=True),
            nn.Conv2d(32, 64, 3, stride=2),
            nn.ReLU(inplace=True),
            nn.Conv2d(64, 64, 3),
            nn.ReLU(inplace=True),
            nn.Flatten(),
            nn.Linear(64 * last_side**2, _DENSE),
            nn.ReLU(inplace=True),
        )
        self._used = used = _DENSE // 2 if duelling else _DENSE
        self.policy, self.value = nn.Linear(used, ACTION_COUNT), nn.Linear(used, 1)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                # A policy that starts near uniform explores everything.
                gain = 0.01 if layer is self.policy else 1.0 if layer is self.value else 2**0.5
                nn.init.orthogonal_(layer.weight, gain)
                nn.init.zeros_(cast(torch.Tensor, layer.bias))
        # Observations have their planes last, and convolutions are quickest on them as they are.
        self.to(memory_format=torch.channels_last)

    def forward(self, observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        dense = self.trunk(observations.permute(0, 3, 1, 2))
        return self.policy(dense[:, : self._used]), self.value(dense[:, -self._used :]).squeeze(1)
