"""N-grams, smoothed by Laplace's rule or by Kneser and Ney's."""
