"""Null lexicons, and the tests against them."""
