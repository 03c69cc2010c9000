"""The two-layer classifiers as ordinary PyTorch modules, trained by autograd."""

import torch
from torch import nn
from torch.nn import functional


def relu_with_leaky_gradient(values):
    leaky = functional.leaky_relu(values, 0.1)
    return values.relu().detach() + (leaky - leaky.detach())


ACTIVATIONS = {
    "none": lambda values: values,
    "relu": torch.relu,
    "abs": torch.abs,
    "leaky-relu": nn.LeakyReLU(0.1),
    "relu-leaky-gradient": relu_with_leaky_gradient,
}


def parameter(values):
    return nn.Parameter(torch.as_tensor(values).clone(memory_format=torch.contiguous_format))


class PlainNetwork(nn.Module):
    def __init__(self, architecture, weights):
        super().__init__()
        self.architecture = architecture
        self.weight = parameter(weights["first"][:-1].T)
        self.bias = parameter(weights["first"][-1])
        self.head = nn.ParameterDict(
            {name: parameter(values) for name, values in weights.items() if name != "first"}
        )

    def hidden(self, inputs):
        sums = functional.linear(inputs, self.weight, self.bias)
        return ACTIVATIONS[self.architecture.hidden](sums)

    def forward(self, inputs):
        architecture, head, hidden = self.architecture, self.head, self.hidden(inputs)
        if architecture.head == "linear":
            bias = head["bias"].flatten() if architecture.bias else None
            values = functional.linear(hidden, head["second"], bias)
        else:
            offsets = hidden[:, None] - head["centres"]
            if architecture.head == "offset-l2":
                values = (head["alphas"] * offsets).norm(dim=2)
            else:
                values = (head["alphas"] * offsets**2).sum(2).clamp(min=1e-12).sqrt()
        outputs = ACTIVATIONS[architecture.output](values)
        return -outputs if architecture.negated else outputs

    def weights(self):
        first = torch.cat([self.weight.T, self.bias[None]])
        return {name: w.detach().numpy() for name, w in {"first": first, **self.head}.items()}


def plain_inputs(pixels, training_pixels, kind):
    inputs = torch.tensor(pixels).float()
    if kind == "raw":
        return inputs
    return (inputs - training_pixels.mean()) / training_pixels.std()


def train_plainly(architecture, weights, inputs, targets, rate, steps):
    network = PlainNetwork(architecture, weights)
    optimiser = torch.optim.SGD(network.parameters(), lr=rate)
    for _ in range(steps):
        optimiser.zero_grad()
        functional.cross_entropy(network(inputs), targets).backward()
        optimiser.step()
    return network.weights()
