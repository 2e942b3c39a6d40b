"""Entropies: bounds, exact values and estimates."""
