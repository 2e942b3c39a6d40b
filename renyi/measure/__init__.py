"""Pure numerics: entropies, their bounds, and the null distribution."""
