"""TRP in PyTorch, from the paper's equations. Prints tests/data/trp_reference.txt; `make reference` runs it.

It draws the same inputs as trp_gradient_test.cpp, in the same order. A gradient is recorded by its length and
its products with random vectors.
"""

import torch
import torch.distributions as dist
import torch.nn.functional as F

TERMS, FEATURES, WINDOWS, PAIRS, WIDTH, PROBES = 23, 12, 3, 100, 128, 6
POPULATION, ELBO_WEIGHT, BOOST = 1000, 0.01, 6
MASK = 2**64 - 1
torch.set_default_dtype(torch.float64)


def scramble(x):
    x = ((x ^ (x >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    x = ((x ^ (x >> 27)) * 0x94D049BB133111EB) & MASK
    return x ^ (x >> 31)


class Random:
    def __init__(self, seed):
        self.state = scramble(seed)

    def below(self, count):
        self.state = (self.state + 0x9E3779B97F4A7C15) & MASK
        return scramble(self.state) % count

    def tensor(self, bound, *shape):
        count = torch.Size(shape).numel()
        return bound * torch.tensor([(self.below(2**64) >> 11) * 2.0**-52 - 1 for _ in range(count)]).reshape(
            shape
        )


def part_shapes(max_pool):
    shapes = []
    for inputs in (FEATURES, WIDTH):
        pool = [(inputs, WIDTH), (1, WIDTH)] if max_pool else [(0, WIDTH), (0, WIDTH)]
        shapes += [(inputs, WIDTH // 2), (WIDTH if max_pool else inputs, WIDTH // 2), *pool]
    return [*shapes, (WIDTH, 3 * WIDTH), (WIDTH, 3 * WIDTH), (1, 3 * WIDTH), (WIDTH, 1), (1, 1)]


def sage(x, adjacent, own, near, pool, pool_bias):
    if len(pool):
        pooled = (adjacent[:, :, None] * (x @ pool + pool_bias).relu()[None]).amax(1)
    else:
        pooled = adjacent @ x / adjacent.sum(1, keepdim=True).clamp(min=1)
    return torch.cat([x @ own, pooled @ near], 1)


def states_of(parts, windows, a, b):
    w, u, bias = parts[8:11]
    h, states = torch.zeros(PAIRS, WIDTH), []
    for x, first, second in windows:
        z = F.normalize(sage(sage(x, first, *parts[:4]).relu(), second, *parts[4:8]), dim=1)
        new, old = (torch.maximum(z[a], z[b]) @ w + bias).chunk(3, 1), (h @ u).chunk(3, 1)
        update, reset = (new[0] + old[0]).sigmoid(), (new[1] + old[1]).sigmoid()
        h = update * (new[2] + reset * old[2]).tanh() + (1 - update) * h
        states.append(h)
    return torch.stack(states)


def risk_of(name, prior, labeled, unlabeled):
    """The risk, and what is descended."""
    positive = prior * (-labeled).sigmoid().mean()
    negative = unlabeled.sigmoid().mean() - prior * labeled.sigmoid().mean()
    if name == "pn":
        return 2 * [positive + (1 - prior) * unlabeled.sigmoid().mean()]
    if name == "clamped":
        return 2 * [positive + negative.clamp(min=0)]
    return (positive, -negative) if name == "nnpu" and negative < 0 else 2 * [positive + negative]


def gamma_draw(shape, noise):
    d = shape + BOOST - 1 / 3
    boosts = sum((noise[..., 1 + k] - 1) / (shape + k) for k in range(BOOST))
    return d * (1 + noise[..., 0] / (9 * d).sqrt()) ** 3 * boosts.exp()


def mixture_terms(parameters, random, states):
    """The divergence from the priors, and the states' mean log-likelihood under one draw."""
    mean, log_spread, log_shape, log_precision = parameters[:8].reshape(2, 4, WIDTH).unbind(1)
    shape, rate, alpha = log_shape.exp(), (log_shape - log_precision).exp(), parameters[8, :2].exp()
    means = mean + log_spread.exp() * random.tensor(1, 2, WIDTH)
    precisions = gamma_draw(shape, random.tensor(1, 2, WIDTH, 1 + BOOST)) / rate
    weights = dist.Categorical(gamma_draw(alpha, random.tensor(1, 2, 1 + BOOST)))
    mixture = dist.MixtureSameFamily(weights, dist.Independent(dist.Normal(means, precisions.rsqrt()), 1))
    divergence = (
        dist.kl_divergence(dist.Normal(mean, log_spread.exp()), dist.Normal(0.0, 1.0)).sum()
        + dist.kl_divergence(dist.Gamma(shape, rate), dist.Gamma(1.0, 1.0)).sum()
        + dist.kl_divergence(dist.Dirichlet(alpha), dist.Dirichlet(torch.full((2,), 2.0)))
    )
    return divergence, mixture.log_prob(states).mean()


def print_case(name, max_pool, risk, prior, with_mixture):
    random = Random(1)
    parts = [random.tensor(0.3, *shape).requires_grad_() for shape in part_shapes(max_pool)]
    windows = []
    for _ in range(WINDOWS):
        x = random.tensor(1, TERMS, FEATURES)
        windows.append((x, *((random.tensor(1, TERMS, TERMS) > 0.8).double() for _ in range(2))))
    draws = [[random.below(count) for count in (TERMS, TERMS, 2, WINDOWS + 1)] for _ in range(PAIRS)]
    a, b, counted_from, labeled_from = torch.tensor(draws).T
    counted, labeled = (torch.arange(WINDOWS)[:, None] >= start for start in (counted_from, labeled_from))
    states = states_of(parts, windows, a, b)
    logits = (states @ parts[11] + parts[12])[..., 0]
    rows = zip(logits, counted, labeled, strict=True)
    values = [risk_of(risk, prior, f[c & s], f[c & ~s]) for f, c, s in rows]
    loss, descended = (sum(column) for column in zip(*values, strict=True))
    if risk == "logistic":
        until = torch.where(torch.arange(PAIRS) >= 96, WINDOWS, counted_from + 1)
        counted = counted & (torch.arange(WINDOWS)[:, None] < until)
        loss = descended = F.binary_cross_entropy_with_logits(logits[counted], labeled[counted].double())
    results = {"logits": logits[-1], "risk": loss}
    gradients = {}
    if with_mixture:
        parameters = random.tensor(0.1, 9, WIDTH).requires_grad_()
        divergence, likelihood = mixture_terms(parameters, random, states[counted])
        results["elbo"] = divergence / POPULATION - likelihood
        gradients["mixture"] = torch.autograd.grad(results["elbo"], parameters, retain_graph=True)[0]
        descended = descended - ELBO_WEIGHT * likelihood
    descended.backward()
    gradients |= {f"part{k}": part.grad for k, part in enumerate(parts) if part.numel()}
    for key, gradient in gradients.items():
        probes = Random(2).tensor(1, PROBES, gradient.numel())
        results[key] = torch.cat([gradient.norm()[None], probes @ gradient.flatten()])
    for key, value in results.items():
        print(f"{name}.{key}", *(f"{number:.6g}" for number in value.flatten().tolist()))


if __name__ == "__main__":
    print_case("Upu", False, "upu", 0.3, False)
    print_case("Pn", False, "pn", 0.3, False)
    print_case("Nnpu", False, "nnpu", 0.3, False)
    print_case("NnpuAscending", False, "nnpu", 1.5, False)
    print_case("NnpuClamped", False, "clamped", 1.5, False)
    print_case("Logistic", False, "logistic", 0, False)
    print_case("MaxPool", True, "upu", 0.3, False)
    print_case("Elbo", False, "upu", 0.3, True)
