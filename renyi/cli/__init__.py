"""The `renyi` command: parsing and printing only."""
