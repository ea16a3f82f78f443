import numpy as np

M, trials = 1.5, 1_000_000
rng = np.random.default_rng(4)

x = rng.uniform(0, 1, trials)  # 1
u = rng.random(trials)  # 2
f, g = 6 * x * (1 - x), 1
draws = x[u <= f / (M * g)]  # 3

print(f"rate     {draws.size / trials:.4f}")
print(f"mean     {draws.mean():.4f}")
print(f"variance {draws.var():.4f}")
