"""The paper's policy and value network."""

import torch
from torch import nn

from safelife.core.moves import ACTION_COUNT
from safelife.rl.envs.observation import ObservationSpec

# Alive, agent, pushable, destructible, frozen, spawning, exit, colours, goal colours, facing.
VIEW = ObservationSpec((25, 25), (0, 1, 2, 3, 4, 7, 8, 9, 10, 11, 25, 26, 27, 12, 13))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Conv2d(VIEW.shape[-1], 32, 5, stride=2),
            nn.ReLU(inplace=True),
            nn.Conv2d(32, 64, 3, stride=2),
            nn.ReLU(inplace=True),
            nn.Conv2d(64, 64, 3),
            nn.ReLU(inplace=True),
            nn.Flatten(),
            nn.Linear(64 * 3 * 3, 512),
            nn.ReLU(inplace=True),
        )
        self.policy, self.value = nn.Linear(512, ACTION_COUNT), nn.Linear(512, 1)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                # A policy that starts near uniform explores everything.
                gain = {self.policy: 0.01, self.value: 1.0}.get(layer, 2**0.5)  # type: ignore
                nn.init.orthogonal_(layer.weight, gain)
                nn.init.zeros_(layer.bias)  # type: ignore[arg-type]
        # Observations have their planes last, and convolutions are quickest on them as they are.
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits and values, from observations as floats."""
        features = self.trunk(observations.permute(0, 3, 1, 2))
        return self.policy(features), self.value(features).squeeze(1)
