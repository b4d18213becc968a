"""The ranking's two models, as `src/barcodes/search/ranking.rs` evaluates them."""

from dataclasses import dataclass

import numpy as np
from scenes import Array

HIDDEN_UNITS = 24
# The ridges that hold the weights which all methods share, and each method's departures from them. The hidden
# layer's is where a fit to drawn pictures alone best predicts the training half of the photos.
SHARED_RIDGE, OWN_RIDGE, HIDDEN_RIDGE = 2.0, 12.0, 25.0
STEPS, BATCH, RATE = 6000, 1024, 0.02


@dataclass(frozen=True)
class Chance:
    """All but `hidden_weights` have a row for each method."""

    hidden_weights: Array
    direct: Array
    hidden_biases: Array
    of_hidden: Array

    def hidden(self, features: Array, methods: Array) -> Array:
        return np.asarray(np.maximum(features @ self.hidden_weights + self.hidden_biases[methods], 0))

    def log_odds(self, features: Array, methods: Array) -> Array:
        weighted = self.hidden(features, methods) * self.of_hidden[methods]
        return np.asarray(weighted.sum(1) + (features * self.direct[methods]).sum(1))


def fit_chance(features: Array, methods: Array, count: int, paid: Array, seed: int) -> Chance:
    """Minimizes the log loss by Adam. A method's output weights are shared ones plus its own."""
    rng, width = np.random.default_rng(seed), features.shape[1]
    weights = [
        rng.normal(0, width**-0.5, (width, HIDDEN_UNITS)),
        np.zeros((count, HIDDEN_UNITS)),
        rng.normal(0, 0.1, HIDDEN_UNITS),
        np.zeros((count, HIDDEN_UNITS)),
        np.zeros(width),
        np.zeros((count, width)),
    ]
    ridges = [HIDDEN_RIDGE, HIDDEN_RIDGE, HIDDEN_RIDGE, OWN_RIDGE, SHARED_RIDGE, OWN_RIDGE]
    means, squares = [0 * each for each in weights], [0 * each for each in weights]

    def model() -> Chance:
        return Chance(weights[0], weights[4] + weights[5], weights[1], weights[2] + weights[3])

    for step in range(STEPS):
        rows, now = rng.integers(len(features), size=BATCH), model()
        batch, own = features[rows], methods[rows]
        errors = (0.5 + 0.5 * np.tanh(now.log_odds(batch, own) / 2) - paid[rows])[:, None] / BATCH
        hidden, by_method = now.hidden(batch, own), np.eye(count)[own].T
        back = errors * now.of_hidden[own] * (hidden > 0)
        gradients = [batch.T @ back, by_method @ back]
        for terms in (errors * hidden, errors * batch):
            gradients += [terms.sum(0), by_method @ terms]
        rate = RATE * min(1, step / 50) * (1 - step / STEPS)
        for each, gradient, ridge, mean, square in zip(
            weights, gradients, ridges, means, squares, strict=True
        ):
            gradient += each * ridge / len(features)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            each -= rate * mean / (np.sqrt(square) + 1e-6)
    return model()


def fit_log_cost(features: Array, methods: Array, count: int, ms: Array) -> Array:
    """Each method's weights, by Poisson regression with Newton's method, so that means come out right."""
    width = features.shape[1]
    ridge = np.kron(np.linalg.inv(np.eye(count) / OWN_RIDGE + 1 / SHARED_RIDGE), np.eye(width))
    weights = np.zeros((count, width))
    for _ in range(25):
        gradient, curvature = ridge @ weights.ravel(), ridge.copy()
        for method in range(count):
            rows, part = features[methods == method], slice(method * width, (method + 1) * width)
            said, took = np.exp(rows @ weights[method]), ms[methods == method]
            gradient[part] += rows.T @ (said - took)
            curvature[part, part] += (rows.T * np.maximum(said, took)) @ rows
        weights -= np.linalg.solve(curvature, gradient).reshape(weights.shape)
    return weights
