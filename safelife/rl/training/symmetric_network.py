"""A small dense network that answers alike however the board is turned or mirrored.

The rules have the square's eight symmetries. Each unit exists in eight copies that share their
weights, one for each symmetry, so what is learnt facing one way is known facing all.
"""

import torch
from torch import Tensor, nn

from safelife.core.moves import ACTION_COUNT, MOVE, TOGGLE, WAIT
from safelife.core.torus import OFFSETS
from safelife.rl.training import features, memory
from safelife.rl.training.features import Offset

# Each has a number of quarter turns, and may then mirror.
_SYMMETRIES = [(turns, mirror) for turns in range(4) for mirror in (1, -1)]
_COPIES = len(_SYMMETRIES)
_VALUE_SCALE = 4  # so that small weights reach the size of an episode's rewards


def _moved(offset: Offset, symmetry: tuple[int, int]) -> Offset:
    (down, right), (turns, mirror) = offset, symmetry
    for _ in range(turns):
        down, right = right, -down
    return down, mirror * right


# A copy of a unit can be thought of as standing where its symmetry takes this offset.
_PLACES = [_moved((1, 2), symmetry) for symmetry in _SYMMETRIES]


class _SharedLinear(nn.Module):
    """Gives `width` numbers for each symmetry, from inputs that each have a place and a meaning."""

    rows: Tensor
    scales: Tensor

    def __init__(self, inputs: features.InputLayout, width: int, gain: float) -> None:
        super().__init__()
        number = {(offset, what): i for i, (offset, what, _) in enumerate(inputs)}
        rows = torch.empty(len(inputs), _COPIES, dtype=torch.int64)
        for copy, symmetry in enumerate(_SYMMETRIES):
            moved = [number[_moved(offset, symmetry), what] for offset, what, _ in inputs]
            rows[moved, copy] = torch.arange(len(inputs))
        self.register_buffer("rows", rows.flatten(), persistent=False)
        self.register_buffer("scales", torch.tensor([[i[2]] for i in inputs]), persistent=False)
        self.weight = nn.Parameter(torch.randn(len(inputs), width) * gain / len(inputs) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(width))
        self._kept: tuple[tuple, Tensor, Tensor] | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        # Play asks many times between two changes of the weights, so the copies are kept for it.
        playing = torch.is_inference_mode_enabled()
        key = self.weight._version, inputs.dtype, inputs.device
        if playing and self._kept and self._kept[0] == key:
            _, weight, bias = self._kept
        else:
            weight = (self.weight * self.scales).index_select(0, self.rows).to(inputs.dtype)
            weight, bias = weight.view(len(self.weight), -1), self.bias.repeat(_COPIES)
            self._kept = (key, weight, bias.to(inputs.dtype)) if playing else None
        return torch.addmm(bias.to(inputs.dtype), inputs, weight)


class SymmetricNetwork(nn.Module):
    view_shape, channels = (features.SIDE, features.SIDE), None
    answers: Tensor

    def __init__(self, width: int, forecast: int, remembers: bool) -> None:
        super().__init__()
        remembered = memory.LAYOUT if remembers else []
        self.prepare = features.Features(forecast, len(remembered))
        units = [(place, str(unit), 1.0) for place in _PLACES for unit in range(width)]
        self.layers = nn.Sequential(
            _SharedLinear(features.layout(forecast) + remembered, width, 2**0.5),
            nn.ReLU(inplace=True),
            _SharedLinear(units, width, 2**0.5),
            nn.ReLU(inplace=True),
            _SharedLinear(units, width, 2**0.5),
            nn.ReLU(inplace=True),
            _SharedLinear(units, 4, 0.05),
        )
        # Each copy speaks for waiting, for moving and toggling its own way, and for the value.
        answers = torch.zeros(_COPIES, 4, ACTION_COUNT + 1)
        for copy, symmetry in enumerate(_SYMMETRIES):
            direction = OFFSETS.index(_moved(OFFSETS[0], symmetry))
            answers[copy, 0, WAIT], answers[copy, 3, -1] = 1 / _COPIES, _VALUE_SCALE / _COPIES
            answers[copy, 1, MOVE + direction] = answers[copy, 2, TOGGLE + direction] = 1 / 2
        self.register_buffer("answers", answers.flatten(0, 1), persistent=False)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.layers(inputs)
        with torch.autocast(inputs.device.type, enabled=False):
            answers = hidden.float() @ self.answers
        return answers[:, :-1], answers[:, -1]
